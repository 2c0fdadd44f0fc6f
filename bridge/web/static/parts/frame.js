// What surrounds every screen: the score, the tabs, and the emergency stop.
// Trouble takes the score's place rather than pushing in above it, so nothing below moves unless it is long.

import { isSending } from "../base/commands.js";
import { button, note } from "../base/controls.js";
import { afterDrawing, h } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { clockS, live } from "../base/live.js";
import { openSheet } from "../base/sheet.js";
import { clockText, t } from "../base/words.js";
import { ownDriver } from "../club/club.js";
import { UNNAMED } from "./draft.js";
import { ranked, sideName } from "./sides.js";
import { openRelease, stopButton, unconfirmedText } from "./stop.js";
import { carrierName, foreignBoards, takeOverButton } from "./takeover.js";

/** @import {Child} from "../base/dom.js" */

const LEADERS_SHOWN = 3;
const SIDES_IN_A_ROW = 4;

/** A phone has room for only some of them, and the menu leads to the rest. */
const TABS = [
  { name: "setup", icon: "edit", only: "referee" },
  { name: "day", icon: "calendar", only: "referee" },
  { name: "checkin", icon: "board", only: "referee" },
  { name: "driver", icon: "driver", only: "driver" },
  { name: "battle", icon: "tank" },
  { name: "log", icon: "list" },
  { name: "results", icon: "trophy" },
  { name: "standings", icon: "chart" },
  { name: "scoreboard", icon: "screen" },
  { name: "menu", icon: "menu" },
];
const ON_A_PHONE = {
  referee: ["checkin", "battle", "log", "menu"],
  driver: ["driver", "battle", "log", "standings", "menu"],
  spectator: ["battle", "log", "results", "standings", "menu"],
};

/** @param {string} current @param {Child} screen */
export function frame(current, screen) {
  const { referee, questions } = live.state;
  const role = referee ? "referee" : ownDriver() ? "driver" : "spectator";
  const tabs = TABS.filter((tab) => (tab.only ?? role) === role).map((tab) => {
    const waiting = referee && tab.name === "battle" ? questions.length : 0;
    const attributes = {
      href: `#/${tab.name}`,
      class: !ON_A_PHONE[role].includes(tab.name) && "wide",
      "aria-current": tab.name === current ? "page" : null,
      onclick: () => scrollTo(0, 0),
    };
    const count = waiting > 0 && h("b.count", { "aria-label": t("ui.question.count", { n: waiting }) }, waiting);
    return h("a", attributes, icon(tab.icon), h("span", null, t(`ui.screen.${tab.name}`)), count);
  });
  return [
    h("nav.tabs", { class: referee && "beside-stop", "aria-label": t("ui.screen.menu") }, tabs),
    h("main.screen", { key: current, tabindex: -1, class: !live.connected && "stale" }, screen),
  ];
}

export function frameTop() {
  const { referee } = live.state;
  return [
    h(
      "header.top",
      { class: referee && "beside-stop" },
      h("span.brand", null, h("img", { src: "/icon.svg", alt: "" }), "tankbridge"),
      scoreLine(),
      statusLine(),
      troubleBanner(),
    ),
    referee && stopButton(),
  ];
}

/** The phase; and in a battle with a time limit, how much is left. */
export function phaseText() {
  const { phase, time_limit_s: limit } = live.state;
  if (phase !== "running" || !limit) return t(`ui.phase.${phase}`);
  return limit > clockS()
    ? t("ui.phase.left", { clock: clockText(Math.ceil(limit - clockS())) })
    : t("ui.phase.time_up");
}

export function troubleBanner() {
  if (!live.connected) return banner("lost", "link_lost", t("ui.link.lost"), t("ui.link.lost_detail"));
  const { halt, boards, referee } = live.state;
  const foreign = foreignBoards().filter((board) => (halt.on && boards[board].stopped) || boards[board].vehicle);
  const elsewhere = foreign.length ? t("ui.foreign.detail", { names: foreign.map(carrierName) }) : "";
  if (halt.on) {
    const release = button(t("ui.halt.release"), openRelease);
    const actions = referee && h("div.stacked", null, takeOverButton(foreign), release);
    const detail = [unconfirmedText(), elsewhere].filter(Boolean).join(" · ");
    return banner("halted", "stop", t("ui.halt.name"), detail, actions);
  }
  if (elsewhere) return banner("lost", "board", t("ui.foreign.name"), elsewhere, takeOverButton(foreign));
  return h("div", { role: "alert" });
}

/** @param {string} style @param {string} name @param {string} title @param {string} detail @param {Child} [action] */
function banner(style, name, title, detail, action) {
  const text = h("p", null, h("b", null, title), " ", h("span", null, detail));
  return h("div.banner", { class: style, role: "alert" }, icon(name), text, action);
}

function scoreLine() {
  const { sides, score, phase } = live.state;
  const total = (/** @type {string} */ side) => h("p.total", null, sideName(sides, side), h("b", null, score[side]));
  const clock = h("p.clock", { class: phase }, h("span", null, phaseText()), h("b", null, clockText(clockS())));
  if (sides.length === 2) return h("div.score-line.night", null, total(sides[0]), clock, total(sides[1]));
  const shown = live.state.free_for_all ? ranked(live.state).slice(0, LEADERS_SHOWN) : sides;
  const layout = live.state.free_for_all ? "leaders" : sides.length > SIDES_IN_A_ROW && "crowded";
  return h("div.score-line.many.night", null, clock, h("div.totals", { class: layout }, ...shown.map(total)));
}

function statusLine() {
  const { name, objective, alerts, referee, score_to_win: target } = live.state;
  if (isSending()) return h("p.status-line", null, t("ui.sent.sending"));
  const about = [
    live.state.practice && t("ui.day.practice"),
    name !== UNNAMED && name,
    objective,
    target && t("ui.game.first_to", { n: target }),
  ]
    .filter(Boolean)
    .join(" · ");
  if (!referee || !alerts.length) return h("p.status-line", null, about);
  const body = () => [live.state.alerts.map((alert) => note("warn", alert.text)), takeOverButton(foreignBoards())];
  const onclick = () => openSheet({ title: t("ui.alerts"), body });
  return h("button.status-line.alarming", { type: "button", onclick }, `⚠ ${alerts.map((one) => one.text).join(" ")}`);
}

// The bar grows with a long list of tanks that have not confirmed, and the page makes room.
afterDrawing.push(() => {
  const height = /** @type {HTMLElement | null} */ (document.querySelector(".top"))?.offsetHeight;
  if (height) document.documentElement.style.setProperty("--head", `${height}px`);
});
