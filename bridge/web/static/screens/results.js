// How a match went: the winner, the replay, the figures, and the exports.

import { download, Remote, withQuery } from "../base/api.js";
import { button, linkButton, note, panel, table } from "../base/controls.js";
import { h, memo } from "../base/dom.js";
import { gameOf } from "../base/games.js";
import { icon } from "../base/icons.js";
import { live } from "../base/live.js";
import { attempt } from "../base/toast.js";
import { pastVersion } from "../base/viewed.js";
import { clockText, label, learnSides, t, volts, words } from "../base/words.js";
import { countingButton, practiceBadge } from "../club/counting.js";
import { nextBattleButton } from "../club/day.js";
import { driverNote } from "../parts/card.js";
import { level, lineChart } from "../parts/chart.js";
import { draftFrom } from "../parts/draft.js";
import { replayPanel } from "../parts/replay.js";
import { ranked, sideClass, sideName, verdict } from "../parts/sides.js";
import { waitingFor } from "../parts/waiting.js";

/** @import {Results, Summary} from "api" */

const REFRESH_MS = 5000;

/** @type {Remote<Results>} */
const remote = new Remote();
const cached = memo();
/** @type {Results | undefined} */
let drawn;
let edition = 0;

/** @param {Summary} match */
export function dateAndLength({ opened_utc: opened, clock_s: clockS }) {
  const date = new Date(opened).toLocaleString(words.language, { dateStyle: "medium", timeStyle: "short" });
  return `${date} · ${t("report.played", { clock: clockText(clockS) })}`;
}

/** @param {string} asked A past match's key, or none for the one in play. */
export function resultsScreen(asked) {
  const key = encodeURIComponent(asked || live.state.match);
  const inPlay = key === String(live.state.match);
  const refreshMs = live.state.phase === "ended" ? undefined : REFRESH_MS;
  const results = remote.read(`/api/matches/${key}/results`, {
    version: inPlay ? `${live.version} ${live.state.club}` : pastVersion(),
    refreshMs,
  });
  if (!results) return waitingFor(remote);
  learnSides(results);
  // A correction can change an entry and leave every figure as it was, so each reply is a new edition.
  if (results !== drawn) [drawn, edition] = [results, edition + 1];
  return h(
    "div.stack",
    null,
    headline(key, results),
    exportButtons(key, inPlay),
    replayPanel(key, results, edition),
    cached("figures", edition, () =>
      h(
        "div.stack",
        null,
        h("div.columns", null, gunnery(results), !gameOf(results) && zones(results)),
        batteries(results),
      ),
    ),
    inPlay && live.state.referee && live.state.phase === "ended" && nextBattleButton(),
  );
}

/** @param {string} key @param {Results} results */
function headline(key, results) {
  const { name, sides, score, winner, open_questions: open } = results;
  const totals = (sides.length > 2 ? ranked(results) : sides).map((side) =>
    h("p.total", { class: sideClass(sides, side) }, sideName(sides, side), h("b", null, score[side])),
  );
  return h(
    "section.panel.headline",
    null,
    h("div", null, h("h1", null, name, " ", practiceBadge(key)), h("p.soft", null, dateAndLength(results))),
    h("p.verdict", null, winner && icon("trophy"), verdict(results)),
    h("div.pair", { class: sides.length > 2 && "many" }, totals),
    open > 0 && note("warn", t("report.open_questions", { n: open })),
  );
}

/** @param {string} key @param {boolean} inPlay */
function exportButtons(key, inPlay) {
  const save = (/** @type {string} */ format) =>
    button(
      t(`ui.results.${format}`),
      () => attempt(() => download(withQuery(`/api/matches/${key}/export`, { format }))),
      { icon: "download" },
    );
  return h(
    "div.toolbar.whole",
    null,
    ["html", "csv", "json"].map(save),
    linkButton(t("ui.screen.match"), inPlay ? "#/log" : `#/match/${key}`, { icon: "list" }),
    linkButton(t("ui.screen.matches"), "#/matches", { icon: "folder" }),
    live.state.referee && countingButton(key),
    live.state.referee && button(t("ui.results.again"), () => draftFrom(key), { icon: "return" }),
  );
}

/** @param {Results} results */
function gunnery({ ruleset, vehicles, sides }) {
  const rows = Object.values(vehicles)
    .sort((one, other) => other.points - one.points)
    .map((one) => [
      [h("span.side.plain", { class: sideClass(sides, one.side) }, one.name), driverNote(one)],
      one.accuracy === null
        ? ["– ", one.hits > 0 && h("small", null, `${one.hits}/?`)]
        : [`${Math.round(100 * one.accuracy)}% `, h("small", null, `${one.hits}/${one.shots}`)],
      one.kills,
      ...("deaths" in one ? [one.deaths] : []),
      h("b", null, one.points),
    ]);
  const heads = ["vehicle", "accuracy", "kills", ...(gameOf({ ruleset }) ? ["deaths"] : []), "scored"].map((head) =>
    t(`report.head.${head}`),
  );
  return panel(
    t("ui.results.gunnery"),
    table(t("ui.results.gunnery"), heads, rows),
    h("small", null, t("ui.results.accuracy_note")),
  );
}

/** @param {Results} results */
function zones({ hits_by_zone: byZone, sides }) {
  const most = Math.max(1, ...Object.values(byZone).flatMap((hits) => Object.values(hits)));
  const bar = (/** @type {number} */ hits, /** @type {number} */ index) =>
    h(
      "span.tally",
      { class: sideClass(sides, sides[index]) },
      h("svg", { "aria-hidden": true }, h("rect", { width: `${(100 * hits) / most}%`, height: "100%", rx: 3 })),
      hits,
    );
  const rows = Object.entries(byZone).map(([zone, hits]) => [
    label("zone", zone),
    ...sides.map((side, index) => bar(hits[side], index)),
  ]);
  const heads = [t("report.head.zone"), ...sides.map((side) => sideName(sides, side))];
  const title = t("report.hits_by_zone");
  return panel(title, rows.length ? table(title, heads, rows) : h("p.empty", null, t("ui.log.empty")));
}

/** @param {Results} results */
function batteries({ vehicles, sides }) {
  const charted = Object.values(vehicles).filter((one) => one.battery_curve.points.length > 1);
  const figures = charted.map(({ name, side, battery_curve: { points, low_mv: low, flat_mv: flat } }) => {
    const [[, first], [seconds, last]] = [points[0], points[points.length - 1]];
    const limits = [low, flat].flatMap((mv) => (mv ? [level("limit", mv, seconds)] : []));
    const chart = lineChart(name, [...limits, { style: "curve", points }], { round: 200, name: volts });
    const caption = h(
      "figcaption.row.spread",
      null,
      h("b", null, name),
      h("small", null, `${volts(first)} → ${volts(last)}`),
    );
    return h("figure", { class: sideClass(sides, side) }, caption, chart);
  });
  return (
    figures.length > 0 &&
    panel(t("report.batteries"), h("small", null, t("report.battery_limits")), h("div.figures", null, figures))
  );
}
