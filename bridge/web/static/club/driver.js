// A driver's own page. It follows them from battle to battle, and says which side they are on next.

import { Remote } from "../base/api.js";
import { button, linkButton, note } from "../base/controls.js";
import { h } from "../base/dom.js";
import { live, on, vehicles } from "../base/live.js";
import { callOut } from "../base/sound.js";
import { remember } from "../base/stored.js";
import { t } from "../base/words.js";
import { soundButton } from "../parts/countdown.js";
import { sideClass } from "../parts/sides.js";
import { waitingFor } from "../parts/waiting.js";
import { vehicleScreen } from "../screens/vehicle.js";
import { comingLineUp, ownDriver, placeName, playersOf, readClub, remote } from "./club.js";
import { place } from "./line-up.js";

/** @import {Standings} from "api" */
/** @import {Club, Player} from "./club.js" */

/** @type {Remote<Standings>} */
const standings = new Remote();
/** What the page says of the next battle, and what it last said aloud. */
const news = { shown: "", called: "" };

/** @param {string} asked An id; or none, for this device's own driver. */
export function driverScreen(asked) {
  const [club, id] = [readClub(), asked || ownDriver()];
  if (!club) return waitingFor(remote);
  const driver = driverOf(club, id);
  if (!driver) return chooser(club, Boolean(id));
  const [player, vehicle] = [club.players.find((one) => one.driver_id === driver.id), vehicleDrivenBy(id)];
  const isFighting = vehicle && !["setup", "ended"].includes(live.state.phase);
  // Once a new line-up is dealt, the last battle's side would only mislead.
  const isOutdated = club.line_up?.status === "dealt" && !isFighting;
  return h(
    "div.stack",
    null,
    h(
      "header.row.spread",
      null,
      h("div", null, h("h1", null, driver.name), h("small", null, standing(driver.id))),
      soundButton(),
    ),
    player && comingLineUp(club) ? nextBattle(club, player) : !isFighting && waiting(player),
    vehicle && !isOutdated && vehicleScreen(vehicle, { isPart: true }),
    h(
      "div.row.fill",
      null,
      linkButton(t("ui.screen.standings"), "#/standings", { icon: "chart" }),
      button(t("ui.driver.another"), forget, { icon: "driver" }),
    ),
  );
}

function forget() {
  remember("driver", null);
  location.hash = "#/driver";
}

/** The id of their vehicle in the match in play, if they have one. Call it from a view. @param {string} id */
export function vehicleDrivenBy(id) {
  const club = readClub();
  const driver = club && driverOf(club, id || ownDriver());
  return driver && vehicles().find(([, vehicle]) => vehicle.driver === driver.name)?.[0];
}

/** A link made before two drivers were merged still leads to the one that is left. @param {Club} club @param {string} id */
function driverOf(club, id) {
  return club.drivers.find((one) => one.id === id || one.former_ids.includes(id));
}

/** @param {Club} club @param {boolean} isAbsent */
function chooser(club, isAbsent) {
  const link = (/** @type {Club["drivers"][number]} */ { id, name }) =>
    h(
      "a.tile",
      { href: `#/driver/${encodeURIComponent(id)}`, onclick: () => remember("driver", id) },
      h(
        "span",
        null,
        h("b", null, name),
        " ",
        h("small", null, club.players.find((one) => one.driver_id === id)?.name),
      ),
    );
  return h(
    "div.stack.narrow",
    null,
    h("h1", null, t("ui.driver.who")),
    (isAbsent || !club.drivers.length) && note("info", t("ui.driver.absent")),
    h("div.tiles", null, club.drivers.map(link)),
  );
}

/** @param {Club} club @param {Player} player */
function nextBattle(club, player) {
  const { side } = player;
  const mates = side && !club.line_up?.free_for_all ? playersOf(club, side).filter((one) => one !== player) : [];
  news.shown = `${t("club.battle", { number: club.battles + 1 })}: ${placeName(club, side)}`;
  return h(
    "section.panel.next-battle.night",
    { class: side && sideClass(club.line_up?.sides ?? [], side), role: "status" },
    h("h2", null, t("ui.driver.next")),
    h("p.place", null, place(club, side)),
    h("p", null, side ? t("ui.driver.in", player) : t("ui.driver.benched")),
    mates.length > 0 && h("p.soft", null, t("ui.driver.with", { names: mates.map((one) => one.driver) })),
  );
}

/** @param {Player | undefined} player */
function waiting(player) {
  const isInPlay = !["setup", "ended"].includes(live.state.phase);
  return player && note("info", t(isInPlay ? "ui.driver.benched" : "ui.driver.undealt"));
}

/** @param {string} id */
function standing(id) {
  const version = `${live.state.club} ${live.state.phase === "ended" && live.version}`;
  const row = standings.read("/api/standings?day=today", { version: version })?.drivers.find((one) => one.id === id);
  return row && t("ui.driver.standing", { place: row.place, points: t("ui.points", { n: row.points }) });
}

on.tick.push(() => {
  if (news.shown !== news.called) callOut("question", news.shown);
  news.called = news.shown;
});
