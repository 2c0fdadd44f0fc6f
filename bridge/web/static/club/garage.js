// The club's drivers and their tanks.

import { download, withQuery } from "../base/api.js";
import { button, fileButton, iconButton, linkButton, textField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { attempt } from "../base/toast.js";
import { t, word } from "../base/words.js";
import { modelNote } from "../parts/card.js";
import { drawing, lookOf } from "../parts/drawing.js";
import { waitingFor } from "../parts/waiting.js";
import { packName } from "../sheets/electronics.js";
import { readClub, remote } from "./club.js";
import { garageBook, openDriver, openNewDriver, openNewTank, openTank } from "./garage-forms.js";
import { openImport } from "./importing.js";

/** @import {Club} from "./club.js" */
/** @typedef {Club["vehicles"][number]} Tank */

// With more tanks than this, there is a field to find one.
const MANY = 8;
const SPREADSHEETS = ".csv,.tsv,.txt,.xlsx";

const search = { text: "" };

export function garageScreen() {
  const club = readClub();
  if (!club) return [h("h1", null, t("ui.screen.garage")), waitingFor(remote)];
  const { drivers, vehicles } = club;
  const isEmpty = !drivers.length && !vehicles.length;
  const counts = [t("ui.garage.drivers", { n: drivers.length }), t("ui.game.tanks", { n: vehicles.length })];
  const save = (/** @type {string} */ format) =>
    button(t(`ui.garage.${format}`), () => attempt(() => download(withQuery("/api/garage/export", { format }))), {
      icon: "download",
    });
  return h(
    "div.stack",
    null,
    h(
      "header.row.spread",
      null,
      h("div", null, h("h1", null, t("ui.screen.garage")), h("small", null, counts.join(" · "))),
      h(
        "div.toolbar",
        null,
        button(t("ui.garage.add_tank"), () => openNewTank(), { icon: "plus" }),
        button(t("ui.garage.add_driver"), openNewDriver, { icon: "plus" }),
        fileButton(t("ui.garage.import"), SPREADSHEETS, openImport),
      ),
    ),
    isEmpty &&
      h(
        "section.panel.empty.welcome",
        null,
        icon("tank"),
        h("p", null, t("ui.garage.empty")),
        h("small", null, t("ui.garage.columns")),
      ),
    vehicles.length > MANY && textField(t("ui.garage.find"), search, "text", { type: "search" }),
    h("div.bays", null, bays(club)),
    !isEmpty && [
      h("div.row.fill", null, ["xlsx", "csv"].map(save)),
      h("div.sticky-foot", null, linkButton(t("ui.garage.to_day"), "#/day", { kind: "primary", icon: "forward" })),
    ],
  );
}

/** One for each driver, and one for the tanks that are nobody's. @param {Club} club */
function bays({ drivers, vehicles }) {
  const wanted = vehicles.length > MANY ? (search.text ?? "").trim().toLowerCase() : "";
  return [...drivers, null].map((driver) => {
    const tanks = vehicles.filter((one) => one.driver_id === (driver?.id ?? null));
    const words = [driver?.name, ...tanks.flatMap(({ name, title, board }) => [name, title, board])];
    if (!(driver || tanks.length) || !words.join(" ").toLowerCase().includes(wanted)) return null;
    return h(
      "section.panel.bay.side-0",
      { key: driver?.id ?? "" },
      h(
        "header",
        null,
        h("h2", null, driver?.name ?? t("ui.garage.unowned")),
        driver && [
          iconButton("plus", `${driver.name}: ${t("ui.garage.add_tank")}`, () => openNewTank(driver.name)),
          iconButton("edit", `${driver.name}: ${t("ui.garage.edit_driver")}`, () => openDriver(driver)),
        ],
      ),
      tanks.length ? tanks.map(tankRow) : h("small", null, t("ui.day.no_tank")),
    );
  });
}

/** @param {Tank} tank */
function tankRow(tank) {
  const { id, name, title, board, code, battery } = tank;
  const model = garageBook()?.models[tank.model];
  const about = [modelNote(name, title), word("ui.class", tank.class ?? model?.class ?? "")];
  const wiring = [board, code && t("ui.checkin.code", { code }), battery && packName(battery)];
  return h(
    "button.roster-row",
    { key: id, type: "button", onclick: () => openTank(tank) },
    model && drawing(lookOf(tank.model, model)),
    h(
      "span",
      null,
      h("b", null, name),
      ...[about, wiring].map((parts) => [" ", h("small", null, parts.filter(Boolean).join(" · "))]),
    ),
  );
}
