// Before the battle: binding boards, and ticking off sensors as they are shot.

import { button, choiceField, iconButton, linkButton } from "../base/controls.js";
import { h, memo } from "../base/dom.js";
import { live, vehicles } from "../base/live.js";
import { t } from "../base/words.js";
import { benchedBoards, readClub } from "../club/club.js";
import { badge, blindedBadges, driverNote, electronics, hasClipOn } from "../parts/card.js";
import { drawing, sensorMarks } from "../parts/drawing.js";
import { readiness, reasonsToWait } from "../parts/readiness.js";
import { sideClass } from "../parts/sides.js";
import { bind, openElectronics, packName } from "../sheets/electronics.js";
import { draftNote, openStart } from "../sheets/match.js";
import { openAddToMatch } from "../sheets/roster.js";
import { behindLink, versionsPanel } from "./fleet.js";

/** @import {Vehicle} from "../base/types.js" */

const cached = memo();
/** The new board that a tap on a vehicle binds. @type {{board?: string}} */
const chosen = {};

export function checkinScreen() {
  const { boards, phase, sides } = live.state;
  const spokenFor = [...Object.values(live.state.objectives).map((objective) => objective.board), ...benchedBoards()];
  const fresh = Object.keys(boards).filter(
    (name) => !boards[name].vehicle && !spokenFor.includes(name) && boards[name].link === "up",
  );
  if (!fresh.includes(chosen.board ?? "")) chosen.board = fresh[0];
  const checked = phase === "setup" ? readiness() : undefined;
  const cards = sides
    .flatMap((side) => vehicles(side))
    .map(([id, vehicle]) => {
      const sensors = checked?.sensors[id];
      const offered = vehicle.board ? undefined : chosen.board;
      return cached(id, [vehicle, sensors, offered, sides, hasClipOn(vehicle)], () =>
        card(id, vehicle, sensors, offered),
      );
    });
  const newBoards = fresh.length
    ? choiceField(
        t("ui.checkin.new_boards", { n: fresh.length }),
        chosen,
        "board",
        fresh.map((name) => [name, name]),
      )
    : h("p.soft", null, t("ui.checkin.switch_on"), " ", phase === "setup" && t("ui.checkin.no_boards"));
  return h(
    "div.stack",
    null,
    h(
      "header.row.spread",
      null,
      h("h1", null, t("ui.screen.checkin")),
      readClub()?.line_up
        ? linkButton(t("ui.screen.day"), "#/day", { icon: "calendar" })
        : linkButton(t("ui.screen.setup"), "#/setup", { icon: "edit" }),
    ),
    h("div.panel.new-boards", { class: fresh.length > 0 && "asking", role: "status" }, newBoards),
    phase === "setup" && draftNote(),
    behindLink(),
    h("div.cards", null, cards),
    button(t("ui.setup.add"), openAddToMatch, { icon: "plus" }),
    versionsPanel(),
    phase === "setup" && h("div.sticky-foot", null, startButton(reasonsToWait())),
  );
}

/** @param {string[] | undefined} reasons */
function startButton(reasons) {
  const verdict =
    reasons && (reasons.length ? t("ui.checkin.to_check", { n: reasons.length }) : t("ui.checkin.all_ready"));
  return button([t("ui.battle.start"), verdict && ` · ${verdict}`], openStart, { kind: "primary", icon: "play" });
}

/**
 * @param {string} id @param {Vehicle} vehicle @param {Record<string, boolean> | undefined} sensors
 * @param {string | undefined} offered
 */
function card(id, vehicle, sensors, offered) {
  const { board, battery, code, name } = vehicle;
  const bindButton =
    offered && button(t("ui.checkin.bind", { board: offered }), () => bind(id, offered), { kind: "primary" });
  const likely = battery.likely_pack && { pack: packName(battery.likely_pack) };
  const pack = likely && !battery.pack ? t("ui.checkin.guessed", likely) : packName(battery.pack);
  const wrongPack = likely && battery.pack && badge("bad", t("ui.checkin.likely", likely));
  const parts = hasClipOn(vehicle) ? [t("ui.count.clip_on")] : [code && t("ui.checkin.code", { code }), pack];
  const wiring = [board, ...parts].filter(Boolean).join(" · ");
  const details = board
    ? [
        h("small", null, wiring),
        h("span.badges", null, sensors && progress(sensors), wrongPack, blindedBadges(vehicle)),
        h("span.gauges", null, electronics(vehicle)),
      ]
    : [h("small", null, t("ui.checkin.by_hand")), bindButton];
  return h(
    "div.card.checking",
    { class: sideClass(live.state.sides, vehicle.side), "data-vehicle": id },
    h(
      "div.card-text",
      null,
      h(
        "div.card-title",
        null,
        h("h2", null, name, driverNote(vehicle)),
        iconButton("edit", `${name}: ${t("ui.electronics.title")}`, () => openElectronics(id)),
      ),
      details,
    ),
    drawing(vehicle, sensorMarks(sensors ?? {})),
  );
}

/** @param {Record<string, boolean>} sensors */
function progress(sensors) {
  const [done, all] = [Object.values(sensors).filter(Boolean).length, Object.keys(sensors).length];
  return done === all
    ? badge("good", t("ui.checkin.all_tested"), "check")
    : badge("warn", t("ui.checkin.tested", { done, all }), "hit");
}
