// The referee's day: who has come, the game, and the sides for the next battle.

import { button, linkButton, note, switchField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { live, on } from "../base/live.js";
import { t, words } from "../base/words.js";
import { waitingFor } from "../parts/waiting.js";
import { openStart } from "../sheets/match.js";
import { change, comingLineUp, readClub, remote } from "./club.js";
import { deal, gamePanel, isEdited } from "./dealing.js";
import { freeTanks, lineUp, openTankChoice } from "./line-up.js";

/** @import {Club} from "./club.js" */

/** Undefined until the referee says, for the battle to come. @type {{practice?: boolean}} */
const next = {};
/** The match that has been opened from here, and whose start is to be offered once the page has it. */
let toStart = 0;

export function dayScreen() {
  const club = readClub();
  const date = club && new Date(`${club.date}T12:00`).toLocaleDateString(words.language, { dateStyle: "full" });
  const head = h(
    "header.row.spread",
    null,
    h("div", null, h("h1", null, t("ui.screen.day")), h("small", null, date)),
    h(
      "div.toolbar",
      null,
      linkButton(t("ui.screen.garage"), "#/garage", { icon: "tank" }),
      linkButton(t("ui.screen.standings"), "#/standings", { icon: "chart" }),
      linkButton(t("ui.day.invite"), "#/join", { icon: "qr" }),
    ),
  );
  if (!club) return h("div.stack", null, head, waitingFor(remote));
  if (!club.drivers.length)
    return h(
      "div.stack",
      null,
      head,
      h(
        "section.panel.empty.welcome",
        null,
        icon("calendar"),
        h("p", null, t("ui.day.no_garage")),
        linkButton(t("ui.day.fill"), "#/garage", { kind: "primary" }),
      ),
    );
  const coming = comingLineUp(club);
  const practice = { on: isPractice(club) };
  return h(
    "div.stack",
    null,
    head,
    attendance(club),
    gamePanel(club),
    coming && [
      h(
        "header.row.spread",
        null,
        h("h2", null, t("club.battle", { number: club.battles + 1 })),
        button(t("ui.day.deal_again"), () => deal(), { icon: "die" }),
      ),
      lineUp(club, { movable: true }),
      h(
        "section.panel",
        null,
        switchField(t("ui.day.practice"), practice, "on", {
          hint: t("ui.day.practice_hint"),
          changed: () => (next.practice = practice.on),
        }),
      ),
    ],
    h("div.sticky-foot", null, foot(club)),
  );
}

/** On the results of the battle that has just ended. */
export function nextBattleButton() {
  const club = readClub();
  if (!club?.players.length) return null;
  const run = async () => {
    if (!comingLineUp(club)) await deal();
    location.hash = "#/day";
  };
  return h("div.sticky-foot", null, button(t("ui.day.next"), run, { kind: "primary", icon: "forward" }));
}

/** @param {Club} club */
function attendance(club) {
  const came = new Map(club.players.map((player) => [player.driver_id, player]));
  const tick = (/** @type {Club["drivers"][number]} */ { id, name }) => {
    const tank = came.get(id)?.name ?? club.vehicles.find((one) => one.driver_id === id)?.name;
    const mustBorrow = !came.has(id) && !freeTanks(club, id).some((one) => one.driver_id === id);
    const onclick = () =>
      mustBorrow ? openTankChoice(club, id, name) : change("club/attendance", { driver: id, came: !came.has(id) });
    return h(
      "button.attendee",
      { key: id, type: "button", role: "checkbox", "aria-checked": came.has(id), onclick },
      h("span.tickbox", null, came.has(id) && icon("check")),
      h("span", null, h("b", null, name), " ", h("small", null, tank ?? t("ui.day.no_tank"))),
    );
  };
  const everyone = (/** @type {string} */ key, /** @type {boolean} */ value) =>
    button(t(`ui.day.${key}`), () => change("club/attendance", { came: value }));
  return h(
    "details.panel.folded",
    { open: !club.line_up },
    h(
      "summary",
      null,
      t("ui.day.who"),
      " ",
      h("small", null, t("ui.day.came", { n: came.size, all: club.drivers.length })),
    ),
    h(
      "div.stack",
      null,
      h("div.row.fill", null, everyone("everyone", true), !club.line_up && everyone("nobody", false)),
      h("div.attendees", null, club.drivers.map(tick)),
    ),
  );
}

/** @param {Club} club */
function foot(club) {
  if (!comingLineUp(club) || isEdited()) {
    return button(t("ui.day.deal"), () => deal(), { kind: "primary", icon: "die", disabled: club.players.length < 2 });
  }
  if (!["setup", "ended"].includes(live.state.phase)) return note("info", t("ui.day.in_play"));
  const start = async () => {
    toStart = await openBattle(club);
    offerStart();
  };
  return h(
    "div.pair.onward",
    null,
    button(t("ui.screen.checkin"), () => openBattle(club), { icon: "board" }),
    button(t("ui.battle.start"), start, { kind: "primary", icon: "play" }),
  );
}

/** @param {Club} club */
function isPractice(club) {
  return next.practice ?? (club.line_up?.status === "opened" && live.state.practice);
}

/** Opens the line-up as the next match, and shows its check-in. Gives its number, or 0. @param {Club} club */
async function openBattle(club) {
  const opened = await change("club/battle", { practice: isPractice(club), replaces: live.state.match });
  if (!opened) return 0;
  next.practice = undefined;
  location.hash = "#/checkin";
  return opened.match;
}

function offerStart() {
  if (toStart !== live.state.match) return;
  toStart = 0;
  if (live.state.phase === "setup") openStart();
}

on.tick.push(offerStart);
