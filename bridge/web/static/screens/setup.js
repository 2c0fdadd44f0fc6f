// Preparing a match: its name, its sides and their vehicles, and its house rules.

import { download, json, withQuery } from "../base/api.js";
import {
  button,
  fileButton,
  linkButton,
  note,
  numberField,
  panel,
  selectField,
  switchField,
  textField,
} from "../base/controls.js";
import { h } from "../base/dom.js";
import { hooks } from "../base/hooks.js";
import { icon } from "../base/icons.js";
import { live } from "../base/live.js";
import { confirmFirst, openSheet } from "../base/sheet.js";
import { attempt } from "../base/toast.js";
import { label, t, words } from "../base/words.js";
import { modelNote } from "../parts/card.js";
import { discardDraft, named, readDraft, renameSides, replaceDraft, sidesOf } from "../parts/draft.js";
import { drawing, lookOf } from "../parts/drawing.js";
import { CALIBRES } from "../parts/question.js";
import { sideClass, sideName } from "../parts/sides.js";
import {
  ID_PATTERN,
  modelSummary,
  openAddToDraft,
  openDraftVehicle,
  openOwnModel,
  specName,
} from "../sheets/roster.js";

/** @import {Option} from "../base/controls.js" */
/** @import {MatchFile} from "../parts/draft.js" */
/** @import {Spec} from "../sheets/roster.js" */

let opening = false;

export function setupScreen() {
  const title = h("h1", null, t("ui.setup.title"));
  const draft = readDraft();
  if (!draft) return [title, h("p.empty", null, t("ui.loading"))];
  const { file, book, edited, problem } = draft;
  const sides = sidesOf(file, book);
  const save = () => attempt(() => download("/api/setup/to-toml", { body: named(file) }));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return proceed(file, edited);
  };
  return h(
    "form.stack",
    { onsubmit, onkeydown: keepEditing },
    h(
      "header.row.spread",
      null,
      title,
      h(
        "div.row.fill",
        null,
        linkButton(t("ui.setup.from_earlier"), "#/matches", { icon: "folder" }),
        fileButton(t("ui.setup.open_file"), ".toml,.txt", openFile),
      ),
    ),
    panel(t("ui.setup.match"), matchFields(file)),
    h("div.columns", null, ...sides.map((side) => sidePanel(file, book, sides, side))),
    h(
      "div.row.fill",
      null,
      button(t("ui.setup.rename_sides"), () => openSides(file, sides), { icon: "edit" }),
      button(t("ui.setup.own_model"), () => openOwnModel(file, book), { icon: "plus" }),
    ),
    h("details.panel.folded", null, h("summary", null, t("ui.setup.rules")), houseRules(file, book)),
    hooks.setupSections.map((section) => section(file, book)),
    h(
      "div.row.fill",
      null,
      button(t("ui.setup.save_file"), save, { icon: "download" }),
      linkButton(t("ui.screen.records"), "#/records", { icon: "print" }),
      button(t("ui.setup.discard"), confirmDiscard, { icon: "undo", disabled: !edited }),
    ),
    h(
      "div.sticky-foot",
      null,
      problem && note("bad", problem),
      button(t("ui.setup.proceed"), null, { kind: "primary", icon: "forward", type: "submit", disabled: opening }),
    ),
  );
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

/** @param {MatchFile} file @param {MatchFile} book @param {string[]} sides @param {string} side */
function sidePanel(file, book, sides, side) {
  /** @type {Spec[]} */
  const specs = file.vehicles.filter((/** @type {Spec} */ spec) => spec.side === side);
  const values = [
    ...specs.map((spec) => book.models[spec.model]?.value ?? 0),
    ...hooks.setupPoints.map((more) => more(file, book, side)),
  ];
  const rows = specs.map((spec) => {
    const model = book.models[spec.model];
    const about = model && [modelNote(specName(spec), model.title), modelSummary(model)].filter(Boolean).join(" · ");
    return h(
      "button.roster-row",
      { key: spec.id, type: "button", onclick: () => openDraftVehicle(file, book, sides, spec) },
      model && drawing(lookOf(spec.model, model)),
      h("span", null, h("b", null, specName(spec)), " ", h("small", null, about)),
      icon("edit"),
    );
  });
  const total = t("ui.points", { n: values.reduce((sum, value) => sum + value, 0) });
  return h(
    "section.panel",
    { class: sideClass(sides, side) },
    h("header.row.spread", null, h("h2", null, sideName(sides, side)), h("b", null, total)),
    rows.length > 0 && h("div", null, rows),
    button(t("ui.setup.add"), () => openAddToDraft(file, book, sides, side), { icon: "plus" }),
  );
}

/** Each shows the book's value until the file has its own. @param {MatchFile} file @param {MatchFile} book */
function houseRules(file, book) {
  const rules = { ...book.rules, ...file.rules };
  const options = (/** @type {string} */ key) => ({
    changed: () => (file.rules = { ...file.rules, [key]: rules[key] }),
  });
  /** @param {string} key @param {number} min @param {number} max @param {"any"} [step] */
  const number = (key, min, max, step) =>
    numberField(t(`ui.rule.${key}`), rules, key, { min, max, step, placeholder: book.rules[key], ...options(key) });
  /** @param {string} key @param {Option[]} choices */
  const choice = (key, choices) => selectField(t(`ui.rule.${key}`), rules, key, choices, options(key));
  const flag = (/** @type {string} */ key) => switchField(t(`ui.rule.${key}`), rules, key, options(key));
  return h(
    "div.form-grid",
    null,
    number("repair_minutes", 0, 1440, "any"),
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
        pattern: ID_PATTERN,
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
  const ready = () => chosen()[0] !== chosen()[1];
  openSheet({ title: t("ui.setup.rename_sides"), body, short: true, submit: { label: t("ui.save"), run, ready } });
}

/** @param {File} chosen */
function openFile(chosen) {
  return attempt(async () =>
    replaceDraft(await json(withQuery("/api/setup/from-toml", { name: chosen.name }), { body: chosen })),
  );
}

function confirmDiscard() {
  const run = () => {
    discardDraft();
    return true;
  };
  confirmFirst(t("ui.setup.discard"), t("ui.setup.discard_warning"), {
    label: t("ui.setup.discard"),
    run,
    danger: true,
  });
}

/** @param {MatchFile} file @param {boolean} edited */
function proceed(file, edited) {
  const { phase, match, name } = live.state;
  const run = async () => {
    if (opening) return false;
    opening = true;
    const opened = await attempt(() => json(withQuery("/api/matches", { replaces: match }), { body: named(file) }));
    opening = false;
    if (opened) location.hash = "#/checkin";
    return opened;
  };
  if (phase === "setup" && !edited) return location.assign("#/checkin");
  if (phase === "setup" || phase === "ended") return run();
  return confirmFirst(t("ui.setup.proceed"), t("ui.setup.abandon", { name }), {
    label: t("ui.setup.abandon_now"),
    run,
    danger: true,
  });
}
