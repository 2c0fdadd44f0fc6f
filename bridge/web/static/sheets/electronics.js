// A vehicle's board, battery pack and gun code.

import { Remote } from "../base/api.js";
import { send } from "../base/commands.js";
import { button, numberField, selectField } from "../base/controls.js";
import { live, nameOf, vehicles } from "../base/live.js";
import { closeSheets, openSheet } from "../base/sheet.js";
import { t } from "../base/words.js";
import { freeCode, MAX_CODE } from "../parts/names.js";
import { retest } from "../parts/readiness.js";

/** @import {Option} from "../base/controls.js" */
/** @import {MatchFile} from "../parts/draft.js" */

/** The packs that models carry, as cells by chemistry. @type {Record<string, number[]>} */
const USUAL_CELLS = { nimh: [5, 6, 7, 8, 10], lead: [3, 6] };
const LITHIUM_CELLS = [2, 3, 4];

/** @type {Remote<MatchFile>} */
const roster = new Remote();
/** @type {Remote<MatchFile>} */
const filled = new Remote();

/** The models and battery chemistries of the match in play. Call it from a view. */
export function currentBook() {
  const file = roster.read(`/api/matches/${live.state.match}/roster`);
  return file && filled.read("/api/setup/check", { body: file });
}

/** @param {Record<string, any>} model @param {MatchFile | undefined} book */
export function packField(model, book) {
  const usual = Object.keys(book?.batteries ?? {}).flatMap((chemistry) =>
    (USUAL_CELLS[chemistry] ?? LITHIUM_CELLS).map((cells) => `${chemistry}-${cells}`),
  );
  const packs = [...new Set([...usual, model.battery ?? "off", "off"])];
  /** @type {Option[]} */
  const options = [[undefined, packName(null)], ...packs.map((pack) => /** @type {Option} */ ([pack, packName(pack)]))];
  return selectField(t("ui.electronics.pack"), model, "battery", options, { hint: t("ui.electronics.pack_hint") });
}

/** @param {Record<string, any>} model */
export function codeField(model) {
  return numberField(t("ui.electronics.code"), model, "code", {
    min: 1,
    max: MAX_CODE,
    hint: t("ui.electronics.code_hint"),
  });
}

/** @param {string | null} pack */
export function packName(pack) {
  const [, chemistry, cells] = /^(.+)-(\d+)$/.exec(pack ?? "") ?? [];
  if (!chemistry) return t(pack ? "ui.electronics.pack_off" : "ui.electronics.pack_unset");
  return t("ui.electronics.cells", { chemistry, n: Number(cells) });
}

/** Binds a board, and gives the gun a code if it has none. @param {string} id @param {string} board */
export function bind(id, board) {
  const { code, calibre, name } = live.state.vehicles[id];
  const fresh = calibre !== null && !code ? freeCode(vehicles().map(([, one]) => one.code)) : undefined;
  return send({ do: "bind", vehicle: id, board, code: fresh }, { what: t("roster.bound", { vehicle: name, board }) });
}

/** @param {string} id */
export function openElectronics(id) {
  const { board, code, battery, name } = live.state.vehicles[id];
  const title = `${name}: ${t("ui.electronics.title")}`;
  const wiring = { board, code: code ?? undefined, battery: battery.pack ?? undefined };
  const testAgain = async () => (await retest(id)) && closeSheets();
  const body = () => {
    const { boards } = live.state;
    /** @type {Option[]} */
    const heard = [...new Set([...(board ? [board] : []), ...Object.keys(boards)])].map((one) => {
      const holder = boards[one]?.vehicle;
      return [one, holder && holder !== id ? `${one} (${nameOf(holder)})` : one];
    });
    return [
      selectField(t("ui.electronics.board"), wiring, "board", [[null, t("ui.vehicle.no_board")], ...heard], {
        hint: t("ui.checkin.switch_on"),
      }),
      packField(wiring, currentBook()),
      codeField(wiring),
      board && live.state.phase === "setup" && button(t("ui.checkin.retest"), testAgain, { icon: "hit" }),
    ];
  };
  const { seen } = live.state;
  const run = () => {
    const clear = /** @type {const} */ (["battery", "code"]).filter((key) => wiring[key] === undefined);
    return send({ do: "bind", vehicle: id, ...wiring, clear }, { what: title, seen });
  };
  openSheet({ title, body, submit: { label: t("ui.save"), run } });
}
