// The game that the next battle is, and how its sides are dealt.

import { choiceField, numberField, switchField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { t } from "../base/words.js";
import { BOOK_SIDES, kindOf, kindOfGame, sidesField } from "../games/kinds.js";
import { change, remote } from "./club.js";

/** @import {MatchFile} from "../parts/draft.js" */
/** @import {Club} from "./club.js" */

const METHODS = ["balanced", "random"];

/** What the form shows, and the daemon's own as it last was. @type {{game: MatchFile, dealing: Record<string, any>}} */
let form = { game: {}, dealing: {} };
let known = "";

/** Deals afresh, with whatever has been changed on this device. */
export async function deal() {
  if (!isEdited()) return change("club/deal");
  const { game, dealing } = form;
  const dealt = await change("club/deal", { ...dealing, most_tanks: dealing.most_tanks ?? null, game });
  // The daemon may hold the same as before, in its own words.
  if (dealt) known = "";
  return dealt;
}

/** @param {Club} club */
export function gamePanel(club) {
  if (known !== JSON.stringify(formOf(club))) {
    form = structuredClone(formOf(club));
    known = JSON.stringify(form);
  }
  const { game, dealing } = form;
  const minutes = game.time_limit_minutes;
  const about = [
    t(`ui.game.${game.free_for_all && kindOf(game) === "deathmatch" ? "free_for_all" : kindOf(game)}`),
    minutes && t("ui.day.minutes", { n: minutes }),
    t(`ui.day.${dealing.method}`),
  ];
  return h(
    "details.panel.folded.game",
    null,
    h("summary", null, t("ui.day.game"), " ", h("small", null, about.filter(Boolean).join(" · "))),
    h(
      "div.stack",
      null,
      kindOfGame(game),
      sidesField(game, game.sides ?? BOOK_SIDES),
      h(
        "div.form-grid",
        null,
        numberField(t("ui.setup.time_limit"), game, "time_limit_minutes", {
          min: 0.1,
          step: "any",
          placeholder: t("ui.setup.no_limit"),
        }),
        numberField(t("ui.day.most_tanks"), dealing, "most_tanks", { min: 2, placeholder: t("ui.setup.no_limit") }),
        choiceField(
          t("ui.day.method"),
          dealing,
          "method",
          METHODS.map((method) => [method, t(`ui.day.${method}`), t(`ui.day.${method}_note`)]),
        ),
        switchField(t("ui.day.even_sides"), dealing, "even_sides", { hint: t("ui.day.even_sides_hint") }),
      ),
      h("small", null, t("ui.day.rules_hint")),
    ),
  );
}

/** Whether the form has changes that no deal has taken up yet. */
export function isEdited() {
  return remote.value !== undefined && known === JSON.stringify(formOf(remote.value)) && known !== JSON.stringify(form);
}

/** @param {Club} club */
function formOf({ game, dealing }) {
  return { game: { ...game, vehicles: [] }, dealing };
}
