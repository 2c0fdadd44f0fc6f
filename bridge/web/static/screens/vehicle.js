// One vehicle, for its driver: what it may do now, in large type.

import { facts, linkButton, note, panel } from "../base/controls.js";
import { h } from "../base/dom.js";
import { gameOf } from "../base/games.js";
import { hooks } from "../base/hooks.js";
import { icon } from "../base/icons.js";
import { clockS, live } from "../base/live.js";
import { LogWindow } from "../base/log.js";
import { label, t, volts, word } from "../base/words.js";
import { readClub } from "../club/club.js";
import { conditionBadges, damageBar, damageText, isOut } from "../parts/card.js";
import { soundButton } from "../parts/countdown.js";
import { damageMarks, drawing } from "../parts/drawing.js";
import { CHATTER, entryList } from "../parts/entries.js";
import { sideClass, sideName } from "../parts/sides.js";
import { openEntry } from "../sheets/entry.js";

/** @import {Vehicle} from "../base/types.js" */

const log = new LogWindow(20);

/** @param {string} id @param {{isPart?: boolean}} [options] As part of a driver's own page. */
export function vehicleScreen(id, { isPart = false } = {}) {
  const { vehicles, sides } = live.state;
  const vehicle = vehicles[id];
  if (!vehicle) return note("info", t("ui.vehicle.gone"));
  const { battery, board } = vehicle;
  const charge = [
    battery.mv !== null && volts(battery.mv),
    battery.level !== "unknown" && t(`ui.level.${battery.level}`),
  ];
  const condition = h(
    "section.panel.driver",
    { class: [sideClass(sides, vehicle.side), isOut(vehicle) && "out"] },
    h(
      "header",
      null,
      h(isPart ? "h2" : "h1", null, vehicle.name),
      h(
        "p.soft",
        null,
        sideName(sides, vehicle.side),
        ` · ${[vehicle.driver, word("ui.model", vehicle.title)].filter(Boolean).join(" · ")}`,
      ),
    ),
    !isPart && soundButton(),
    hooks.driverStrips.map((strip) => strip()),
    (gameOf(live.state)?.driver ?? bookCondition)(id, vehicle),
    facts([
      [t("do.battery"), charge.filter(Boolean).join(" · ")],
      [t("ui.electronics.board"), board && `${board} · ${t(vehicle.link === "up" ? "ui.link.up" : "ui.link.silent")}`],
    ]),
    !isPart && followLink(vehicle.driver),
  );
  const entries = log.read({ vehicle: id, without: CHATTER });
  return h("div.columns", null, condition, panel(t("ui.screen.log"), entryList(entries, openEntry)));
}

/** @param {string | null} name */
function followLink(name) {
  const driver = name && readClub()?.drivers.find((one) => one.name === name);
  return (
    driver && linkButton(t("ui.driver.follow", driver), `#/driver/${encodeURIComponent(driver.id)}`, { icon: "driver" })
  );
}

/** @param {string} id @param {Vehicle} vehicle */
function bookCondition(id, vehicle) {
  const { ammo, calibre } = vehicle;
  return [
    h("div.orders", null, drawing(vehicle, damageMarks(vehicle)), h("ul.stack", null, orders(vehicle))),
    h("div.summary", null, conditionBadges(id, vehicle, clockS()), damageText(vehicle), damageBar(vehicle)),
    facts([
      [t("ui.setup.repair_up_to"), vehicle.repair_up_to],
      [label("shell", "ap"), calibre && ammo.ap],
      [label("shell", "he"), calibre && ammo.he],
    ]),
  ];
}

/** What a board would enforce: the game's limits, and on top of them the phase, the battery and the stop. @param {Vehicle} vehicle */
function orders(vehicle) {
  const { phase, halt } = live.state;
  const stopped = halt.on || vehicle.battery.level === "flat";
  const free = phase === "setup" || phase === "ended";
  const limited = phase === "frozen" ? "none" : vehicle.drive;
  const drive = stopped ? "none" : free || vehicle.unlocked ? "full" : limited;
  const turret = !stopped && (free || vehicle.turret);
  const gun = !stopped && (free || (vehicle.gun && vehicle.ammo.ap + vehicle.ammo.he > 0));
  /** @param {"good" | "warn" | "bad"} tone @param {string} key */
  const order = (tone, key) =>
    h(
      "li.note",
      { class: tone },
      icon({ good: "check", warn: "warning", bad: "forbidden" }[tone]),
      h("b", null, t(`ui.order.${key}`)),
    );
  return [
    vehicle.kind === "towed_gun" && drive !== "none"
      ? order("warn", "towed")
      : order(drive === "full" ? "good" : drive === "none" ? "bad" : "warn", `drive_${drive}`),
    vehicle.turreted && (turret ? order("good", "turret_free") : order("bad", "turret_jammed")),
    vehicle.calibre && (gun ? order("good", "gun_free") : order("bad", "gun_off")),
  ];
}
