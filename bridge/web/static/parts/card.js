// A vehicle at a glance. A card grows only when its badges need a second line, so an update seldom moves another.

import { h, memo } from "../base/dom.js";
import { gameOf } from "../base/games.js";
import { hooks } from "../base/hooks.js";
import { icon } from "../base/icons.js";
import { live } from "../base/live.js";
import { clockText, label, t, volts, word } from "../base/words.js";
import { damageMarks, drawing } from "./drawing.js";
import { sideClass } from "./sides.js";

/** @import {Attributes, Child} from "../base/dom.js" */
/** @import {Vehicle} from "../base/types.js" */

const cached = memo();

/** @param {Vehicle} vehicle */
export function isOut(vehicle) {
  return vehicle.status === "eliminated" || vehicle.status === "captured";
}

/** A board that is only a power switch can stop the model, but not hold one track or the turret. @param {Vehicle} vehicle */
export function hasOnlyASwitch({ board }) {
  return live.state.boards[board ?? ""]?.drive === "switch";
}

/**
 * @param {string} id @param {Vehicle} vehicle
 * @param {import("../base/games.js").CardView} view
 * @param {Attributes} [action] With `onclick` the card is a button, and with `href` a link.
 */
export function vehicleCard(id, vehicle, view, action = {}) {
  const game = gameOf(view);
  if (game) return game.card(id, vehicle, view, action);
  const { sides, clockS, replayed = false } = view;
  const tag = action.onclick ? "button" : action.href ? "a" : "div";
  const side = sideClass(sides, vehicle.side);
  const badges = conditionBadges(id, vehicle, clockS);
  return cached(id, [tag, side, vehicle, badges, replayed], () =>
    h(
      `${tag}.card`,
      { class: [side, isOut(vehicle) && "out"], type: tag === "button" && "button", "data-vehicle": id, ...action },
      h(
        "span.card-text",
        null,
        h(
          "span.card-title",
          null,
          h("b", null, vehicle.name),
          " ",
          h("small", null, aboutVehicle(vehicle)),
          " ",
          damageText(vehicle),
        ),
        damageBar(vehicle),
        badges,
        h("span.gauges", null, ammunition(vehicle), !replayed && electronics(vehicle)),
      ),
      drawing(vehicle, damageMarks(vehicle)),
    ),
  );
}

/** @param {Vehicle} vehicle */
export function damageText(vehicle) {
  return h("span.damage", null, h("b", null, vehicle.damage), `/${vehicle.wrecked_at ?? vehicle.value}`);
}

/** Damage up to the vehicle's value, with a notch at the most that can be repaired. @param {Vehicle} vehicle */
export function damageBar(vehicle) {
  const { damage, repair_up_to: threshold } = vehicle;
  const value = vehicle.wrecked_at ?? vehicle.value;
  const share = (/** @type {number} */ points) => `${Math.min(100, (100 * points) / (value || 1))}%`;
  return h(
    "svg.bar",
    { class: !vehicle.repairable && "past", role: "img", "aria-label": t("ui.vehicle.threshold", { threshold }) },
    h("rect.whole", { y: "20%", width: "100%", height: "60%", rx: 3 }),
    h("rect.taken", { y: "20%", width: share(damage), height: "60%", rx: 3 }),
    threshold > 0 && h("line", { x1: share(threshold), x2: share(threshold), y2: "100%" }),
  );
}

/** @param {string} id @param {Vehicle} vehicle @param {number} clockS */
export function conditionBadges(id, vehicle, clockS) {
  const more = hooks.vehicleBadges.map((badges) => badges(id, vehicle));
  return h("span.badges", null, ownBadges(vehicle, clockS), blindedBadges(vehicle), more);
}

/** One for each sensor that has the sun on it. @param {Vehicle} vehicle */
export function blindedBadges({ blinded = [] }) {
  return blinded.map((zone) => badge("warn", t("ui.vehicle.blinded", { zone: label("zone", zone) })));
}

/** The gravest first. @param {Vehicle} vehicle @param {number} clockS */
function ownBadges(vehicle, clockS) {
  if (isOut(vehicle)) return [badge("bad", label("status", vehicle.status), "close"), unlocked(vehicle)];
  const left = repairLeft(vehicle, clockS);
  const partial = vehicle.drive === "pivot" || vehicle.drive === "crawl" || vehicle.broken.includes("turret");
  const onTrust =
    (partial && vehicle.drive !== "none" && hasOnlyASwitch(vehicle)) ||
    ((partial || vehicle.drive === "none") && hasClipOn(vehicle));
  const badges = [
    left && badge("warn", t("ui.vehicle.repair_left", { clock: left }), "repair"),
    !left && vehicle.status !== "active" && badge("warn", t(`ui.vehicle.${vehicle.status}`)),
    unlocked(vehicle),
    onTrust && badge("bad", t("ui.vehicle.not_enforced")),
    vehicle.drive !== "full" && badge(vehicle.drive === "none" ? "bad" : "warn", t(`ui.drive.${vehicle.drive}`)),
    vehicle.broken.includes("turret") && badge("warn", t("ui.vehicle.jammed")),
    vehicle.moving && badge("", t("ui.vehicle.moving"), "moving"),
    !vehicle.repairable && vehicle.repair_up_to > 0 && badge("bad", t("ui.vehicle.past_repair")),
  ].filter(Boolean);
  return badges.length ? badges : badge("good", label("status", "active"));
}

/** @param {Vehicle} vehicle */
export function ammunition({ calibre, ammo }) {
  const rounds = (/** @type {"ap" | "he"} */ shell) =>
    h("span.gauge", { class: !ammo[shell] && "alarm" }, t(`ui.shell.${shell}`), " ", h("b", null, ammo[shell]), " ");
  return calibre && [rounds("ap"), rounds("he")];
}

/** @param {Vehicle} vehicle */
export function electronics({ board, battery, link }) {
  if (!board) return h("span.gauge.last", null, t("ui.vehicle.no_board"));
  const weak = battery.level === "low" || battery.level === "flat";
  const reading = weak ? t(`ui.level.${battery.level}`) : battery.mv !== null && link === "up" && volts(battery.mv);
  return [
    h(
      "span.gauge.last",
      { class: weak && "alarm" },
      icon(`battery_${battery.level}`),
      unseen(t("do.battery")),
      reading,
    ),
    link === "up"
      ? h("span.gauge", null, icon("link_up"), unseen(t("ui.link.up")))
      : h("span.gauge.alarm", null, icon("link_lost"), h("span", { class: weak && "unseen" }, t("ui.link.silent"))),
  ];
}

/** @param {string} tone @param {Child} text @param {string} [name] An icon's. */
export function badge(tone, text, name) {
  return h("span.badge", { class: tone }, name && icon(name), text, " ");
}

/** @param {Vehicle} vehicle */
function unlocked(vehicle) {
  return vehicle.unlocked && badge("warn", t("ui.vehicle.unlocked"), "unlock");
}

/** To follow a vehicle's name. @param {{driver: string | null}} vehicle */
export function driverNote({ driver }) {
  return driver && [" ", h("small.driver-name", null, driver)];
}

/** "Tiger · Alfa". @param {{name: string, driver: string | null}} vehicle */
export function withDriver({ name, driver }) {
  return driver ? `${name} · ${driver}` : name;
}

/** Its driver and its model. @param {Vehicle} vehicle */
export function aboutVehicle({ name, title, driver }) {
  const model = modelNote(name, title);
  return [driver, model && h("span.model-name", null, driver && " · ", model)];
}

/** A clip-on only listens. @param {Vehicle} vehicle */
export function hasClipOn({ board }) {
  return live.state.boards[board ?? ""]?.drive === "none";
}

/** The model's title, unless the vehicle is named after it. @param {string} name @param {string} title */
export function modelNote(name, title) {
  const translated = word("ui.model", title);
  return name.startsWith(translated) ? "" : translated;
}

/** @param {Vehicle} vehicle @param {number} clockS */
function repairLeft(vehicle, clockS) {
  return vehicle.repair_due_s === null ? null : clockText(Math.ceil(vehicle.repair_due_s - clockS));
}

/** @param {string} text */
function unseen(text) {
  return h("span.unseen", null, ` ${text} `);
}

/** A towed gun, a motorcycle or a limber takes every hit alike. @param {Vehicle | undefined} vehicle */
export function hasZones(vehicle) {
  return ["tank", "half_track", "truck"].includes(vehicle?.kind ?? "");
}
