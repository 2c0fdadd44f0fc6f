// The book's models, and the club's own.

import { Remote, withQuery } from "../base/api.js";
import { button, numberField, selectField, textField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { gameOf } from "../base/games.js";
import { closeSheets, confirmFirst, openSheet } from "../base/sheet.js";
import { label, t, word } from "../base/words.js";
import { printedBook } from "../parts/draft.js";
import { drawing, lookOf } from "../parts/drawing.js";
import { freeId, unitName } from "../parts/names.js";
import { CALIBRES } from "../parts/question.js";
import { Trial } from "../parts/trial.js";

/** @import {Model, Option} from "../base/controls.js" */
/** @import {MatchFile} from "../parts/draft.js" */

const MAX_POINTS = 100_000;
const TYPING_MS = 100;

/** "180 points, large calibre". @param {Model} model @param {MatchFile} book */
export function modelSummary(model, book) {
  const game = gameOf(book);
  if (game) return game.modelSummary(model, book);
  return [t("ui.points", { n: model.value }), model.gun !== "none" && word("calibre", model.gun)]
    .filter(Boolean)
    .join(", ");
}

/** Each model's id and title, in the order of their titles. @param {MatchFile} book */
export function modelOptions(book) {
  /** @type {[string, string][]} */
  const options = Object.entries(book.models).map(([id, { title }]) => [id, word("ui.model", title)]);
  return options.sort(([, one], [, other]) => one.localeCompare(other));
}

/** For one sheet: the field in which to type a model's name, and what that finds. */
export class ModelSearch {
  text = "";
  /** @type {Remote<{models: string[]}>} */
  #remote = new Remote();

  field() {
    return textField(t("ui.game.find_model"), this, "text", {
      type: "search",
      maxlength: 60,
      placeholder: "King Tiger",
    });
  }

  /** The best first, or null while nothing is typed. @param {[string, string][]} options */
  among(options) {
    const name = this.text?.trim().toLowerCase();
    if (!name) return null;
    const known = this.#remote.read(withQuery("/api/models", { name }), { keep: true, refreshMs: TYPING_MS });
    const named = (known?.models ?? []).flatMap((model) => options.filter(([id]) => id === model));
    return [...new Set([...named, ...options.filter(([, title]) => title.toLowerCase().includes(name))])];
  }
}

/** @param {MatchFile} book @param {string} side A class. @param {(model: string) => unknown} pick @param {ModelSearch} search */
export function modelTiles(book, side, pick, search) {
  const modelTile = (/** @type {[string, string]} */ [id, title]) =>
    h(
      "button.tile",
      { type: "button", onclick: () => pick(id) },
      drawing(lookOf(id, book.models[id])),
      h("span", null, h("b", null, title), " ", h("small", null, modelSummary(book.models[id], book))),
    );
  const all = modelOptions(book);
  const tiles = (/** @type {typeof all} */ models) => h("div.tiles", { class: side }, models.map(modelTile));
  const found = search.among(all);
  if (found) return [search.field(), found.length ? tiles(found) : h("p.empty", null, t("ui.game.no_model"))];
  const groups = [true, false].map((tanks) => {
    const models = all.filter(([id]) => ((book.models[id].kind ?? "tank") === "tank") === tanks);
    return models.length > 0 && [h("h3", null, t(tanks ? "ui.setup.tanks" : "ui.setup.other_vehicles")), tiles(models)];
  });
  return [search.field(), groups];
}

/** Edits the club's own model `id`, or adds one. @param {MatchFile} file @param {MatchFile} book @param {string} [id] */
export function openOwnModel(file, book, id) {
  /** @type {Model} */
  const model = id ? structuredClone(file.models[id]) : gameOf(book) ? {} : { like: "sherman-m4a1" };
  const trial = new Trial();
  const key = () => id ?? freeId(model.title ?? "", Object.keys(book.models));
  const withIt = () => ({ ...file.models, [key()]: model });
  const fields = () => {
    const like = book.models[model.like ?? id] ?? {};
    const name = textField(t("ui.setup.vehicle_name"), model, "title", {
      required: !id,
      maxlength: 60,
      placeholder: id && like.title,
    });
    const game = gameOf(book);
    if (game) return [name, game.classField(model, book)];
    const points = (/** @type {string} */ name) =>
      numberField(t(`ui.setup.${name}`), model, name, { min: 0, max: MAX_POINTS, placeholder: like[name] });
    /** @type {Option[]} */
    const guns = [...CALIBRES, "none"].map((gun) => [
      gun,
      gun === "none" ? t("ui.setup.no_gun") : label("calibre", gun),
    ]);
    /** @type {Option[]} */
    const likes = modelOptions(book).filter(([other]) => other !== id);
    // A model that has been in a match is written out whole, and those numbers would hide the ones that it is like.
    const changed = () => {
      for (const name in model)
        if (!["title", "like", "value", "repair_up_to", "reload_s", "gun"].includes(name)) delete model[name];
    };
    if (!model.like) likes.unshift([undefined, t("ui.setup.as_it_is")]);
    return [
      name,
      selectField(t("ui.setup.like"), model, "like", likes, { changed }),
      points("value"),
      points("repair_up_to"),
      numberField(t("ui.rule.reload_s"), model, "reload_s", {
        min: 0,
        max: 3600,
        step: "any",
        placeholder: like.reload_s ?? book.rules.reload_s,
      }),
      selectField(t("ui.setup.gun"), model, "gun", [[undefined, t("ui.setup.same")], ...guns]),
    ];
  };
  const body = () => {
    const isOwn = id && !printedBook()?.models[id];
    const remove = () => id && removeModel(file, id, Boolean(isOwn));
    return [
      trial.view({ ...file, models: withIt() }, model, fields),
      id && printedBook() && button(t("ui.remove"), remove, { icon: "trash" }),
    ];
  };
  const submit = { label: t("ui.save"), run: () => (file.models = withIt()), ready: () => trial.passed };
  openSheet({ title: t("ui.setup.own_model"), body, submit, lasting: true });
}

/** Without the club's changes, a model of the book's is still there. @param {MatchFile} file @param {string} id @param {boolean} isOwn */
function removeModel(file, id, isOwn) {
  const users = file.vehicles.filter((/** @type {Model} */ spec) => isOwn && spec.model === id);
  const run = () => {
    const { [id]: gone, ...others } = file.models;
    for (const [name, model] of Object.entries(others)) {
      if (isOwn && model.like === id) others[name] = { ...gone, ...model, like: gone.like };
    }
    file.models = others;
    file.vehicles = file.vehicles.filter((/** @type {Model} */ spec) => !users.includes(spec));
    closeSheets();
  };
  if (!users.length) return run();
  const submit = { label: t("ui.remove"), run, danger: true };
  return confirmFirst(t("ui.remove"), t("ui.setup.in_use", { vehicles: users.map(unitName) }), submit);
}
