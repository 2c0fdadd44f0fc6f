// The whole log, a page at a time.

import { button, linkButton, selectField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { gameOf } from "../base/games.js";
import { live } from "../base/live.js";
import { LogWindow } from "../base/log.js";
import { viewed } from "../base/viewed.js";
import { t, word, words } from "../base/words.js";
import { badge } from "../parts/card.js";
import { CHATTER, entryList } from "../parts/entries.js";
import { sideName, verdict } from "../parts/sides.js";
import { undoBar } from "../parts/undo.js";
import { openEntry } from "../sheets/entry.js";

/** @import {Option} from "../base/controls.js" */

// Once the reader has scrolled this far, new entries wait rather than push the list down.
const READING_PX = 40;
/** The filter's choices, and the kinds of entry in each. Any other command is a choice by itself. */
const GROUPS = {
  hits: "hit,board_hit,knock_out,set_count",
  shots: "shot,board_shot",
  workshop: "repair,repaired,respawn,vulnerable,swap_battery,break_down,return,resupply,capture,unlock,moving",
  battery: "battery",
  points: "points",
  corrections: "amend,void",
  match: "start,pause,freeze,resume,end,time_up,halt,gap,add_vehicle,bind",
  notices: "notice,bad_report",
  objectives: "hold,objective",
  aiming: "aiming,sun",
};

const log = new LogWindow(50);
/** `pages` holds where each older page starts. @type {{vehicle?: string, kind?: string, pages: string[], of: string}} */
let filter = { pages: [], of: "" };

/** @param {string} vehicle */
export function logScreen(vehicle) {
  return logPages(vehicle, h("h1", null, t("ui.screen.log")));
}

/** The log of any match, under its score and its open questions. @param {string} key */
export function matchLogScreen(key) {
  const { name, sides, score, questions } = viewed.state;
  const totals = sides.map((side) => h("p", null, sideName(sides, side), " ", h("b", null, score[side])));
  const ask = (/** @type {typeof questions[number]} */ { entry, needs }) =>
    button(word("ui.needs", needs), () => openEntry(entry), { key: entry, icon: "question" });
  const results = linkButton(t("ui.screen.results"), `#/results/${encodeURIComponent(key)}`, { icon: "trophy" });
  return logPages("", [
    h("header.row.spread", null, h("h1", null, name), viewed.past && badge("warn", t("ui.matches.past")), results),
    h("div.panel", null, h("div.pair.standing", null, totals), h("b", null, verdict(viewed.state))),
    live.state.referee && [
      questions.length > 0 &&
        h(
          "section.panel.asking",
          null,
          h("h2", null, t("ui.question.count", { n: questions.length })),
          questions.map(ask),
        ),
      undoBar(),
    ],
  ]);
}

/** @param {string} vehicle @param {import("../base/dom.js").Child} head */
function logPages(vehicle, head) {
  const of = `${viewed.key} ${vehicle}`;
  if (filter.of !== of) filter = { vehicle: vehicle || undefined, pages: [], of };
  const { kind, pages } = filter;
  log.held = scrollY > READING_PX;
  const entries = log.read({
    vehicle: filter.vehicle,
    kind,
    without: kind ? undefined : CHATTER,
    before: pages.at(-1),
  });
  const turnTo = (/** @type {string[]} */ to) => () => {
    filter.pages = to;
    scrollTo(0, 0);
  };
  const changed = turnTo([]);
  /** @type {Option[]} */
  const names = [
    [undefined, t("ui.log.all")],
    ...Object.entries(viewed.state.vehicles).map(([id, { name }]) => /** @type {Option} */ ([id, name])),
  ];
  const older = turnTo([...pages, entries.at(-1)?.id ?? ""]);
  return h(
    "div.stack.narrow",
    null,
    head,
    h(
      "div.pair",
      null,
      selectField(t("report.head.vehicle"), filter, "vehicle", names, { changed }),
      selectField(t("report.head.kind"), filter, "kind", kinds(), { changed }),
    ),
    log.missed.size > 0 &&
      button(t("ui.log.new", { n: log.missed.size }), changed, {
        kind: "primary",
        class: "floating",
        "data-harmless": true,
      }),
    h("div.panel", null, log.loaded ? entryList(entries, openEntry) : h("p.empty", null, t("ui.loading"))),
    h(
      "div.pair",
      null,
      button(t("ui.log.newer"), turnTo(pages.slice(0, -1)), { icon: "back", disabled: !pages.length }),
      button(t("ui.log.older"), older, { icon: "forward", disabled: !log.loaded || !log.hasOlder }),
    ),
  );
}

/** @returns {Option[]} */
function kinds() {
  const grouped = Object.values(GROUPS).join().split(",");
  const others = Object.keys(words.texts)
    .filter((key) => key.startsWith("do.") && !grouped.includes(key.slice(3)))
    .map((key) => /** @type {Option} */ ([key.slice(3), word("do", key.slice(3))]));
  const groups = Object.entries(GROUPS).map(([name, listed]) => /** @type {Option} */ ([listed, t(`ui.log.${name}`)]));
  return [[undefined, t("ui.log.all")], ...groups, ...(gameOf(viewed.state) ? [] : others)];
}
