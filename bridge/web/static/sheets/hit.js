// A hit by hand. The vehicle and the zone have taken two taps; the gun and the confirmation take two more.

import { Remote, withQuery } from "../base/api.js";
import { send } from "../base/commands.js";
import { choiceField, note, switchField, tile } from "../base/controls.js";
import { h } from "../base/dom.js";
import { hooks } from "../base/hooks.js";
import { live, nameOf, nowMs } from "../base/live.js";
import { openSheet } from "../base/sheet.js";
import { label, t, word } from "../base/words.js";
import { hasZones, isOut } from "../parts/card.js";
import { CALIBRES, FACES, gunsAimedAt } from "../parts/question.js";
import { stoppageWatch } from "../parts/stoppage.js";
import { waitingFor } from "../parts/waiting.js";

/** @import {Entry} from "../base/types.js" */
/** @import {Previewed as Preview} from "api" */

// A hit on the same vehicle this long before the referee began may be the same one.
const SAME_HIT_MS = 30_000;

/** @param {string} target @param {string} zone */
export function openHit(target, zone) {
  // Taken once, so that a kill elsewhere does not reorder the tiles.
  const guns = gunsAimedAt(target);
  const side = live.state.vehicles[target].side;
  const title = hasZones(live.state.vehicles[target]) ? `${nameOf(target)}: ${word("zone", zone)}` : nameOf(target);
  const gunTiles = guns.map(([shooter, vehicle]) => {
    const remark = isOut(vehicle) ? word("status", vehicle.status) : vehicle.side === side && t("ui.hit.friend");
    const hint = [vehicle.driver, word("calibre", vehicle.calibre), remark].filter(Boolean).join(", ");
    return tile(vehicle.name, () => openConfirmation(title, { target, zone, shooter }), { note: hint });
  });
  const calibreTiles = CALIBRES.map((calibre) =>
    tile(label("calibre", calibre), () => openConfirmation(title, { target, zone, calibre }), {
      note: t(`ui.bore.${calibre}`),
    }),
  );
  const body = () => [
    h("h3", null, t("ask.shooter")),
    h("div.tiles", null, gunTiles),
    h("h3", null, t("ui.hit.other_gun")),
    h("div.tiles", null, calibreTiles),
    hooks.hitSources.map((sources) => sources(target, zone)),
  ];
  openSheet({ title, body });
}

/** @param {string} title @param {{target: string, zone: string, shooter?: string, calibre?: string}} chosen */
function openConfirmation(title, chosen) {
  /** @type {Record<string, any>} */
  const hit = { do: "hit", ...chosen, moving: live.state.vehicles[chosen.target]?.moving };
  /** @type {Remote<Preview>} */
  const preview = new Remote();
  const warning = duplicateWatch(chosen.target);
  const timing = stoppageWatch();
  const command = () => ({ ...hit, do: "hit", die: hit.moving ? hit.die : undefined });
  const body = () => {
    // The best face stands in for the program's die, which must not be seen before the hit is entered.
    const tried = { ...command(), die: hit.moving ? (hit.die ?? 6) : undefined };
    const entry = preview
      .read(withQuery("/api/preview", { at_ms: timing.atMs() }), { body: tried, version: live.version, keep: true })
      ?.entries.findLast((one) => one.id === "preview#");
    return [
      h("div.outcome", { role: "status" }, warning.note(), entry ? outcome(entry, hit.die) : waitingFor(preview)),
      timing.field(),
      choiceField(label("field", "shell"), hit, "shell", [
        [undefined, label("shell", "ap")],
        ["he", label("shell", "he")],
      ]),
      switchField(t("ui.hit.moving"), hit, "moving"),
      hit.moving && [
        switchField(t("ui.hit.frontal"), hit, "frontal", { hint: t("ui.hit.frontal_hint") }),
        choiceField(label("field", "die"), hit, "die", [
          [undefined, t("ui.hit.roll")],
          ...FACES.map((face) => /** @type {[number, string]} */ ([face, String(face)])),
        ]),
      ],
    ];
  };
  const what = t("ui.hit.entered", { hit: title });
  const run = () => send(command(), { what, tell: hit.moving ? "outcome" : "name", atMs: timing.atMs() });
  openSheet({ title, body, submit: { label: t("ui.hit.confirm"), run, ready: warning.checked } });
}

/** @param {Entry} entry @param {number | undefined} die */
function outcome(entry, die) {
  const [points = 0] = Object.values(entry.points);
  if (entry.details.die && !die) return note("info", t("ui.hit.needs_die", { n: points }));
  return note(entry.standing === "ok" ? "good" : "warn", entry.text);
}

/** Looks out for the same hit from a board, or from the other referee. @param {string} target */
function duplicateWatch(target) {
  /** @type {Remote<{entries: Entry[]}>} */
  const recent = new Remote();
  const sinceMs = nowMs() - SAME_HIT_MS;
  const path = withQuery("/api/log", { vehicle: target, kind: "hit", limit: 10 });
  const read = () => recent.read(path, { version: live.version });
  const remark = () => {
    const same = read()?.entries.find(
      (one) => one.details.target === target && one.standing !== "void" && one.at_ms >= sinceMs,
    );
    if (!same) return null;
    const seconds = Math.max(0, Math.round((nowMs() - same.at_ms) / 1000));
    const key = same.event?.do === "board_hit" ? "ui.hit.board_has_it" : "ui.hit.hand_has_it";
    return note("warn", h("b", null, t(key, { seconds })), " ", same.text);
  };
  return { note: remark, checked: () => Boolean(read() ?? recent.error) };
}
