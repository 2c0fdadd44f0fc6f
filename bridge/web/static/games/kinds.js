// The kinds of game that a set-up starts from, and how many sides it has. Changing either keeps the vehicles.

import { choiceField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { BOOK } from "../base/games.js";
import { confirmFirst } from "../base/sheet.js";
import { t } from "../base/words.js";
import { unitsOf } from "../parts/draft.js";
import { renameSides } from "../parts/rebase.js";

/** @import {Model, Option} from "../base/controls.js" */
/** @import {MatchFile} from "../parts/draft.js" */

/** An objective's `point_every_s`, unless it has its own. */
export const USUAL_PERIOD_S = 10;
const HIT_COUNT = "hit-count";
export const BOOK_SIDES = ["allies", "axis"];
const TEAMS = ["red", "blue", "green", "yellow", "purple", "teal", "pink", "grey"];
const FREE_FOR_ALL = "all";
// What every game reads in a match file, and in one of its vehicles.
const SHARED_KEYS = ["name", "objective", "sides", "side_names", "free_for_all", "vehicles", "batteries", "seed"];
const SHARED_VEHICLE_KEYS = ["id", "model", "side", "name", "driver", "board", "code", "battery"];
const PRESET_RULES = ["lives", "points_for_last_side", "points_per_kill", "score_to_win"];

/** @type {Record<string, () => MatchFile>} */
const PRESETS = {
  deathmatch: () => ({ ruleset: HIT_COUNT, time_limit_minutes: 10 }),
  // The bonus is more than all the kills together, so that the survivor wins.
  last_standing: () => ({ ruleset: HIT_COUNT, free_for_all: true, rules: { lives: 1, points_for_last_side: 100 } }),
  hill: () => ({
    ruleset: HIT_COUNT,
    time_limit_minutes: 10,
    rules: { points_per_kill: 0, score_to_win: 30 },
    objectives: [{ id: "hill", name: t("ui.game.the_hill") }],
  }),
  book: () => ({ ruleset: BOOK }),
};

/** @param {MatchFile} file */
export function kindOfGame(file) {
  const chosen = { kind: kindOf(file) };
  /** @type {Option[]} */
  const options = Object.keys(PRESETS).map((kind) => [kind, t(`ui.game.${kind}`), t(`ui.game.${kind}_note`)]);
  const changed = () => {
    const preset = PRESETS[chosen.kind]();
    const run = () => {
      applyPreset(file, preset);
      return true;
    };
    const losses = [
      preset.ruleset !== (file.ruleset ?? BOOK) && hasOwnRules(file) && t("ui.game.loses"),
      presetPart(file) !== presetPart(PRESETS[kindOf(file)]()) && t("ui.game.resets"),
    ].filter(Boolean);
    if (!losses.length) return run();
    const label = t(`ui.game.${chosen.kind}`);
    return confirmFirst(label, losses.join(" "), { label: t("ui.game.change"), run, danger: true });
  };
  return h("section.panel.kinds", null, choiceField(t("ui.game.kind"), chosen, "kind", options, { changed }));
}

/** @param {MatchFile} file @param {string[]} sides */
export function sidesField(file, sides) {
  const chosen = { count: file.free_for_all ? FREE_FOR_ALL : sides.length };
  /** @type {Option[]} */
  const counts = TEAMS.slice(1).map((_, index) => [index + 2, String(index + 2)]);
  const changed = () => (typeof chosen.count === "number" ? makeSides(file, chosen.count) : freeForAll(file));
  return choiceField(t("ui.game.sides"), chosen, "count", [...counts, [FREE_FOR_ALL, t("ui.game.free_for_all")]], {
    changed,
  });
}

/** @param {MatchFile} file */
export function kindOf({ ruleset, objectives, rules }) {
  if (ruleset !== HIT_COUNT) return "book";
  return objectives?.length ? "hill" : rules?.lives ? "last_standing" : "deathmatch";
}

/** All that a preset writes over, as text to compare. @param {MatchFile} file */
function presetPart({ time_limit_minutes: minutes, rules, objectives }) {
  const place = (/** @type {Model} */ one) => [one.name, one.board, one.point_every_s ?? USUAL_PERIOD_S];
  return JSON.stringify([minutes, PRESET_RULES.map((key) => rules?.[key]), (objectives ?? []).map(place)]);
}

/** Whether it has anything that another game would lose. @param {MatchFile} file */
function hasOwnRules(file) {
  const beyond = (/** @type {Model} */ table, /** @type {string[]} */ keys) =>
    Object.entries(table).some(([key, value]) => !keys.includes(key) && value !== undefined && value?.length !== 0);
  return (
    beyond(file, [...SHARED_KEYS, "ruleset", "rules", "objectives", "time_limit_minutes"]) ||
    beyond(file.rules ?? {}, PRESET_RULES) ||
    file.vehicles.some((/** @type {Model} */ spec) => beyond(spec, SHARED_VEHICLE_KEYS))
  );
}

/** @param {MatchFile} file @param {MatchFile} preset */
function applyPreset(file, preset) {
  const wasLastStanding = kindOf(file) === "last_standing";
  if (preset.ruleset !== (file.ruleset ?? BOOK)) changeGame(file, preset.ruleset);
  const own = Object.entries(file.rules ?? {}).filter(([key]) => !PRESET_RULES.includes(key));
  file.rules = { ...Object.fromEntries(own), ...preset.rules };
  file.objectives = preset.objectives;
  file.time_limit_minutes = preset.time_limit_minutes;
  if (preset.free_for_all) freeForAll(file);
  else if (file.free_for_all && wasLastStanding) makeSides(file, 2);
}

/** @param {MatchFile} file @param {string} ruleset */
function changeGame(file, ruleset) {
  const models = Object.entries(file.models ?? {}).filter(([, model]) => model.title);
  const like = ruleset === BOOK ? "sherman-m4a1" : undefined;
  const [before, after] = [usualSides(file), usualSides({ ruleset })];
  const hasUsualSides =
    !file.free_for_all && [BOOK_SIDES, before].map(String).includes(String(file.sides ?? BOOK_SIDES));
  keepOnly(file, SHARED_KEYS);
  for (const spec of file.vehicles) keepOnly(spec, SHARED_VEHICLE_KEYS);
  file.ruleset = ruleset;
  if (models.length) file.models = Object.fromEntries(models.map(([id, { title }]) => [id, { title, like }]));
  if (!hasUsualSides) return;
  renameSides(file, new Map(after.map((side, index) => [(file.sides ?? BOOK_SIDES)[index], side])));
  file.sides = after;
}

/** @param {MatchFile} file */
function usualSides({ ruleset }) {
  return ruleset === HIT_COUNT ? TEAMS.slice(0, 2) : BOOK_SIDES;
}

/** Units whose side has gone are dealt to the smallest. @param {MatchFile} file @param {number} count */
function makeSides(file, count) {
  const before = file.free_for_all ? usualSides(file) : (file.sides ?? BOOK_SIDES);
  /** @type {string[]} */
  const sides = [...new Set([...before, ...TEAMS])].slice(0, count);
  const size = (/** @type {string} */ side) => unitsOf(file).filter((unit) => unit.side === side).length;
  for (const unit of unitsOf(file)) {
    if (!sides.includes(unit.side)) unit.side = sides.reduce((least, one) => (size(one) < size(least) ? one : least));
  }
  const names = Object.entries(file.side_names ?? {}).filter(([side]) => sides.includes(side));
  Object.assign(file, { sides, side_names: Object.fromEntries(names), free_for_all: undefined });
  if (!sides.includes(file.attacker)) file.attacker = undefined;
}

/** @param {MatchFile} file */
function freeForAll(file) {
  for (const spec of file.vehicles) spec.side = spec.id;
  Object.assign(file, { free_for_all: true, sides: undefined, side_names: undefined, attacker: undefined });
}

/** @param {Model} table @param {string[]} keys */
function keepOnly(table, keys) {
  for (const key of Object.keys(table)) if (!keys.includes(key)) delete table[key];
}
