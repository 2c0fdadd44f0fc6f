// The sides of the next battle, and the bench. The referee moves anyone with one tap.

import { button, note, selectField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { live } from "../base/live.js";
import { openSheet } from "../base/sheet.js";
import { t } from "../base/words.js";
import { withDriver } from "../parts/card.js";
import { sideClass } from "../parts/sides.js";
import { change, placeName, playersOf, readClub } from "./club.js";

/** @import {Club, Player} from "./club.js" */

// With more sides than this, the buttons have a line of their own.
const SIDES_IN_A_ROW = 2;

/** @param {Club} club @param {{movable?: boolean}} [options] */
export function lineUp(club, { movable = false } = {}) {
  const { sides = [], strength = {} } = club.line_up ?? {};
  const group = (/** @type {string | null} */ side) => {
    const players = playersOf(club, side);
    const figures = [
      t("ui.game.tanks", { n: players.length }),
      movable && side && t("ui.day.strength", { n: Math.round(strength[side] ?? 0) }),
    ];
    return h(
      "section.panel.team",
      { key: side ?? "", class: side ? sideClass(sides, side) : "bench", "aria-label": placeName(club, side) },
      h(
        "header.row.spread",
        null,
        h("h3", null, place(club, side)),
        h("small", null, figures.filter(Boolean).join(" · ")),
      ),
      h("ul", null, ...players.map((player) => (movable ? movableRow(club, player) : h("li", null, who(player))))),
    );
  };
  const places = playersOf(club, null).length ? [...sides, null] : sides;
  return h("div.teams", { class: sides.length > SIDES_IN_A_ROW && "many" }, places.map(group));
}

/** For the scoreboard between two battles, so that everyone can look up their side. */
export function nextSides() {
  const club = ["setup", "ended"].includes(live.state.phase) ? readClub() : undefined;
  if (club?.line_up?.status !== "dealt") return null;
  return h("div.coming", null, h("h2", null, t("ui.driver.next")), lineUp(club));
}

/** A side with its mark and colour, or the bench. @param {Club} club @param {string | null} side */
export function place(club, side) {
  const style = side && ["side", sideClass(club.line_up?.sides ?? [], side)];
  return h("span", { class: style }, placeName(club, side));
}

/** @param {Player} player */
function who({ driver, name }) {
  return [h("b", null, driver), " ", h("small", null, name)];
}

/** @param {Club} club @param {Player} player */
function movableRow(club, player) {
  const move = (/** @type {string | null} */ side) =>
    button(place(club, side), () => change("club/move", { driver: player.driver_id, side }), {
      key: side ?? "",
      "aria-label": t("ui.day.move", { driver: player.driver, place: placeName(club, side) }),
    });
  const elsewhere = [...(club.line_up?.sides ?? []), null].filter((side) => side !== player.side);
  return h(
    "li",
    { key: player.driver_id },
    h(
      "button.who",
      { type: "button", onclick: () => openTankChoice(club, player.driver_id, player.driver) },
      who(player),
    ),
    h("span.moves", null, elsewhere.map(move)),
  );
}

/** Those that nobody else drives today, with the driver's own first. @param {Club} club @param {string} driver An id. */
export function freeTanks(club, driver) {
  const isTheirs = (/** @type {Club["vehicles"][number]} */ one) => Number(one.driver_id === driver);
  return club.vehicles
    .filter(({ id }) => !club.players.some((other) => other.driver_id !== driver && other.vehicle === id))
    .sort((one, other) => isTheirs(other) - isTheirs(one));
}

/** One of their own tanks, or a borrowed one. @param {Club} club @param {string} driver An id. @param {string} title */
export function openTankChoice(club, driver, title) {
  const [player, free] = [club.players.find((one) => one.driver_id === driver), freeTanks(club, driver)];
  const chosen = { vehicle: player?.vehicle ?? free[0]?.id };
  /** @type {[string, string][]} */
  const options = free.map((one) => [one.id, withDriver(one)]);
  const body = () => [
    player && h("p", null, t("ui.day.record", player)),
    free.length ? selectField(t("ui.day.tank"), chosen, "vehicle", options) : note("info", t("ui.day.none_free")),
  ];
  const run = () => change("club/attendance", { driver, ...chosen });
  const submit = { label: t("ui.save"), run, ready: () => free.length > 0 };
  openSheet({ title, body, short: true, lasting: true, submit });
}
