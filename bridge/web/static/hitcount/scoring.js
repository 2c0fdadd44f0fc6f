// Scoring by hand. One tap counts the hit; a second, which can be left out, names the shooter.

import { Remote } from "../base/api.js";
import { send } from "../base/commands.js";
import { button, iconButton, note } from "../base/controls.js";
import { h } from "../base/dom.js";
import { clockS, live, nameOf, vehicles } from "../base/live.js";
import { closeSheets } from "../base/sheet.js";
import { dismissToast } from "../base/toast.js";
import { t } from "../base/words.js";
import { driverNote, hasClipOn, hasOnlyASwitch, isOut } from "../parts/card.js";
import { sideClass } from "../parts/sides.js";
import { stoppageWatch } from "../parts/stoppage.js";
import { undo } from "../parts/undo.js";
import { dossierOf } from "../sheets/entry.js";
import { badges, hitsLeft, isDown } from "./condition.js";

/** @import {Dossier, Vehicle} from "../base/types.js" */

// The dock lies over the lowest cards, so it leaves by itself.
const DOCK_MS = 12_000;

/** @type {Remote<Dossier>} */
const remote = new Remote();
/** That of the sheet that is open. */
let timing = stoppageWatch();
/** The hit that the dock is about. @type {{entry: string, match: number, until: number, isMine: boolean} | null} */
let asked = null;

/** @param {"hit" | "knock_out"} blow @param {string} target @param {number} [atMs] */
export async function score(blow, target, atMs) {
  const what = `${t(`ui.count.${blow}_name`)}: ${nameOf(target)}`;
  const entry = await send({ do: blow, target }, { what, tell: "nothing", atMs });
  return entry && askWhoFired(entry, true);
}

/** @param {string} entry @param {boolean} [isMine] Whether it was just given from this device. */
export function askWhoFired(entry, isMine = false) {
  asked = { entry, match: live.state.match, until: Date.now() + DOCK_MS, isMine };
  timing = stoppageWatch();
  dismissToast();
  closeSheets();
}

/** For a hit that a clip-on heard and its tank did not. If that was its last, the kill goes too. @param {string} id */
export function giveOneBack(id) {
  const tank = live.state.vehicles[id];
  if (!isDown(tank)) return setCount(id, tank.value - tank.damage + 1);
  return send({ do: "void", entry: tank.last_hit?.entry }, { what: `${t("ui.count.give_back_name")}: ${tank.name}` });
}

/** What came of the last tap, and who may have fired. */
export function shooterDock() {
  if (!asked || asked.match !== live.state.match || asked.until < Date.now() || !live.state.referee) return null;
  const [current, dossier] = [asked, dossierOf(remote, asked.entry)];
  const close = () => (asked = asked === current ? null : asked);
  const takeBack = () => {
    close();
    return undo(current.entry);
  };
  const { entry, seen } = dossier ?? {};
  const name = (/** @type {string} */ shooter) => {
    close();
    const what = t("ui.question.answered", { answer: nameOf(shooter) });
    return send({ do: "amend", entry: current.entry, set: { shooter } }, { what, tell: "outcome", seen });
  };
  const isNameless = entry?.standing === "ok" && !entry.details.shooter;
  const shooters = (isNameless ? suspects(entry.details.target) : []).map(([id, tank]) => {
    const text = h("span.side.plain", { class: sideClass(live.state.sides, tank.side) }, tank.name);
    return button([text, driverNote(tank)], () => name(id), { key: id });
  });
  return h(
    "section.dock",
    { key: current.entry, "aria-label": t("ask.shooter"), onpointerdown: () => (current.until = Date.now() + DOCK_MS) },
    h(
      "header",
      null,
      h("p", { role: "status" }, entry?.text ?? t("ui.loading"), " ", isNameless && h("b", null, t("ask.shooter"))),
      current.isMine && button(t("ui.undo"), takeBack),
      iconButton("close", t("ui.dismiss"), close),
    ),
    isNameless && h("div.answers.scroller", null, shooters),
  );
}

/** @param {string} id @param {Vehicle} tank */
export function vehicleSheet(id, tank) {
  const { last_hit: last, value, damage } = tank;
  const blow = (/** @type {"hit" | "knock_out"} */ name, /** @type {"primary" | undefined} */ kind) =>
    button(t(`ui.count.${name}_name`), () => score(name, id, timing.atMs()), { kind });
  const count = (/** @type {number} */ left) =>
    button(left, async () => (await setCount(id, left)) && closeSheets(), {
      disabled: left === value - damage || isOut(tank),
      "aria-label": t("ui.count.hits_left", { n: left }),
    });
  return [
    h(
      "div.stack.counted",
      { class: sideClass(live.state.sides, tank.side) },
      hitsLeft(tank),
      h("span.badges", null, badges(tank, clockS())),
    ),
    h("div.pair", null, blow("knock_out", undefined), blow("hit", "primary")),
    timing.field(),
    h("h3", null, t("ui.count.in_step")),
    h("div.counts", null, ...Array.from({ length: value }, (_, index) => count(index + 1))),
    hasClipOn(tank) && note("info", t("ui.count.clip_on_note")),
    hasOnlyASwitch(tank) && note("info", t("ui.count.switch_note")),
    button(t("ui.count.who_last"), () => last && askWhoFired(last.entry), {
      icon: "question",
      disabled: !last || last.named,
    }),
  ];
}

/** @param {string} id @param {number} left */
function setCount(id, left) {
  const what = `${nameOf(id)}: ${t("ui.count.hits_left", { n: left })}`;
  return send({ do: "set_count", vehicle: id, hits_left: left }, { what });
}

/** Enemies first. Each keeps its place, whatever happens to it. @param {string} target */
function suspects(target) {
  const { sides } = live.state;
  const own = live.state.vehicles[target]?.side;
  const inOrder = [...sides.filter((side) => side !== own), own].flatMap((side) => vehicles(side));
  return inOrder.filter(([id]) => id !== target);
}
