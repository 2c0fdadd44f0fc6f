// Whether a match counts in the standings, and on which day.

import { button, switchField, textField } from "../base/controls.js";
import { openSheet } from "../base/sheet.js";
import { t } from "../base/words.js";
import { badge } from "../parts/card.js";
import { change, readClub } from "./club.js";

/** @param {string} key A match's. */
export function practiceBadge(key) {
  return isPractice(key) && badge("warn", t("ui.day.practice"));
}

/** @param {string} key */
export function countingButton(key) {
  const open = () => {
    const counting = { practice: isPractice(key) };
    const body = () => [
      switchField(t("ui.day.practice"), counting, "practice", { hint: t("ui.day.practice_hint") }),
      textField(t("ui.standings.move_to"), counting, "day", { type: "date", hint: t("ui.standings.move_to_hint") }),
    ];
    const submit = { label: t("ui.save"), run: () => change(`club/matches/${key}`, counting) };
    openSheet({ title: t("ui.standings.counting"), body, submit, short: true, lasting: true });
  };
  return button(t("ui.standings.counting"), open, { icon: "chart" });
}

/** @param {string} key */
function isPractice(key) {
  return Boolean(readClub()?.practice.includes(key));
}
