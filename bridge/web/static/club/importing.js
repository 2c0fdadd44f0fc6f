// Reading the club's own spreadsheet into the garage, once the referee has seen what that would change.

import { json, withQuery } from "../base/api.js";
import { note } from "../base/controls.js";
import { h, redraw } from "../base/dom.js";
import { openSheet } from "../base/sheet.js";
import { attempt, toast } from "../base/toast.js";
import { t, word } from "../base/words.js";
import { remote } from "./club.js";

/** @import {Child} from "../base/dom.js" */
/** @import {GarageImport} from "api" */

/** @param {File} file */
export async function openImport(file) {
  // A copy, so that what is imported is what was previewed, even if the spreadsheet is saved again meanwhile.
  const bytes = await attempt(async () => new Blob([await file.arrayBuffer()]));
  if (!bytes) return;
  /** @param {boolean} preview @returns {Promise<GarageImport>} */
  const send = (preview) => json(withQuery("/api/garage/import", { name: file.name, preview }), { body: bytes });
  /** @type {{report?: GarageImport, error?: Error}} */
  const found = {};
  const body = () => {
    if (found.error)
      return [h("p", null, t("ui.import.refused")), found.error.message.split("\n").map((text) => note("bad", text))];
    return found.report ? preview(found.report) : h("p.empty", null, t("ui.loading"));
  };
  const run = async () => {
    const done = await attempt(() => send(false));
    if (done) toast(summary(done));
    return done && remote.reload();
  };
  const ready = () => Boolean(found.report && changes(found.report));
  const submit = { label: t("ui.import.confirm"), run, ready, summary: () => found.report && summary(found.report) };
  openSheet({ title: file.name, body, submit, lasting: true });
  await send(true).then(
    (report) => (found.report = report),
    (error) => (found.error = error),
  );
  redraw();
}

/** @param {GarageImport} report */
function changes({ added, changed, new_drivers: drivers }) {
  return added.length + changed.length + drivers.length;
}

/** @param {GarageImport} report */
function summary({ added, changed, unchanged }) {
  return t("ui.import.summary", { added: added.length, changed: changed.length, unchanged });
}

/** @param {GarageImport} report */
function preview(report) {
  const { added, changed, remarks, new_drivers: drivers } = report;
  /** @param {GarageImport["added"][number]} tank @param {Child} detail */
  const row = ({ name, driver }, detail) =>
    h("li", null, h("b", null, [driver, name].filter(Boolean).join(" · ")), " ", h("small", null, detail));
  /** @param {string} key @param {Child[]} rows */
  const group = (key, rows) => rows.length > 0 && [h("h3", null, t(`ui.import.${key}`)), h("ul.changes", null, rows)];
  /** @param {Record<string, any>} tank @param {string} field */
  const value = (tank, field) =>
    `${word("club.column", field === "name" ? "vehicle" : field)}: ${(field === "model" ? tank.title : tank[field]) ?? "–"}`;
  return [
    !changes(report) && note("good", t("ui.import.nothing")),
    remarks.map((text) => note("warn", text)),
    group(
      "changed",
      changed.map(({ vehicle, fields }) => row(vehicle, fields.map((field) => value(vehicle, field)).join(" · "))),
    ),
    group(
      "added",
      added.map((tank) => row(tank, [word("ui.model", tank.title), tank.board].filter(Boolean).join(" · "))),
    ),
    group("new_drivers", drivers.length ? [h("li", null, drivers.join(", "))] : []),
  ];
}
