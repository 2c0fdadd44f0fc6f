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
import { readClub, remote } from "./club/club.js";
import { dayScreen } from "./club/day.js";
import { driverScreen, vehicleDrivenBy } from "./club/driver.js";
import { garageScreen } from "./club/garage.js";
import { standingsScreen } from "./club/standings.js";
import { calloutLayer } from "./parts/callouts.js";
import { countdownLayer } from "./parts/countdown.js";
import { frame, frameTop } from "./parts/frame.js";
import { undeliveredStop } from "./parts/stop.js";
import { waitingFor } from "./parts/waiting.js";
import { battleScreen } from "./screens/battle.js";
import { checkinScreen } from "./screens/checkin.js";
import { diagnosticsScreen } from "./screens/diagnostics.js";
import { fleetScreen } from "./screens/fleet.js";
import { joinScreen } from "./screens/join.js";
import { logScreen, matchLogScreen } from "./screens/log.js";
import { matchesScreen } from "./screens/matches.js";
import { menuScreen, signInPanel } from "./screens/menu.js";
import { overlayScreen } from "./screens/overlay.js";
import { recordsScreen } from "./screens/records.js";
import { resultsScreen } from "./screens/results.js";
import { scoreboardScreen } from "./screens/scoreboard.js";
import { setupScreen } from "./screens/setup.js";
import { vehicleScreen } from "./screens/vehicle.js";

/** @import {Child} from "./base/dom.js" */

/** Each is `#/NAME` or `#/NAME/ARGUMENT`. @type {Map<string, (argument: string) => Child>} */
const SCREENS = new Map(
  Object.entries({
    battle: battleScreen,
    checkin: checkinScreen,
    day: dayScreen,
    diagnostics: diagnosticsScreen,
    driver: driverScreen,
    fleet: fleetScreen,
    garage: garageScreen,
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
    standings: standingsScreen,
    vehicle: (/** @type {string} */ id) => vehicleScreen(id),
  }),
);
const REFEREES_OWN = ["checkin", "day", "diagnostics", "fleet", "garage", "records", "setup"];

function route() {
  const [, name = "", argument = ""] = location.hash.split("/");
  try {
    return { name, argument: decodeURIComponent(argument) };
  } catch {
    return { name, argument };
  }
}

/** Where the day stands, or nothing until that is known. */
function home() {
  const { referee, phase } = live.state;
  if (!referee || !["setup", "ended"].includes(phase)) return "battle";
  if (phase === "setup" && vehicles().length) return "checkin";
  const club = readClub();
  if (!club && !remote.error) return "";
  return club?.vehicles.length ? "day" : phase === "setup" ? "setup" : "battle";
}

function view() {
  const waiting = h("main.empty", { tabindex: -1 }, t("ui.link.connecting"));
  if (!live.state) return waiting;
  if (!SCREENS.has(route().name) && home()) history.replaceState(null, "", `#/${home()}`);
  const { name, argument } = route();
  if (!SCREENS.has(name)) return waiting;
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
  const own =
    live.state && (name === "driver" ? (vehicleDrivenBy(argument) ?? "") : name === "vehicle" ? argument : null);
  return [
    live.state && [name !== "scoreboard" && frameTop(), calloutLayer(own), countdownLayer(own)],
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
