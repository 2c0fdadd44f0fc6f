// The day's and the season's tables, for drivers and for tanks.

import { download, Remote } from "../base/api.js";
import { button, choiceField, numberField, panel, selectField, table } from "../base/controls.js";
import { h } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { live } from "../base/live.js";
import { openSheet } from "../base/sheet.js";
import { attempt } from "../base/toast.js";
import { pastVersion } from "../base/viewed.js";
import { decimal, t, words } from "../base/words.js";
import { lineChart } from "../parts/chart.js";
import { waitingFor } from "../parts/waiting.js";
import { change } from "./club.js";

/** @import {Option} from "../base/controls.js" */
/** @import {Standings} from "api" */
/** @typedef {Standings["drivers"][number] | Standings["vehicles"][number]} Row */

const PODIUM = 3;
const LINES_CHARTED = 6;
const DATE = /^\d{4}-\d\d-\d\d$/;
const [TODAY, THIS_SEASON] = ["day=today", "season=current"];
const MONTHS = 12;
const COLUMNS = /** @type {const} */ (["matches", "wins", "kills", "deaths"]);

/** @type {Remote<Standings>} */
const remote = new Remote();
/** `period` is the query that names it. @type {{period: string, of: "drivers" | "vehicles"}} */
const chosen = { period: TODAY, of: "drivers" };

export function standingsScreen() {
  const version = `${live.state.club} ${live.state.phase} ${pastVersion()}`;
  const standings = remote.read(`/api/standings?${chosen.period}`, { version, keep: true });
  if (!standings) return [h("h1", null, t("ui.screen.standings")), waitingFor(remote)];
  const rows = standings[chosen.of];
  const save = (/** @type {string} */ format) =>
    button(
      t(`ui.standings.${format}`),
      () => attempt(() => download(`/api/standings/export?${chosen.period}&format=${format}`)),
      {
        icon: format === "html" ? "print" : "download",
      },
    );
  return h(
    "div.stack.standings",
    null,
    h(
      "header",
      null,
      h("h1", null, t("ui.screen.standings")),
      h("small", null, t("club.standings.counted", { n: standings.matches })),
    ),
    choices(standings),
    rows.length
      ? h(
          "div.columns",
          null,
          h(
            "section.panel",
            null,
            podium(rows),
            ranking(rows),
            h("small", null, t("club.standings.scoring", standings.scoring), " ", t("club.standings.tie_breaks")),
          ),
          chart(standings.steps, rows.slice(0, LINES_CHARTED)),
        )
      : h("section.panel.empty.welcome", null, icon("trophy"), h("p", null, t("ui.standings.none"))),
    h(
      "div.row.fill",
      null,
      rows.length > 0 && ["html", "csv"].map(save),
      live.state.referee && button(t("ui.standings.scoring"), () => openScoring(standings.scoring), { icon: "edit" }),
    ),
  );
}

/** @param {Standings} standings */
function choices({ days, seasons }) {
  /** @type {Option[]} */
  const periods = [
    [TODAY, t("ui.standings.today")],
    [THIS_SEASON, t("ui.standings.this_season")],
    ["", t("ui.standings.all_time")],
    ...seasons.map((year) => /** @type {Option} */ ([`season=${year}`, t("ui.standings.season", { year })])),
    ...days.map((day) => /** @type {Option} */ ([`day=${day}`, dateText(day)])),
  ];
  /** @type {Option[]} */
  const tables = ["drivers", "vehicles"].map((name) => [name, t(`club.standings.${name}`)]);
  return h(
    "div.choices",
    null,
    selectField(t("ui.standings.period"), chosen, "period", periods),
    choiceField(t("club.head.table"), chosen, "of", tables),
  );
}

/** @param {string} day */
function dateText(day) {
  return new Date(`${day}T12:00`).toLocaleDateString(words.language, { dateStyle: "medium" });
}

/** @param {Row} row */
function nameOf(row) {
  return "name" in row ? row.name : row.driver;
}

/** @param {Row[]} rows */
function podium(rows) {
  const step = (/** @type {Row} */ row) =>
    h(
      "li",
      { class: `place-${row.place}` },
      h("b", null, nameOf(row)),
      h("small", null, t("ui.points", { n: row.points })),
      h("span", null, row.place),
    );
  return rows.length >= PODIUM && h("ol.podium", { "aria-hidden": true }, rows.slice(0, PODIUM).map(step));
}

/** @param {Row[]} rows */
function ranking(rows) {
  const cells = rows.map((row) => [
    [
      h("span.rank", null, row.place),
      " ",
      h("span", null, nameOf(row), "name" in row && h("small", null, " ", row.driver)),
    ],
    h("b", null, decimal(row.points)),
    ...COLUMNS.map((column) => row[column]),
    row.accuracy === null ? "–" : `${Math.round(100 * row.accuracy)}%`,
  ]);
  const head = (/** @type {string} */ key) => [
    h("span.long", null, t(`club.head.${key}`)),
    h("abbr", { title: t(`club.head.${key}`), "aria-hidden": true }, t(`ui.standings.short.${key}`)),
  ];
  const title = t(`club.standings.${chosen.of}`);
  const keys = ["points", ...COLUMNS, "accuracy"];
  const key = keys.map((one) => `${t(`ui.standings.short.${one}`)}: ${t(`club.head.${one}`)}`).join(" · ");
  return [table(title, [title, ...keys.map(head)], cells), h("small.key", { "aria-hidden": true }, key)];
}

/** @param {string[]} steps @param {Row[]} rows */
function chart(steps, rows) {
  const series = rows.map((row, index) => ({
    style: `side-${index} solid`,
    points: [0, ...row.progress].map((points, step) => [step, points]),
  }));
  const stepName = (/** @type {number} */ step) => {
    if (!step || !Number.isInteger(step)) return "";
    return DATE.test(steps[step - 1]) ? dateText(steps[step - 1]) : steps[step - 1];
  };
  const legend = rows.map((row, index) => h("li", null, h("span.side", { class: `side-${index}` }, nameOf(row))));
  const title = t("club.standings.chart");
  return panel(
    title,
    lineChart(title, series.reverse(), { round: 2, name: decimal, across: stepName }),
    h("ul.row", null, legend),
  );
}

/** @param {Standings["scoring"]} given */
function openScoring(given) {
  const scoring = { ...given };
  /** @type {Option[]} */
  const months = Array.from({ length: MONTHS }, (_, month) => [
    month + 1,
    new Date(2000, month).toLocaleDateString(words.language, { month: "long" }),
  ]);
  const body = () => [
    ["win", "draw", "kill"].map((key) =>
      numberField(t(`ui.standings.for_${key}`), scoring, key, { min: 0, required: true }),
    ),
    selectField(t("ui.standings.season_starts"), scoring, "season_starts", months),
    h("small", null, t("ui.standings.scoring_hint")),
  ];
  const submit = { label: t("ui.save"), run: () => change("club/scoring", scoring) };
  openSheet({ title: t("ui.standings.scoring"), body, submit, short: true, lasting: true });
}
