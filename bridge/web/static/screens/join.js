// QR codes that bring in a spectator, a driver or a second referee.

import { Remote, withQuery } from "../base/api.js";
import { button, note, panel } from "../base/controls.js";
import { h } from "../base/dom.js";
import { nameOf } from "../base/live.js";
import { openSheet } from "../base/sheet.js";
import { t } from "../base/words.js";
import { readClub } from "../club/club.js";
import { waitingFor } from "../parts/waiting.js";

/** @import {Invitation, Invitations} from "api" */

/** @type {Remote<Invitations>} */
const remote = new Remote();

/** @param {string} vehicle */
export function joinScreen(vehicle) {
  const invitations = remote.read(withQuery("/api/join", { vehicle }));
  if (!invitations) return waitingFor(remote);
  const { reachable, spectator, drivers, referee } = invitations;
  const title = vehicle ? t("ui.join.driver", { vehicle: nameOf(vehicle) }) : t("ui.join.spectator");
  return h(
    "div.stack.narrow",
    null,
    h("h1", null, t("ui.screen.join")),
    reachable ? h("p", null, t("ui.join.same_wifi")) : note("warn", t("ui.join.unreachable")),
    !vehicle && Boolean(readClub()?.drivers.length) && panel(t("ui.join.drivers"), code(drivers, t("ui.join.drivers"))),
    panel(title, code(spectator, title)),
    referee && !vehicle && panel(t("ui.join.referee"), h("p", null, t("ui.join.referee_warning")), reveal(referee)),
  );
}

/** @param {Invitation} invitation */
function reveal(invitation) {
  const title = t("ui.join.referee");
  return button(t("ui.join.show"), () => openSheet({ title, body: () => code(invitation, title) }), { icon: "qr" });
}

/** @param {Invitation} invitation @param {string} title */
function code({ url, qr }, title) {
  return h("figure.qr", null, h("img", { src: qr, alt: title }), h("figcaption", null, h("a", { href: url }, url)));
}
