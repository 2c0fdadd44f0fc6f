// Each board's firmware, and updates of firmware and settings over Wi-Fi.

import { ApiError, json, Remote, upload } from "../base/api.js";
import { button, facts, fileButton, linkButton, note, textField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { live, nameOf } from "../base/live.js";
import { withMistakes } from "../base/mistakes.js";
import { openSheet } from "../base/sheet.js";
import { attempt } from "../base/toast.js";
import { t } from "../base/words.js";
import { badge } from "../parts/card.js";
import { waitingFor } from "../parts/waiting.js";

/** @import {BoardView, FleetView, KeptBoardView, UpdateView} from "api" */
/** @import {Mistake} from "../base/mistakes.js" */

const REFRESH_MS = 500;
const AGE_TONES = { current: "good", behind: "warn", ahead: "bad" };
// A network's name and password are matched to the letter, so a phone must not improve them.
const AS_TYPED = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

/** @type {Remote<FleetView>} */
const remote = new Remote();

export function fleetScreen() {
  const fleet = remote.read("/api/fleet", { version: Math.floor(Date.now() / REFRESH_MS), refreshMs: REFRESH_MS });
  if (!fleet) return waitingFor(remote);
  const boards = Object.entries(fleet.boards);
  const isAble = (/** @type {string} */ name) => !fleet.in_battle && !fleet.boards[name].obstacle;
  const able = Object.keys(fleet.boards).filter(isAble);
  const leftOut = Object.keys(fleet.boards).filter((name) => !isAble(name));
  const behind = able.filter((name) => fleet.boards[name].age === "behind");
  return h(
    "div.stack",
    null,
    h("h1", null, t("ui.screen.fleet")),
    h("p", null, t("ui.fleet.carried", fleet), " ", t("ui.fleet.how")),
    fleet.in_battle && note("warn", t("refused.update_in_battle")),
    h(
      "div.row",
      null,
      behind.length > 0 &&
        button(t("ui.fleet.update_all", { n: behind.length }), () => update(behind), {
          kind: "primary",
          icon: "upload",
        }),
      able.length > 1 && button(t("ui.fleet.wifi_for_all"), () => openSettings(able, leftOut), { icon: "wave" }),
    ),
    boards.length === 0 && note("info", t("ui.checkin.switch_on")),
    h(
      "div.cards",
      null,
      boards.map(([name, board]) => boardPanel(name, board, isAble(name))),
    ),
  );
}

/** For check-in: every board that is heard, bound or not. */
export function versionsPanel() {
  const heard = Object.entries(live.state.boards).filter(([, board]) => board.link === "up" && board.fw);
  const version = (/** @type {BoardView} */ { fw, behind }) => [fw, " ", behind && badge("warn", t("ui.fleet.behind"))];
  return (
    heard.length > 0 &&
    h(
      "section.panel.versions",
      null,
      h(
        "header.row.spread",
        null,
        h("h2", null, t("ui.diagnostics.firmware")),
        linkButton(t("ui.screen.fleet"), "#/fleet", { icon: "board" }),
      ),
      facts(heard.map(([name, board]) => [name, version(board)])),
    )
  );
}

export function behindLink() {
  const n = Object.values(live.state.boards).filter((board) => board.behind && board.link === "up").length;
  return n > 0 && linkButton(t("ui.fleet.are_behind", { n }), "#/fleet", { icon: "upload" });
}

/** @param {string} name @param {KeptBoardView} board @param {boolean} isAble */
function boardPanel(name, { fw, age, obstacle, update: latest }, isAble) {
  const vehicle = live.state.boards[name]?.vehicle;
  const isUnderWay = latest && latest.stage !== "done" && latest.stage !== "failed";
  return h(
    "section.panel",
    { key: name, "data-board": name },
    h("header.row.spread", null, h("h2", null, name), age !== "unknown" && badge(AGE_TONES[age], t(`ui.fleet.${age}`))),
    h("small", null, [vehicle && nameOf(vehicle), fw && t("ui.fleet.firmware", { fw })].filter(Boolean).join(" · ")),
    latest && h("div", { role: "status" }, isUnderWay ? progress(name, latest) : outcome(latest)),
    obstacle && !isUnderWay && h("p.soft", null, obstacle),
    isAble &&
      h(
        "div.row.fill",
        null,
        age === "behind" && button(t("ui.fleet.update"), () => update([name]), { icon: "upload" }),
        button(t("ui.fleet.settings"), () => openSettings([name]), { icon: "edit" }),
      ),
  );
}

/** @param {string} name @param {UpdateView} latest */
function progress(name, { stage, percent }) {
  // With no value, a bar shows that something is going on whose length nobody knows.
  const bar = h("progress.sending", { max: 100, value: stage === "sending" ? percent : null, "aria-label": name });
  return [h("b", null, t(`ui.fleet.stage.${stage}`)), bar];
}

/** @param {UpdateView} latest */
function outcome({ stage, changes, problem }) {
  const title = h("b", null, t(`ui.fleet.stage.${stage}`));
  if (problem) return note("bad", title, h("p", null, problem));
  if (!changes.length) return note("good", t("ui.fleet.unchanged"));
  const lines = changes.map((change) => h("small.changed", null, change));
  return note("good", title, h("details", null, h("summary", null, t("ui.fleet.changed")), lines));
}

/** @param {string[]} boards */
function update(boards) {
  return attempt(() => json("/api/fleet/update", { body: { boards } }).then(() => remote.reload()));
}

/** Wiring is offered for one board only. @param {string[]} boards @param {string[]} leftOut */
function openSettings(boards, leftOut = []) {
  /** @type {{add_network: {ssid?: string, password?: string}, forget_networks: string[], country?: string}} */
  const change = { add_network: {}, forget_networks: [] };
  /** @type {{file?: string, settings?: object, mistakes: Mistake[]}} */
  const form = { mistakes: [] };
  const takeFile = (/** @type {File} */ file) =>
    attempt(async () => Object.assign(form, { settings: await upload("/api/fleet/from-toml", file), file: file.name }));
  const forgetting = () => form.mistakes.find(({ path }) => path[0] === "forget_networks")?.text;
  const body = () =>
    withMistakes(change, form.mistakes, () => [
      h("p", null, t("ui.fleet.goes_to", { boards })),
      leftOut.length > 0 && note("warn", t("ui.fleet.left_out", { boards: leftOut })),
      textField(t("ui.fleet.ssid"), change.add_network, "ssid", { hint: t("ui.fleet.ssid_hint"), ...AS_TYPED }),
      textField(t("ui.fleet.password"), change.add_network, "password", AS_TYPED),
      textField(t("ui.fleet.forget"), change.forget_networks, "0", { mistake: forgetting(), ...AS_TYPED }),
      textField(t("ui.fleet.country"), change, "country", { hint: t("ui.fleet.country_hint"), maxlength: 2 }),
      boards.length === 1 && fileButton(t("ui.fleet.wiring"), ".toml", takeFile),
      form.file && note("warn", t("ui.fleet.wiring_chosen", form)),
    ]);
  const asked = () => ({
    add_network: Object.values(change.add_network).some(Boolean) ? change.add_network : undefined,
    forget_networks: change.forget_networks[0] ? change.forget_networks : undefined,
    country: change.country,
    settings: form.settings,
  });
  const run = () =>
    attempt(async () => {
      try {
        await json("/api/fleet/update", { body: { boards, ...asked() } });
      } catch (error) {
        form.mistakes = error instanceof ApiError ? error.mistakes : [];
        if (form.mistakes.length) return false;
        throw error;
      }
      await remote.reload();
      return true;
    });
  const title = boards.length > 1 ? t("ui.fleet.wifi_for_all") : t("ui.fleet.settings_of", { board: boards[0] });
  const ready = () => Object.values(asked()).some(Boolean);
  openSheet({ title, body, submit: { label: t("ui.fleet.send"), run, ready }, lasting: true });
}
