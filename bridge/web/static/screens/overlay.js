// Choosing the stream overlay's parts, for the address to give OBS.

import { Remote } from "../base/api.js";
import { panel, switchField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { t, words } from "../base/words.js";
import { PARTS, USUAL_PARTS } from "../overlay/parts.js";

/** @import {Invitations} from "api" */

/** @type {Remote<Invitations>} */
const invitations = new Remote();
const shown = Object.fromEntries(USUAL_PARTS.map((name) => [name, true]));

export function overlayScreen() {
  // The address by which another computer reaches this one.
  const { origin } = new URL(invitations.read("/api/join")?.spectator.url ?? location.href);
  const address = `${origin}/overlay?show=${PARTS.filter((name) => shown[name])}&lang=${words.language}`;
  return h(
    "div.stack.narrow",
    null,
    h("h1", null, t("ui.screen.overlay")),
    h("section.panel", null, ...PARTS.map((name) => switchField(t(`ui.overlay.${name}`), shown, name))),
    panel(
      t("ui.overlay.address"),
      h("p", null, t("ui.overlay.how")),
      h("a.address", { href: address, target: "_blank" }, address),
    ),
  );
}
