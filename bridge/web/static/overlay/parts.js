// The parts of the stream overlay. Each has its own place on the picture.

import { h } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { clockS, live, vehicles } from "../base/live.js";
import { LogWindow } from "../base/log.js";
import { clockText, label, t } from "../base/words.js";
import { CHATTER } from "../parts/entries.js";
import { ranked, sideClass, verdict } from "../parts/sides.js";
import { isGo, secondsToStart } from "../parts/signals.js";

/** @import {Entry, Vehicle} from "../base/types.js" */

export const PARTS = ["score", "clock", "kills", "tanks", "title", "sound"];
export const USUAL_PARTS = PARTS.slice(0, 3);
const KILLS_SHOWN = 5;
const LEADERS_SHOWN = 5;
const SIDES_AT_FULL_SIZE = 4;
const TANKS_SHOWN = 24;

const log = new LogWindow(300);

/** @param {string[]} parts */
export function overlay(parts) {
  const has = (/** @type {string} */ name) => parts.includes(name);
  return h(
    "div.overlay.night",
    { class: !live.connected && "lost" },
    h(
      "header",
      null,
      bar(has("score"), has("clock") && clock()),
      has("score") && live.state.phase === "ended" && result(),
      has("title") && h("p.plate.title", null, live.state.name),
    ),
    has("clock") && count(),
    has("kills") && kills(),
    has("tanks") && tanks(),
  );
}

/** @param {boolean} hasScore @param {import("../base/dom.js").Child} middle */
function bar(hasScore, middle) {
  const { sides, score, free_for_all: isFreeForAll } = live.state;
  const shown = hasScore ? (isFreeForAll ? ranked(live.state).slice(0, LEADERS_SHOWN) : sides) : [];
  const totals = shown.map((side) =>
    h(
      "p.points",
      { key: side, class: sideClass(sides, side) },
      h("span.side", { class: sideClass(sides, side) }, loneDriver(side) ?? label("side", side)),
      h("b", { key: String(score[side]) }, score[side]),
    ),
  );
  if (totals.length === 2) return h("div.plate.bar.duel", null, totals[0], middle, totals[1]);
  return (
    (hasScore || middle) &&
    h("div.plate.bar", { class: totals.length > SIDES_AT_FULL_SIZE && "crowded" }, middle, totals)
  );
}

/** In a free-for-all, a side is one tank. @param {string | null} side */
function loneDriver(side) {
  return live.state.free_for_all && side ? live.state.vehicles[side]?.driver : null;
}

/** It counts down where there is a time limit. */
function clock() {
  const { phase, halt, time_limit_s: limit } = live.state;
  const seconds = limit && phase !== "ended" ? Math.ceil(limit - clockS()) : clockS();
  const state = halt.on ? t("ui.halt.stop") : phase !== "running" && t(`ui.phase.${phase}`);
  return h("p.time", null, h("b", null, clockText(seconds)), state && h("span", null, state));
}

function result() {
  const { sides, winner } = live.state;
  const style = winner && sideClass(sides, winner);
  return h(
    "p.plate.result",
    { class: style },
    winner && icon("trophy"),
    verdict(live.state),
    loneDriver(winner) && h("small", null, loneDriver(winner)),
  );
}

function count() {
  const text = isGo() ? t("ui.countdown.go") : secondsToStart();
  return text !== null && h("b.plate.seconds", { key: String(text) }, text);
}

function kills() {
  const isKill = (/** @type {Entry} */ entry) => entry.standing === "ok" && entry.details.fate && victimOf(entry);
  const latest = log.read({ without: CHATTER }).filter(isKill).slice(0, KILLS_SHOWN);
  return h("ol.kills", { "aria-label": t("ui.overlay.kills") }, latest.map(kill));
}

/** @param {Entry} entry */
function victimOf({ details, vehicles: named }) {
  return live.state.vehicles[details.target ?? named[0]];
}

/** @param {Entry} entry */
function kill(entry) {
  const [shooter, victim] = [live.state.vehicles[entry.details.shooter], crew(victimOf(entry))];
  const alone = t(entry.details.fate === "captured" ? "ui.overlay.taken" : "ui.overlay.lost");
  const mark = h("span.mark", { role: "img", "aria-label": t("ui.overlay.knocked_out") }, icon("hit"));
  const story = shooter ? [crew(shooter), mark, victim] : [victim, h("span", null, alone)];
  return h("li.plate", { key: entry.id }, h("small", null, clockText(entry.clock_s)), story);
}

/** The driver, if there is one, and then the tank. @param {Vehicle} vehicle */
function crew({ name, driver, side }) {
  const style = sideClass(live.state.sides, side);
  return h("span.crew", null, h("b.side", { class: style }, driver ?? name), " ", driver && h("small", null, name));
}

function tanks() {
  const { sides, free_for_all: isFreeForAll } = live.state;
  const all = sides.flatMap((side) => vehicles(side)).slice(0, TANKS_SHOWN);
  // No side is split between the two edges.
  const leftSides = sides.slice(0, Math.ceil(sides.length / 2));
  const left = isFreeForAll
    ? all.slice(0, Math.ceil(all.length / 2))
    : all.filter(([, one]) => leftSides.includes(one.side));
  const columns = [left, all.filter((one) => !left.includes(one))];
  return h("div.tanks", null, ...columns.map((column) => h("ul", null, column.map(tank))));
}

/** @param {[string, Vehicle]} pair */
function tank([id, vehicle]) {
  const isDown = ["destroyed", "eliminated", "captured"].includes(vehicle.status);
  const left = isDown ? 0 : Math.max(0, 1 - vehicle.damage / ((vehicle.wrecked_at ?? vehicle.value) || 1));
  return h(
    "li.plate",
    { key: id, class: [sideClass(live.state.sides, vehicle.side), isDown && "down"] },
    crew(vehicle),
    h("svg", { "aria-hidden": true }, h("rect", { width: `${100 * left}%`, height: "100%" })),
  );
}
