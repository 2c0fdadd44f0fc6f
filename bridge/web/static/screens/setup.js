// Preparing a match: its name, its sides and their vehicles, and its house rules.

import { download, mistakeText, upload } from "../base/api.js";
import {
  button,
  fileButton,
  linkButton,
  mistakeLine,
  note,
  numberField,
  panel,
  selectField,
  switchField,
  textField,
} from "../base/controls.js";
import { h } from "../base/dom.js";
import { gameOf } from "../base/games.js";
import { hooks } from "../base/hooks.js";
import { icon } from "../base/icons.js";
import { live } from "../base/live.js";
import { mistakeAt, mistakesWithin, withMistakes } from "../base/mistakes.js";
import { confirmFirst, openSheet } from "../base/sheet.js";
import { attempt } from "../base/toast.js";
import { label, t, word, words } from "../base/words.js";
import { kindOfGame, sidesField } from "../games/kinds.js";
import { modelNote } from "../parts/card.js";
import { confirmDiscard, isDraftEdited, named, openDraft, readDraft, replaceDraft, sidesOf } from "../parts/draft.js";
import { drawing, lookOf } from "../parts/drawing.js";
import { unitName } from "../parts/names.js";
import { CALIBRES } from "../parts/question.js";
import { renameSides } from "../parts/rebase.js";
import { sideClass, sideName } from "../parts/sides.js";
import { modelSummary, openOwnModel } from "../sheets/models.js";
import { openAddToDraft, openDraftVehicle } from "../sheets/roster.js";

/** @import {Option} from "../base/controls.js" */
/** @import {Mistake} from "../base/mistakes.js" */
/** @import {MatchFile} from "../parts/draft.js" */
/** @import {Spec} from "../sheets/roster.js" */

// A side's name is also its id, which ends up in MQTT topics.
const SIDE_PATTERN = "[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}\\u200c\\u200d\\u00b7\\u30fb\\u0f0b\\u05f3\\u05f4_ .'\\-]*";

let opening = false;

export function setupScreen() {
  const draft = readDraft();
  if (!draft) return [h("h1", null, t("ui.setup.title")), h("p.empty", null, t("ui.loading"))];
  return withMistakes(draft.file, draft.mistakes, () => form(draft.file, draft.book, draft.mistakes));
}

/** @param {MatchFile} file @param {MatchFile} book @param {Mistake[]} mistakes */
function form(file, book, mistakes) {
  const sides = sidesOf(file, book);
  const save = () => attempt(() => download("/api/setup/to-toml", { body: named(file) }));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return proceed();
  };
  return h(
    "form.stack",
    { onsubmit, onkeydown: keepEditing },
    h(
      "header.row.spread",
      null,
      h("h1", null, t("ui.setup.title")),
      h(
        "div.row.fill",
        null,
        linkButton(t("ui.garage.from"), "#/day", { icon: "tank" }),
        linkButton(t("ui.setup.from_earlier"), "#/matches", { icon: "folder" }),
        fileButton(t("ui.setup.open_file"), ".toml,.txt", openFile),
      ),
    ),
    kindOfGame(file),
    panel(t("ui.setup.match"), matchFields(file), sidesField(file, sides)),
    file.free_for_all
      ? sidePanel(file, book, sides)
      : h("div.columns", null, ...sides.map((side) => sidePanel(file, book, sides, side))),
    ownModels(file, book),
    h(
      "div.row.fill",
      null,
      !file.free_for_all && button(t("ui.setup.rename_sides"), () => openSides(file, sides), { icon: "edit" }),
      button(t("ui.setup.own_model"), () => openOwnModel(file, book), { icon: "plus" }),
    ),
    h("details.panel.folded", null, h("summary", null, t("ui.setup.rules")), houseRules(file, book)),
    hooks.setupSections.map((section) => section(file, book)),
    h(
      "div.row.fill",
      null,
      button(t("ui.setup.save_file"), save, { icon: "download" }),
      linkButton(t("ui.screen.records"), "#/records", { icon: "print" }),
      button(t("ui.setup.discard"), confirmDiscard, { icon: "undo", disabled: !isDraftEdited() }),
    ),
    h(
      "div.sticky-foot",
      null,
      mistakes.length > 0 && note("bad", mistakes.map((one) => located(file, one)).join("\n")),
      button(t("ui.setup.proceed"), null, {
        kind: "primary",
        icon: "forward",
        type: "submit",
        disabled: opening || mistakes.length > 0,
      }),
    ),
  );
}

/** "Able · Role: ...", since its field may be folded away. @param {MatchFile} file @param {Mistake} mistake */
function located(file, mistake) {
  const [table, key] = mistake.path;
  const part = file[table]?.[key];
  const where =
    table === "rules" ? word("ui.rule", key) : table === "models" ? part?.title : part?.id && unitName(part);
  return [where, mistakeText(mistake)].filter(Boolean).join(" · ");
}

/** A phone's Go key, after the name, must not open a match that has no vehicles yet. @param {KeyboardEvent} event */
function keepEditing(event) {
  const isField = event.target instanceof HTMLInputElement && event.target.type !== "file";
  if (event.key === "Enter" && isField) event.preventDefault();
}

/** @param {MatchFile} file */
function matchFields(file) {
  return h(
    "div.form-grid",
    null,
    textField(t("ui.setup.name"), file, "name", { placeholder: named({}).name }),
    textField(t("ui.setup.objective"), file, "objective", { placeholder: t("ui.setup.objective_example") }),
    numberField(t("ui.setup.time_limit"), file, "time_limit_minutes", {
      min: 0.1,
      max: 10_080,
      step: "any",
      placeholder: t("ui.setup.no_limit"),
    }),
  );
}

/** @param {MatchFile} file @param {MatchFile} book @param {string[]} sides @param {string} [side] None in a free-for-all. */
function sidePanel(file, book, sides, side) {
  /** @type {Spec[]} */
  const specs = file.vehicles.filter((/** @type {Spec} */ spec) => !side || spec.side === side);
  const values = [
    ...specs.map((spec) => book.models[spec.model]?.value ?? 0),
    ...hooks.setupPoints.map((more) => (side ? more(file, book, side) : 0)),
  ];
  const rows = specs.map((spec) => {
    const model = book.models[spec.model];
    const about =
      model &&
      [
        spec.driver,
        modelNote(unitName(spec), model.title),
        modelSummary({ ...model, class: spec.class ?? model.class }, book),
      ]
        .filter(Boolean)
        .join(" · ");
    const edit = () => openDraftVehicle(file, book, sides, spec);
    return rosterRow(spec.id, spec, unitName(spec), about, model && lookOf(spec.model, model), edit);
  });
  const total = gameOf(book)
    ? t("ui.game.tanks", { n: specs.length })
    : t("ui.points", { n: values.reduce((sum, value) => sum + value, 0) });
  return h(
    "section.panel",
    { class: side ? sideClass(sides, side) : "side-0" },
    h(
      "header.row.spread",
      null,
      h("h2", null, side ? sideName(sides, side) : t("ui.game.free_for_all")),
      h("b", null, total),
    ),
    rows.length > 0 && h("div", null, rows),
    button(t("ui.setup.add"), () => openAddToDraft(file, book, sides, side), { icon: "plus" }),
  );
}

/** @param {MatchFile} file @param {MatchFile} book */
function ownModels(file, book) {
  const rows = Object.entries(file.models ?? {}).map(([id, own]) => {
    const model = book.models[id];
    const edit = () => openOwnModel(file, book, id);
    return rosterRow(
      id,
      own,
      own.title ?? model?.title ?? id,
      model && modelSummary(model, book),
      model && lookOf(id, model),
      edit,
    );
  });
  return rows.length > 0 && panel(t("ui.setup.own_model"), h("div", null, rows));
}

/**
 * @param {string} key @param {object} part Of the file. @param {string} name @param {string | undefined} about
 * @param {import("../parts/shapes.js").Look | undefined} look @param {() => unknown} onclick
 */
function rosterRow(key, part, name, about, look, onclick) {
  const mistakes = mistakesWithin(part).map((one) => mistakeLine(mistakeText(one)));
  return h(
    "button.roster-row",
    { key, type: "button", onclick },
    look && drawing(look),
    h("span", null, h("b", null, name), " ", h("small", null, about), mistakes),
    icon("edit"),
  );
}

const SHOW_SILENCE_S = 3;

/** Each shows the book's value until the file has its own. @param {MatchFile} file @param {MatchFile} book */
function houseRules(file, book) {
  const rules = { ...book.rules, ...file.rules };
  const options = (/** @type {string} */ key) => ({
    changed: () => (file.rules = { ...file.rules, [key]: rules[key] }),
  });
  /** @param {string} key @param {number} min @param {number} max @param {"any"} [step] */
  const number = (key, min, max, step) =>
    numberField(t(`ui.rule.${key}`), rules, key, {
      min,
      max,
      step,
      placeholder: book.rules[key],
      mistake: mistakeAt(file.rules, key),
      ...options(key),
    });
  /** @param {string} key @param {Option[]} choices */
  const choice = (key, choices) => selectField(t(`ui.rule.${key}`), rules, key, choices, options(key));
  const flag = (/** @type {string} */ key) => switchField(t(`ui.rule.${key}`), rules, key, options(key));
  const everyGames = [
    number("score_to_win", 1, 1_000_000),
    number("points_for_last_side", 0, 100_000),
    flag("end_at_time"),
    flag("end_when_one_left"),
    flag("friendly_fire"),
    choice("stop_on_silence_s", [
      [0, t("ui.rule.silence_never")],
      ...[...new Set([SHOW_SILENCE_S, rules.stop_on_silence_s || SHOW_SILENCE_S])].map(
        (seconds) => /** @type {Option} */ ([seconds, t("ui.rule.silence_stops", { seconds })]),
      ),
    ]),
  ];
  const game = gameOf(book);
  if (game) return h("div.form-grid", null, everyGames, game.rules({ number, flag }, file, book));
  return h(
    "div.form-grid",
    null,
    everyGames,
    number("repair_minutes", 0, 1440, "any"),
    number("repair_up_to_percent", 0, 100),
    number("reload_s", 0, 3600, "any"),
    number("max_attackers", 1, 100),
    choice(
      "moving_die",
      ["auto", "ask", "off"].map((who) => [who, t(`ui.rule.die_${who}`)]),
    ),
    number("moving_hits_from", 1, 6),
    number("crawl_percent", 1, 100),
    choice("default_calibre", [
      [undefined, t("ui.rule.ask_me")],
      ...CALIBRES.map((one) => /** @type {Option} */ ([one, label("calibre", one)])),
    ]),
    choice("spread", [
      ["die", t("ui.rule.spread_die")],
      ["least", t("ui.rule.spread_least")],
      ["ask", t("ui.rule.ask_me")],
    ]),
    number("sun_after_s", 0, 3600, "any"),
    number("late_shot_s", 0, 3600, "any"),
    number("named_dot_s", 0, 3600, "any"),
    number("battery_dwell_s", 0, 3600, "any"),
    flag("repair_clears_damage"),
    flag("cap_points"),
  );
}

/** @param {MatchFile} file @param {string[]} sides */
function openSides(file, sides) {
  const names = sides.map((side) => label("side", side));
  const chosen = () =>
    sides.map((side, index) =>
      names[index] === label("side", side) ? side : (names[index] ?? "").trim().toLowerCase(),
    );
  const body = () =>
    sides.map((_, index) =>
      textField(t(`ui.setup.side_${index}`), names, String(index), {
        required: true,
        maxlength: 40,
        pattern: SIDE_PATTERN,
      }),
    );
  const run = () => {
    renameSides(file, new Map(sides.map((side, index) => [side, chosen()[index]])));
    file.sides = chosen();
    // A side that has a word in each language keeps to that.
    const written = chosen().map((side, index) => [side, names[index].trim()]);
    file.side_names = Object.fromEntries(
      written.filter(([side, name]) => name !== side && !words.texts[`side.${side}`]),
    );
    return true;
  };
  const ready = () => new Set(chosen()).size === sides.length;
  openSheet({
    title: t("ui.setup.rename_sides"),
    body,
    short: true,
    lasting: true,
    submit: { label: t("ui.save"), run, ready },
  });
}

/** @param {File} chosen */
function openFile(chosen) {
  return replaceDraft(() => upload("/api/setup/from-toml", chosen));
}

function proceed() {
  const { phase, name } = live.state;
  const run = async () => {
    if (opening) return false;
    opening = true;
    const opened = await attempt(() => openDraft().then(() => true));
    opening = false;
    if (opened) location.hash = "#/checkin";
    return opened;
  };
  if (phase === "setup" && !isDraftEdited()) return location.assign("#/checkin");
  if (phase === "setup" || phase === "ended") return run();
  return confirmFirst(t("ui.setup.proceed"), t("ui.setup.abandon", { name }), {
    label: t("ui.setup.abandon_now"),
    run,
    danger: true,
  });
}
