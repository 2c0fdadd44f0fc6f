// The console: one screen at a time, chosen by the address's hash.

import "./games/objectives.js";
import "./arms/index.js";
import "./hitcount/index.js";
import { takeTokenFromLink, withholdToken } from "./base/api.js";
import { drawNow, h } from "./base/dom.js";
import { follow, live, on, vehicles } from "./base/live.js";
import { startPage } from "./base/page.js";
import { sheets } from "./base/sheet.js";
import { checkStream } from "./base/stream.js";
import { dismissToast, toast } from "./base/toast.js";
import { view as viewMatch } from "./base/viewed.js";
import { t } from "./base/words.js";
import { calloutLayer } from "./parts/callouts.js";
import { countdownLayer } from "./parts/countdown.js";
import { frame, frameTop } from "./parts/frame.js";
import { undeliveredStop } from "./parts/stop.js";
import { waitingFor } from "./parts/waiting.js";
import { battleScreen } from "./screens/battle.js";
import { checkinScreen } from "./screens/checkin.js";
import { diagnosticsScreen } from "./screens/diagnostics.js";
import { driverScreen } from "./screens/driver.js";
import { joinScreen } from "./screens/join.js";
import { logScreen, matchLogScreen } from "./screens/log.js";
import { matchesScreen } from "./screens/matches.js";
import { menuScreen, signInPanel } from "./screens/menu.js";
import { overlayScreen } from "./screens/overlay.js";
import { recordsScreen } from "./screens/records.js";
import { resultsScreen } from "./screens/results.js";
import { scoreboardScreen } from "./screens/scoreboard.js";
import { setupScreen } from "./screens/setup.js";

/** @import {Child} from "./base/dom.js" */

/** Each is `#/NAME` or `#/NAME/ARGUMENT`. @type {Map<string, (argument: string) => Child>} */
const SCREENS = new Map(
  Object.entries({
    battle: battleScreen,
    checkin: checkinScreen,
    diagnostics: diagnosticsScreen,
    join: joinScreen,
    log: logScreen,
    match: matchLogScreen,
    matches: matchesScreen,
    menu: menuScreen,
    overlay: overlayScreen,
    records: recordsScreen,
    results: resultsScreen,
    scoreboard: scoreboardScreen,
    setup: setupScreen,
    vehicle: driverScreen,
  }),
);
const REFEREES_OWN = ["checkin", "diagnostics", "records", "setup"];

function route() {
  const [, name = "", argument = ""] = location.hash.split("/");
  try {
    return { name, argument: decodeURIComponent(argument) };
  } catch {
    return { name, argument };
  }
}

/** Where the day stands. */
function home() {
  if (!live.state.referee || live.state.phase !== "setup") return "battle";
  return vehicles().length ? "checkin" : "setup";
}

function view() {
  const waiting = h("main.empty", { tabindex: -1 }, t("ui.link.connecting"));
  if (!live.state) return waiting;
  if (!SCREENS.has(route().name)) history.replaceState(null, "", `#/${home()}`);
  const { name, argument } = route();
  // A link to a match leads to its battle while it is in play.
  if (name === "match" && argument === String(live.state.match) && live.state.phase !== "ended") location.replace("#/");
  const loading = viewMatch(name === "match" ? argument : "");
  if (loading) return frame(name, waitingFor(loading));
  const title = `${t(`ui.screen.${name}`)} · ${live.state.name}`;
  if (document.title !== title) document.title = title;
  if (name === "scoreboard") return live.state.referee ? waiting : scoreboardScreen();
  const barred = REFEREES_OWN.includes(name) && !live.state.referee;
  return frame(name, barred ? signInPanel() : SCREENS.get(name)?.(argument));
}

function always() {
  const { name, argument } = route();
  return [
    live.state && [
      name !== "scoreboard" && frameTop(),
      calloutLayer(name === "vehicle" ? argument : null),
      countdownLayer(),
    ],
    undeliveredStop(),
  ];
}

function arrive() {
  takeTokenFromLink();
  const isPublic = route().name === "scoreboard";
  if (isPublic) dismissToast();
  withholdToken(isPublic);
  checkStream();
}

addEventListener("hashchange", () => {
  arrive();
  drawNow();
  scrollTo(0, 0);
  document.querySelector("main")?.focus({ preventScroll: true });
});
on.state.push((before, after) => {
  if (after.referee && !before.referee && route().name === "battle") location.replace(`#/${home()}`);
});
on.signedOut.push(() => toast(t("ui.access.refused"), { trouble: true, stays: true }));

sheets.subject = () => `${live.state.match} ${live.state.referee}`;

await startPage(view, always);
arrive();
follow();
