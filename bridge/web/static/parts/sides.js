// A side is told by its name and its shape, as well as by one of eight colours.

import { h } from "../base/dom.js";
import { label, signed, t } from "../base/words.js";

/** In the order of the classes `side-0` to `side-7`. */
export const COLOURS = ["green", "blue", "red", "purple", "yellow", "teal", "pink", "grey"];

/** A side that is named after a colour has it, and the others take those that are left. @param {string[]} sides @param {string} side */
export function sideClass(sides, side) {
  const unclaimed = COLOURS.filter((colour) => !sides.includes(colour));
  const place = sides.filter((one) => !COLOURS.includes(one)).indexOf(side);
  return `side-${COLOURS.indexOf(COLOURS.includes(side) ? side : unclaimed[place % unclaimed.length])}`;
}

/** @param {{phase: string, winner: string | null}} match */
export function verdict({ phase, winner }) {
  return t(phase !== "ended" ? "report.unfinished" : winner ? "report.winner" : "report.draw", { side: winner });
}

/** The best first. @param {{sides: string[], score: Record<string, number>}} match */
export function ranked({ sides, score }) {
  return [...sides].sort((one, other) => score[other] - score[one]);
}

/** @param {string[]} sides @param {string} side */
export function sideName(sides, side) {
  return h("span.side", { class: sideClass(sides, side) }, label("side", side));
}

/** "+40 Allies", for each side that scored. @param {string[]} sides @param {Record<string, number>} points */
export function pointsWon(sides, points) {
  return Object.entries(points).map(([side, won]) =>
    h("span.won", { class: sideClass(sides, side) }, h("b", null, signed(won)), " ", sideName(sides, side)),
  );
}

/** @param {string[]} sides @returns {[string, string][]} */
export function sideOptions(sides) {
  return sides.map((side) => [side, label("side", side)]);
}

/**
 * In a free-for-all, a vehicle's card with its score.
 * @param {{sides: string[], score: Record<string, number>}} match @param {string} id @param {import("../base/dom.js").Child} card
 */
export function contender({ sides, score }, id, card) {
  const points = h("b.points", { title: t("ui.points", { n: score[id] }) }, score[id]);
  return h("div.contender", { key: id, class: sideClass(sides, id) }, points, card);
}
