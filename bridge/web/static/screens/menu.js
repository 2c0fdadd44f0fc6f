// The way to every screen, this browser's settings, and signing in.

import { Remote, setToken } from "../base/api.js";
import { button, choiceField, panel, switchField, textField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { live } from "../base/live.js";
import { applyTheme, chooseLanguage, theme } from "../base/page.js";
import { confirmFirst } from "../base/sheet.js";
import { callOut, keepSoundSettings, sound } from "../base/sound.js";
import { remember } from "../base/stored.js";
import { checkStream } from "../base/stream.js";
import { attempt, dismissToast } from "../base/toast.js";
import { t, words } from "../base/words.js";

const PLACES = [
  { name: "day", icon: "calendar", referee: true },
  { name: "garage", icon: "tank", referee: true },
  { name: "standings", icon: "chart" },
  { name: "driver", icon: "driver" },
  { name: "setup", icon: "edit", referee: true },
  { name: "results", icon: "trophy" },
  { name: "scoreboard", icon: "screen" },
  { name: "overlay", icon: "camera" },
  { name: "join", icon: "qr" },
  { name: "matches", icon: "folder" },
  { name: "records", icon: "print", referee: true },
  { name: "fleet", icon: "board", referee: true },
  { name: "diagnostics", icon: "wave", referee: true },
  { name: "campaign", icon: "map", href: "/campaign/index.html" },
];
const THEMES = ["day", "night", "contrast"];

const typed = { token: "" };
/** @type {Remote<{campaigns: unknown[]}>} */
const campaigns = new Remote();

export function menuScreen() {
  const { referee } = live.state;
  const campaigning = referee && campaigns.read("/api/campaigns")?.campaigns.length;
  const places = PLACES.filter((place) => (place.name === "campaign" ? campaigning : referee || !place.referee));
  const links = places.map((place) =>
    h(
      "a.tile",
      { href: place.href ?? `#/${place.name}` },
      icon(place.icon),
      h("b", null, t(`ui.screen.${place.name}`)),
    ),
  );
  return h(
    "div.stack.narrow",
    null,
    h("h1", null, t("ui.screen.menu")),
    h("div.tiles", null, links),
    settings(),
    referee ? button(t("ui.access.sign_out"), confirmSignOut, { icon: "lock" }) : signInPanel(),
  );
}

export function signInPanel() {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    // The whole link will do as well as its token.
    const given = typed.token.trim().split("#token=").pop() ?? "";
    typed.token = "";
    dismissToast();
    setToken(given.replace(/[^ -~]/g, "?"));
    checkStream();
  };
  return h(
    "form.panel.narrow",
    { onsubmit },
    h("h2", null, t("ui.access.title")),
    h("p", null, t("ui.access.how")),
    textField(t("ui.access.token"), typed, "token", { type: "password", required: true, maxlength: 500 }),
    button(t("ui.access.sign_in"), null, { kind: "primary", type: "submit" }),
  );
}

function settings() {
  const chosen = { language: words.language, theme: theme() };
  const changeLanguage = () => attempt(() => chooseLanguage(chosen.language).then(checkStream));
  const changeTheme = () => {
    remember("theme", chosen.theme);
    applyTheme();
  };
  const changed = () => {
    keepSoundSettings();
    callOut("good", t("ui.settings.sample"));
  };
  return panel(
    t("ui.settings.title"),
    choiceField(t("ui.settings.language"), chosen, "language", Object.entries(words.languages), {
      changed: changeLanguage,
    }),
    choiceField(
      t("ui.settings.theme"),
      chosen,
      "theme",
      THEMES.map((name) => [name, t(`ui.settings.${name}`)]),
      { changed: changeTheme },
    ),
    switchField(t("ui.settings.tones"), sound, "tones", { changed }),
    switchField(t("ui.settings.speech"), sound, "speech", { changed, hint: t("ui.settings.speech_hint") }),
  );
}

function confirmSignOut() {
  const run = () => {
    setToken(null);
    checkStream();
    return true;
  };
  confirmFirst(t("ui.access.sign_out"), t("ui.access.sign_out_warning"), { label: t("ui.access.sign_out"), run });
}
