// For a large screen that everyone looks at. It is drawn without the token, even in the referee's browser.

import { Remote } from "../base/api.js";
import { afterDrawing, h } from "../base/dom.js";
import { hooks } from "../base/hooks.js";
import { icon } from "../base/icons.js";
import { clockS, live, vehicles } from "../base/live.js";
import { LogWindow } from "../base/log.js";
import { clockText, t } from "../base/words.js";
import { nextSides } from "../club/line-up.js";
import { vehicleCard } from "../parts/card.js";
import { soundButton } from "../parts/countdown.js";
import { entryLine } from "../parts/entries.js";
import { fitToBox } from "../parts/fit.js";
import { phaseText, troubleBanner } from "../parts/frame.js";
import { contender, ranked, sideClass, sideName, verdict } from "../parts/sides.js";

/** @import {Invitations} from "api" */

const log = new LogWindow(3);
/** @type {Remote<Invitations>} */
const invitations = new Remote();

export function scoreboardScreen() {
  const { name, objective, sides, phase, score_to_win: target } = live.state;
  const aims = [objective, target && t("ui.game.first_to", { n: target })].filter(Boolean).join(" · ");
  const clock = h(
    "p.clock",
    { class: phase },
    h("span", null, phase === "ended" ? verdict(live.state) : phaseText()),
    h("b", null, clockText(clockS())),
  );
  const entries = log.read({ without: "aiming,objective,vulnerable,shot,moving,bind,notice,amend,void" });
  const [join, coming] = [invitations.read("/api/join"), nextSides()];
  return h(
    "main.scoreboard.night",
    { tabindex: -1, class: !live.connected && "stale" },
    h(
      "header",
      null,
      h("a.button.quiet.square", { href: "#/battle", "aria-label": t("ui.back") }, icon("back")),
      h("h1", null, name, aims && h("small", null, aims)),
      soundButton(),
      troubleBanner(),
    ),
    isDuel()
      ? h("div.score-line", null, total(sides[0]), clock, total(sides[1]))
      : h("div.score-line.alone", null, clock),
    hooks.scoreboardStrips.map((strip) => strip()),
    h(
      "div.armies",
      { "data-sides": !coming && !live.state.free_for_all && sides.length },
      coming ?? (live.state.free_for_all ? ranking() : sides.map(army)),
    ),
    h(
      "footer",
      null,
      h("div.ticker", null, ...entries.map((entry) => entryLine(entry))),
      join?.reachable && h("img", { src: join.spectator.qr, alt: t("ui.join.spectator") }),
    ),
  );
}

function isDuel() {
  return live.state.sides.length === 2 && !live.state.free_for_all;
}

/** @param {string} side */
function total(side) {
  const { sides, score } = live.state;
  return h("p.total", { class: sideClass(sides, side) }, sideName(sides, side), h("b", null, score[side]));
}

/** @param {string} side */
function cardsOf(side) {
  const view = { ruleset: live.state.ruleset, sides: live.state.sides, clockS: clockS() };
  return vehicles(side).map(([id, vehicle]) =>
    vehicleCard(id, vehicle, view, { href: `#/vehicle/${encodeURIComponent(id)}` }),
  );
}

function ranking() {
  const cards = ranked(live.state).map((id) => contender(live.state, id, cardsOf(id)));
  return h("div", null, h("div.cards", null, cards));
}

/** @param {string} side */
function army(side) {
  return h(
    "div",
    null,
    !isDuel() && total(side),
    h("div.cards", null, cardsOf(side)),
    hooks.scoreboardPanels.map((panel) => panel(side)),
  );
}

afterDrawing.push(() => {
  const armies = document.querySelector(".scoreboard .armies");
  if (armies instanceof HTMLElement) fitToBox(armies);
});
