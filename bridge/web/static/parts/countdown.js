// Starting the battle, and the countdown that fills every screen until it does.

import { json } from "../base/api.js";
import { send } from "../base/commands.js";
import { button, choiceField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { live, on } from "../base/live.js";
import { isSoundBlocked } from "../base/sound.js";
import { recall, remember } from "../base/stored.js";
import { attempt, toast } from "../base/toast.js";
import { t } from "../base/words.js";
import { sideName } from "./sides.js";
import { isCalledOff, isGo, secondsToStart } from "./signals.js";

const LENGTHS_S = [0, 5, 10, 30];
const CANCEL_PATIENCE_MS = 2000;

const chosen = { seconds: recall("countdown", 5) };

export function countdownField() {
  const name = (/** @type {number} */ n) => (n ? t("ui.countdown.seconds", { n }) : t("ui.countdown.at_once"));
  return choiceField(
    t("ui.countdown.length"),
    chosen,
    "seconds",
    LENGTHS_S.map((seconds) => [seconds, name(seconds)]),
    { changed: () => remember("countdown", chosen.seconds) },
  );
}

/** After the countdown that this device has chosen. */
export async function startBattle() {
  const id = await send({ do: "start" }, chosen.seconds ? { countdownS: chosen.seconds, tell: "nothing" } : {});
  if (id) location.hash = "#/battle";
  return id;
}

/** @param {string | null} own On a driver's page, their vehicle. */
export function countdownLayer(own) {
  const seconds = secondsToStart();
  if (isGo()) return h("div.countdown.go.night", { "aria-hidden": true }, h("b", null, t("ui.countdown.go")));
  if (seconds === null) return null;
  const vehicle = live.state.vehicles[own ?? ""];
  const cancel = () => attempt(() => json("/api/countdown/cancel", { body: {}, patienceMs: CANCEL_PATIENCE_MS }));
  return h(
    "section.countdown.night",
    { key: "counting", role: "timer", "aria-label": t("ui.countdown.length") },
    h("h2", null, t("ui.countdown.ready")),
    h("b", { key: String(seconds) }, seconds),
    h("p", null, vehicle ? [sideName(live.state.sides, vehicle.side), ` · ${vehicle.name}`] : live.state.name),
    live.state.referee && button(t("ui.countdown.cancel"), cancel, { icon: "close" }),
  );
}

/** For a screen that nobody may have touched. Any tap frees the sound, so the button need do nothing itself. */
export function soundButton() {
  return isSoundBlocked() && button(t("ui.countdown.sound"), () => {}, { icon: "sound", class: "unmute" });
}

on.state.push((before, after) => isCalledOff(before, after) && toast(t("ui.countdown.called_off"), { doubt: true }));
