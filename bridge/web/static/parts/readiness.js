// Whether the field is ready for the start.

import { json, Remote } from "../base/api.js";
import { note } from "../base/controls.js";
import { h } from "../base/dom.js";
import { live } from "../base/live.js";
import { attempt } from "../base/toast.js";
import { t } from "../base/words.js";
import { isDraftEdited } from "./draft.js";
import { waitingFor } from "./waiting.js";

/** @type {Remote<{reasons: string[], sensors: Record<string, Record<string, boolean>>}>} */
const remote = new Remote();

/** Call it from a view. */
export function readiness() {
  const { boards, halt, match } = live.state;
  const version = JSON.stringify([
    live.version,
    match,
    halt.on,
    Object.values(boards).map((one) => [one.link, one.twin, one.zones, one.fw]),
  ]);
  return remote.read("/api/readiness", { version });
}

/** Forgets the sensor checks of a vehicle's board. @param {string} vehicle */
export async function retest(vehicle) {
  return (await attempt(() => json("/api/readiness/retest", { body: { vehicle } }))) && remote.reload();
}

/** Every reason that the field is not ready, once they are known. */
export function reasonsToWait() {
  const reasons = readiness()?.reasons;
  return reasons && (isDraftEdited() ? [t("ui.checkin.draft"), ...reasons] : reasons);
}

/** The same, to show. */
export function readinessReport() {
  const reasons = reasonsToWait();
  if (!reasons) return waitingFor(remote);
  if (!reasons.length) return note("good", t("ui.checkin.ready"));
  const items = reasons.map((reason) => h("li", null, note("warn", reason)));
  return [h("h3", null, t("ui.checkin.not_ready", { n: reasons.length })), h("ul.stack", null, items)];
}

/** Whether the daemon has answered, if only with an error. */
export function isReadinessKnown() {
  return Boolean(remote.value ?? remote.error);
}
