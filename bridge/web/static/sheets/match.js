// Commands about the whole match: its start and end, and points given by hand.

import { Refusals, send } from "../base/commands.js";
import { choiceField, note, numberField, textField, tile } from "../base/controls.js";
import { h } from "../base/dom.js";
import { hooks } from "../base/hooks.js";
import { live } from "../base/live.js";
import { openSheet } from "../base/sheet.js";
import { toast } from "../base/toast.js";
import { label, signed, t } from "../base/words.js";
import { countdownField, startBattle } from "../parts/countdown.js";
import { isDraftEdited } from "../parts/draft.js";
import { isReadinessKnown, readinessReport, reasonsToWait } from "../parts/readiness.js";
import { sideOptions } from "../parts/sides.js";
import { openAddToMatch } from "./roster.js";

export function draftNote() {
  return isDraftEdited() && note("warn", h("a", { href: "#/setup" }, t("ui.checkin.draft")));
}

export function openStart() {
  const submit = {
    get label() {
      return t(reasonsToWait()?.length ? "ui.checkin.start_anyway" : "ui.checkin.start_now");
    },
    ready: isReadinessKnown,
    run: startBattle,
  };
  openSheet({ title: t("ui.battle.start"), body: () => [countdownField(), readinessReport()], submit });
}

export function openEnd() {
  const body = () => {
    const { length } = live.state.questions;
    return [
      length > 0 && note("warn", t("report.open_questions", { n: length })),
      h("p", null, t("ui.battle.end_warning")),
    ];
  };
  const run = async () => {
    const id = await send({ do: "end" });
    if (id) location.hash = "#/results";
    return id;
  };
  openSheet({ title: t("ui.battle.end"), body, short: true, submit: { label: t("ui.battle.end"), run, danger: true } });
}

export function openActions() {
  const refusals = new Refusals();
  const body = () => {
    const [refusal] = refusals.of([{ do: "end" }]);
    const end = refusal ? () => toast(refusal, { trouble: true }) : openEnd;
    return h(
      "div.tiles",
      null,
      tile(t("ui.bonus.title"), openPoints, { icon: "star" }),
      tile(t("ui.setup.add"), openAddToMatch, { icon: "plus" }),
      hooks.actions.map((tiles) => tiles()),
      tile(t("ui.battle.end"), end, { icon: "flag", refusal }),
    );
  };
  openSheet({ title: t("ui.battle.actions"), body });
}

function openPoints() {
  const award = { side: live.state.sides[0], sign: 1, points: undefined, reason: undefined };
  const body = () => [
    choiceField(label("field", "side"), award, "side", sideOptions(live.state.sides)),
    choiceField(t("report.head.kind"), award, "sign", [
      [1, t("ui.bonus.bonus")],
      [-1, t("ui.bonus.penalty")],
    ]),
    numberField(label("field", "points"), award, "points", { min: 1, max: 100_000, required: true }),
    textField(label("field", "reason"), award, "reason", { required: true }),
  ];
  const run = () => {
    const [{ side, reason }, points] = [award, award.sign * (award.points ?? 0)];
    return send({ do: "points", side, points, reason }, { what: `${label("side", side)} ${signed(points)}` });
  };
  openSheet({ title: t("ui.bonus.title"), body, submit: { label: t("ui.save"), run } });
}
