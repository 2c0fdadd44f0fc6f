// A line chart that stretches to its box. Its labels are ordinary text, so they keep their size.

import { h } from "../base/dom.js";
import { clockText } from "../base/words.js";

/** @typedef {{style: string, points: number[][]}} Series Each point is seconds, and a value. */

/**
 * @param {string} title @param {Series[]} series
 * @param {{round: number, name: (value: number) => string, cursor?: number, across?: (at: number) => string}} scale
 *   Its ends are multiples of `round`. `across` names a place along it, if that is no time.
 */
export function lineChart(title, series, { round, name, cursor, across = clockText }) {
  const all = series.flatMap((one) => one.points);
  const values = all.map(([, value]) => value);
  const seconds = Math.max(1, ...all.map(([at]) => at));
  const least = Math.floor(Math.min(...values) / round) * round;
  const most = Math.max(least + round, Math.ceil(Math.max(...values) / round) * round);
  const levels = [most, (least + most) / 2, least];
  /** @param {Series} one */
  const line = ({ style, points }) => {
    const placed = points.map(([at, value]) => [(1000 * at) / seconds, (1000 * (most - value)) / (most - least)]);
    return h("polyline", { class: style, points: placed.map((point) => point.map(Math.round)).join(" ") });
  };
  const grid = levels.map((value) => line(level("grid", value, seconds)));
  const marker =
    cursor !== undefined &&
    line({
      style: "cursor",
      points: [
        [cursor, least],
        [cursor, most],
      ],
    });
  return h(
    "div.chart",
    { role: "img", "aria-label": title },
    h("div.levels", null, ...levels.map((value) => h("span", null, name(value)))),
    h("svg", { viewBox: "0 0 1000 1000", preserveAspectRatio: "none" }, grid, series.map(line), marker),
    h("div.times", null, ...[0, seconds / 2, seconds].map((at) => h("span", null, across(at)))),
  );
}

/** A line across the chart. @param {string} style @param {number} value @param {number} seconds @returns {Series} */
export function level(style, value, seconds) {
  return {
    style,
    points: [
      [0, value],
      [seconds, value],
    ],
  };
}
