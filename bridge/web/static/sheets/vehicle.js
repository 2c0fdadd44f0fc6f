// Everything that the referee can do to one vehicle. A hit starts here, with its zone.

import { Refusals, send } from "../base/commands.js";
import { button, note, tile } from "../base/controls.js";
import { h } from "../base/dom.js";
import { gameOf } from "../base/games.js";
import { hooks } from "../base/hooks.js";
import { clockS, live } from "../base/live.js";
import { closeSheets, openSheet } from "../base/sheet.js";
import { label, t } from "../base/words.js";
import { conditionBadges, damageBar, damageText, hasOnlyASwitch, hasZones, withDriver } from "../parts/card.js";
import { damageMarks, drawing } from "../parts/drawing.js";
import { sideClass } from "../parts/sides.js";
import { openElectronics } from "./electronics.js";
import { openHit } from "./hit.js";

/** @import {Command, Vehicle} from "../base/types.js" */

/** @param {string} id */
export function openVehicle(id) {
  const refusals = new Refusals();
  const body = () => {
    const vehicle = live.state.vehicles[id];
    if (!vehicle) return note("info", t("ui.vehicle.gone"));
    return [
      (gameOf(live.state)?.vehicleSheet ?? hitByZone)(id, vehicle),
      h("h3", null, t("ui.vehicle.actions")),
      h(
        "div.tiles",
        null,
        commandTiles(id, vehicle, refusals),
        hooks.vehicleActions.map((tiles) => tiles(id, vehicle)),
        otherTiles(id, vehicle),
      ),
    ];
  };
  openSheet({ title: withDriver(live.state.vehicles[id]), body });
}

/** @param {string} id @param {Vehicle} vehicle */
function hitByZone(id, vehicle) {
  return [
    h("div.summary", null, conditionBadges(id, vehicle, clockS()), damageText(vehicle), damageBar(vehicle)),
    hasZones(vehicle)
      ? [h("h3", null, t("ui.hit.where")), zonePicker(id, vehicle)]
      : button(t("ui.hit.enter"), () => openHit(id, "hull"), { icon: "hit" }),
    hasOnlyASwitch(vehicle) && note("info", t("ui.vehicle.switch_note")),
  ];
}

/** @param {string} id @param {Vehicle} vehicle */
function zonePicker(id, vehicle) {
  const pick = (/** @type {string} */ zone) => openHit(id, zone);
  const buttons = (/** @type {string[]} */ ...zones) =>
    h("div.stack", null, ...zones.map((zone) => button(label("zone", zone), () => pick(zone))));
  return h(
    "div.zone-picker",
    { class: sideClass(live.state.sides, vehicle.side) },
    buttons("hull_front", "track_left", "hull_side", "belly"),
    drawing(vehicle, damageMarks(vehicle), pick),
    buttons(...(vehicle.turreted ? ["turret"] : []), "track_right", "engine"),
  );
}

/** @param {string} id @param {Vehicle} vehicle @param {Refusals} refusals */
function commandTiles(id, vehicle, refusals) {
  /** @type {[name: string, icon: string, command: Command, note?: string][]} */
  const all = [
    ["shot_ap", "shell", { do: "shot", shell: "ap" }, t("ui.vehicle.rounds", { n: vehicle.ammo?.ap })],
    ["shot_he", "shell", { do: "shot", shell: "he" }, t("ui.vehicle.rounds", { n: vehicle.ammo?.he })],
    [vehicle.moving ? "stopped" : "moving", "moving", { do: "moving", on: !vehicle.moving }],
    ["repair", "repair", { do: "repair" }, vehicle.class && t("ui.count.repair_hint")],
    ["swap_battery", "battery_low", { do: "swap_battery" }],
    ["return", "return", { do: "return" }],
    ["resupply", "plus", { do: "resupply" }],
    ["break_down", "warning", { do: "break_down" }],
    ["capture", "flag", { do: "capture" }],
    [
      vehicle.unlocked ? "lock" : "unlock",
      vehicle.unlocked ? "lock" : "unlock",
      { do: "unlock", on: !vehicle.unlocked },
    ],
  ];
  const game = gameOf(live.state);
  const actions = all.filter(([, , command]) => game?.vehicleCommands.includes(command.do) ?? true);
  const commands = actions.map(([, , command]) => ({ ...command, vehicle: id }));
  const refused = refusals.of(commands);
  return actions.map(([name, icon, , hint], index) => {
    const text = t(`ui.action.${name}`);
    const give = async () => (await send(commands[index], { what: `${vehicle.name}: ${text}` })) && closeSheets();
    return tile(text, give, { icon, note: hint ?? t(`ui.action_hint.${name}`), refusal: refused[index] });
  });
}

/** @param {string} id @param {Vehicle} vehicle */
function otherTiles(id, vehicle) {
  const goTo = (/** @type {string} */ screen) => () => (location.hash = `#/${screen}/${encodeURIComponent(id)}`);
  return [
    tile(t("ui.electronics.title"), () => openElectronics(id), {
      icon: "board",
      note: vehicle.board ?? t("ui.vehicle.no_board"),
    }),
    tile(t("ui.vehicle.its_log"), goTo("log"), { icon: "list" }),
    tile(t("ui.screen.vehicle"), goTo("join"), { icon: "qr" }),
  ];
}
