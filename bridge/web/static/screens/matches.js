// Past matches, to look at again or to start from.

import { Remote, upload } from "../base/api.js";
import { button, fileButton, linkButton, note } from "../base/controls.js";
import { h } from "../base/dom.js";
import { live } from "../base/live.js";
import { attempt } from "../base/toast.js";
import { pastVersion } from "../base/viewed.js";
import { learnSides, t } from "../base/words.js";
import { practiceBadge } from "../club/counting.js";
import { badge } from "../parts/card.js";
import { draftFrom, UNNAMED } from "../parts/draft.js";
import { sideName, verdict } from "../parts/sides.js";
import { waitingFor } from "../parts/waiting.js";
import { dateAndLength } from "./results.js";

/** @import {Summary} from "api" */

const REFRESH_MS = 3000;

/** @type {Remote<{matches: Record<string, Summary>, unreadable: string[]}>} */
const remote = new Remote();
let imports = 0;

export function matchesScreen() {
  const { referee } = live.state;
  const list = remote.read("/api/matches", {
    version: `${live.version} ${imports} ${pastVersion()}`,
    refreshMs: REFRESH_MS,
  });
  // One that was never started is listed once another has taken its place, so that its line-up is not lost.
  const played = Object.entries(list?.matches ?? {})
    .filter(([key, { phase, name }]) => phase !== "setup" || (key !== String(live.state.match) && name !== UNNAMED))
    .reverse()
    .sort(([, one], [, other]) => other.opened_utc.localeCompare(one.opened_utc));
  return h(
    "div.stack",
    null,
    h(
      "header.row.spread",
      null,
      h("h1", null, t("ui.screen.matches")),
      referee && fileButton(t("ui.matches.import"), ".json", importFile),
    ),
    !list && waitingFor(remote),
    list && !played.length && h("p.empty", null, t("ui.matches.none")),
    list && list.unreadable.length > 0 && note("bad", t("ui.matches.unreadable", { keys: list.unreadable })),
    h("div.cards.wide", null, ...played.map(([key, match]) => matchPanel(key, match))),
  );
}

/** @param {string} key @param {Summary} match */
function matchPanel(key, match) {
  const { name, sides, score } = match;
  learnSides(match);
  const mark =
    key === String(live.state.match) ? t("ui.matches.current") : key.startsWith("import") && t("ui.matches.imported");
  return h(
    "section.panel",
    { key },
    h(
      "div",
      null,
      h("h2", null, name, " ", mark && badge("", mark), " ", practiceBadge(key)),
      h("small", null, dateAndLength(match)),
    ),
    h("div.pair", null, ...sides.map((side) => h("p", null, sideName(sides, side), " ", h("b", null, score[side])))),
    h("b", null, verdict(match)),
    h(
      "div.row.fill",
      null,
      linkButton(t("ui.screen.results"), `#/results/${key}`, { icon: "trophy" }),
      linkButton(t("ui.screen.match"), `#/match/${key}`, { icon: "list" }),
      live.state.referee && button(t("ui.results.again"), () => draftFrom(key), { icon: "return" }),
    ),
  );
}

/** @param {File} file */
function importFile(file) {
  return attempt(async () => {
    const { match } = await upload("/api/imports", file);
    imports += 1;
    location.hash = `#/results/${match}`;
  });
}
