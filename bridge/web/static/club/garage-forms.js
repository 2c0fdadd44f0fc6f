// Adding and changing the garage's tanks and drivers.

import { ApiError, Remote } from "../base/api.js";
import { button, choiceField, note, selectField, textField, tile } from "../base/controls.js";
import { h } from "../base/dom.js";
import { live } from "../base/live.js";
import { mistakesWithin, withMistakes } from "../base/mistakes.js";
import { confirmFirst, openSheet } from "../base/sheet.js";
import { label, t, word } from "../base/words.js";
import { freeCode, freeName } from "../parts/names.js";
import { codeField, currentBook, packField } from "../sheets/electronics.js";
import { ModelSearch, modelOptions, modelTiles } from "../sheets/models.js";
import { change, post, readClub } from "./club.js";

/** @import {Model, Option} from "../base/controls.js" */
/** @import {Child} from "../base/dom.js" */
/** @import {Mistake} from "../base/mistakes.js" */
/** @import {MatchFile} from "../parts/draft.js" */
/** @import {Club} from "./club.js" */
/** @typedef {Club["drivers"][number]} Driver */

const NAME_CHARS = 60;

/** @type {Remote<MatchFile>} */
const book = new Remote();

/** Hit-count's, which gives each model a class, with the models that only the match in play has. Call it from a view. */
export function garageBook() {
  const [usual, own] = [book.read("/api/setup/check", { body: { ruleset: "hit-count" } }), currentBook()];
  const others = Object.entries(own?.models ?? {}).map(([id, model]) => [id, { class: "light", ...model }]);
  return usual && /** @type {MatchFile} */ ({ ...usual, models: { ...Object.fromEntries(others), ...usual.models } });
}

/** @param {string} [driver] A name. */
export function openNewTank(driver) {
  const search = new ModelSearch();
  const pick = (/** @type {string} */ model) => {
    const others = readClub()?.vehicles ?? [];
    const title = word("ui.model", garageBook()?.models[model].title);
    const name = freeName(
      title,
      others.map((one) => one.name),
    );
    openTank({ model, name, driver, code: freeCode(others.map((one) => one.code)) });
  };
  const body = () => {
    const found = garageBook();
    return found ? modelTiles(found, "side-0", pick, search) : h("p.empty", null, t("ui.loading"));
  };
  openSheet({ title: t("ui.garage.add_tank"), body, lasting: true });
}

/** @param {Model} given */
export function openTank({ id, name, model, title, driver, class: weight, board, code, battery }) {
  const tank = { id, name, model, driver, class: weight, board, code, battery };
  for (const [key, value] of Object.entries(tank)) Object.assign(tank, { [key]: value ?? undefined });
  const remove = () =>
    confirmFirst(t("ui.remove"), t("ui.garage.remove_warning", { name }), {
      label: t("ui.remove"),
      run: () => change(`garage/vehicles/${encodeURIComponent(id)}/remove`),
      danger: true,
    });
  const fields = () => {
    const found = garageBook();
    if (!found) return h("p.empty", null, t("ui.loading"));
    /** @type {Option[]} */
    const classes = Object.keys(found.rules.classes).map((one) => [one, label("ui.class", one)]);
    return [
      textField(label("field", "driver"), tank, "driver", {
        maxlength: NAME_CHARS,
        list: "drivers",
        hint: t("ui.garage.driver_hint"),
      }),
      suggestions("drivers", readClub()?.drivers.map((one) => one.name) ?? []),
      textField(t("ui.garage.tank_name"), tank, "name", { maxlength: NAME_CHARS, required: true }),
      selectField(
        t("report.head.model"),
        tank,
        "model",
        modelOptions({ models: { [model]: { title }, ...found.models } }),
      ),
      choiceField(label("field", "class"), tank, "class", [[undefined, t("ui.garage.usual_class")], ...classes]),
      h("h3", null, t("ui.setup.if_electronics")),
      textField(t("ui.electronics.board"), tank, "board", { list: "boards", hint: t("ui.setup.board_hint") }),
      suggestions("boards", Object.keys(live.state.boards)),
      codeField(tank),
      packField(tank, found),
      id && button(t("ui.remove"), remove, { icon: "trash" }),
    ];
  };
  openForm(name, "garage/vehicles", tank, fields);
}

export function openNewDriver() {
  const driver = {};
  openForm(t("ui.garage.add_driver"), "garage/drivers", driver, () => nameField(driver), true);
}

/** @param {Driver} driver */
export function openDriver(driver) {
  const [renamed, path] = [{ name: driver.name }, `garage/drivers/${encodeURIComponent(driver.id)}`];
  const erase = () =>
    confirmFirst(t("ui.garage.erase"), t("ui.garage.erase_warning", driver), {
      label: t("ui.garage.erase"),
      run: () => change(`${path}/erase`),
      danger: true,
    });
  const fields = () => [
    nameField(renamed),
    h("small", null, t("ui.garage.rename_hint")),
    h(
      "div.tiles",
      null,
      tile(t("ui.garage.merge"), () => openMerge(driver, path), { icon: "merge", note: t("ui.garage.merge_note") }),
      tile(t("ui.garage.erase"), erase, { icon: "trash", note: t("ui.garage.erase_note") }),
    ),
  ];
  openForm(driver.name, `${path}/rename`, renamed, fields, true);
}

/** @param {Driver} driver @param {string} path */
function openMerge(driver, path) {
  const chosen = { into: undefined };
  const body = () => {
    /** @type {Option[]} */
    const others = (readClub()?.drivers ?? []).filter(({ id }) => id !== driver.id).map(({ id, name }) => [id, name]);
    return [
      selectField(t("ui.garage.merge_into", driver), chosen, "into", [[undefined, ""], ...others]),
      h("p", null, t("ui.garage.merge_warning", driver)),
    ];
  };
  const run = () => change(`${path}/merge`, chosen);
  const submit = { label: t("ui.garage.merge"), run, ready: () => Boolean(chosen.into), danger: true };
  openSheet({ title: t("ui.garage.merge"), body, submit, short: true, lasting: true });
}

/** @param {Model} driver */
function nameField(driver) {
  return textField(t("ui.setup.name"), driver, "name", { maxlength: NAME_CHARS, required: true });
}

/** @param {string} id @param {string[]} values */
function suggestions(id, values) {
  return h("datalist", { id }, ...values.map((value) => h("option", { value })));
}

/**
 * A sheet that saves `data`, and tells each mistake that the daemon finds beside its field.
 * @param {string} title @param {string} path @param {Model} data @param {() => Child} fields
 */
function openForm(title, path, data, fields, short = false) {
  /** @type {Mistake[]} */
  let mistakes = [];
  const body = () =>
    withMistakes(data, mistakes, () => [
      fields(),
      mistakesWithin(data).map((one) => !one.shown && note("bad", one.text)),
    ]);
  const run = () =>
    post(path, data).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      mistakes = error.mistakes.length ? error.mistakes : [{ path: [], text: error.message }];
    });
  // It may be out of sight, above or below.
  const summary = () => mistakes.length > 0 && t("ui.garage.not_saved");
  openSheet({ title, body, short, lasting: true, submit: { label: t("ui.save"), run, summary } });
}
