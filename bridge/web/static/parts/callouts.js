// What is said aloud, and to a screen reader: the things that a referee who is watching the field must not miss.

import { h } from "../base/dom.js";
import { gameOf } from "../base/games.js";
import { live, on } from "../base/live.js";
import { callOut } from "../base/sound.js";
import { t } from "../base/words.js";
import { hasClipOn, hasOnlyASwitch } from "./card.js";
import { isCalledOff, phaseSignal } from "./signals.js";

/** @import {State, Vehicle} from "../base/types.js" */
/** @import {Tune} from "../base/sound.js" */
/** @typedef {{tune: Tune | null, text?: string}} Call */

const KEPT = 6;
/** @type {Tune[]} */
const FOREMOST = ["horn", "go", "kill"];

/** @type {{key: number, text: string}[]} */
let said = [];
let count = 0;
/** On a driver's page, the one vehicle that matters, which is empty on the bench. @type {string | null} */
let only = null;

/** @param {string | null} vehicle */
export function calloutLayer(vehicle) {
  only = vehicle;
  const lines = said.map(({ key, text }) => h("p", { key: String(key) }, text));
  return h("div.unseen.callouts", { role: "log", "aria-label": t("ui.settings.speech") }, lines);
}

/** @param {State} before @param {State} after @returns {Generator<Call>} */
function* calls(before, after) {
  if (after.halt.on && !before.halt.on) yield { tune: "warning", text: t("ui.halt.name") };
  if (after.phase !== before.phase) {
    yield { tune: phaseSignal(before, after) ?? "bell", text: t(`ui.call.${after.phase}`) };
  }
  if (isCalledOff(before, after)) yield { tune: "warning", text: t("ui.countdown.called_off") };
  for (const [id, vehicle] of Object.entries(after.vehicles)) {
    if (before.vehicles[id] && (only === null || id === only)) yield* vehicleCalls(before.vehicles[id], vehicle, after);
  }
  for (const [id, { name, side }] of Object.entries(after.objectives)) {
    if (!side || side === before.objectives[id]?.side) continue;
    yield { tune: "bell", text: t("objective.taken", { objective: name, side }) };
  }
  if (!after.referee) return;
  const asked = new Set(before.questions.map((question) => question.entry));
  if (after.questions.some(({ entry }) => !asked.has(entry))) yield { tune: "question", text: t("ui.call.question") };
  for (const { kind, board, text } of after.alerts) {
    if (!before.alerts.some((one) => one.kind === kind && one.board === board)) yield { tune: "warning", text };
  }
}

/** @param {Vehicle} was @param {Vehicle} now @param {State} state @returns {Generator<Call>} */
function* vehicleCalls(was, now, state) {
  /** @type {(tune: Tune | null, key: string) => Call} */
  const call = (tune, key) => ({ tune, text: t(`ui.call.${key}`, { vehicle: now.name }) });
  const level = now.battery.level;
  if (level !== was.battery.level && (level === "low" || level === "flat")) yield call("warning", level);
  if (now.link === "lost" && was.link === "up" && state.phase !== "ended") yield call("warning", "lost");
  if (now.status !== was.status && (now.status === "eliminated" || now.status === "captured")) {
    yield call("kill", now.status);
    return;
  }
  const wasDue = was.repair_due_s !== null && was.repair_due_s <= state.clock_s;
  if (was.status === "repairing" && now.status !== "repairing") {
    yield wasDue ? call("good", "repaired") : call("warning", "repair_cancelled");
  }
  if (now.damage > was.damage) yield { tune: "hit" };
  // A board enforces these by itself, unless it is out of reach, a clip-on or only a power switch.
  const isOnTrust = now.link !== "up" || hasOnlyASwitch(now) || hasClipOn(now) || Boolean(only);
  const game = gameOf(state);
  for (const [tune, key] of game?.calls(was, now, isOnTrust) ?? []) yield call(tune, key);
  if (game || !isOnTrust) return;
  if (now.drive !== was.drive) yield call("warning", `drive_${now.drive}`);
  if (now.turret !== was.turret) yield call("warning", now.turret ? "turret_free" : "turret_jammed");
  if (now.gun !== was.gun) yield call("warning", now.gun ? "gun_free" : "gun_off");
  if (!now.ammo.ap && was.ammo.ap) yield call("warning", "no_ap");
  if (!now.ammo.he && was.ammo.he) yield call("warning", "no_he");
}

/** Of several at once, all are spoken, but only one tune is played. @param {Call[]} made */
function announce(made) {
  const tunes = made.map((one) => one.tune);
  callOut(FOREMOST.find((tune) => tunes.includes(tune)) ?? tunes.find((tune) => tune !== "hit") ?? tunes[0] ?? null);
  for (const { text } of made) {
    if (!text) continue;
    callOut(null, text);
    said = [...said.slice(1 - KEPT), { key: ++count, text }];
  }
}

on.state.push((before, after) => announce([...calls(before, after)]));
on.connection.push((connected) => connected || document.hidden || callOut("warning", t("ui.link.lost")));
on.entry.push((entry) => {
  const isNews = entry.kind === "time_up" && entry.standing === "ok" && entry.at_ms >= live.state.now_ms - 5000;
  if (isNews) announce([{ tune: "bell", text: entry.text }]);
});
