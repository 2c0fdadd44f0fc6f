// The clashes, and what only the umpire may do: settle them, resolve the phase, undo, and hand out the links.

import { button, linkButton, note, panel, textField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { confirmFirst, openSheet } from "../base/sheet.js";
import { asWritten, t } from "../base/words.js";
import { sideClass } from "./counters.js";
import { shareAnEdge } from "./geometry.js";
import { awaitsSides } from "./panels.js";
import { openResult } from "./result.js";
import { command, links } from "./session.js";

/** @import {Campaign, Clash, Settling} from "./types.js" */

/** @param {Campaign} campaign */
export function umpireControls(campaign) {
  const { umpire, step } = campaign;
  if (!umpire) return null;
  const [resolveLabel, undoLabel] = [t("campaign.page.resolve"), t("campaign.page.undo")];
  const resolve = () => command({ do: "resolve", step });
  const early = awaitsSides(campaign) && campaign.ready.length < campaign.sides.length;
  const askToResolve = () =>
    confirmFirst(resolveLabel, t("campaign.page.resolve_early"), { label: resolveLabel, run: resolve });
  const askToUndo = () =>
    confirmFirst(undoLabel, t("campaign.page.undo_what", { what: umpire.undo }), {
      label: undoLabel,
      run: () => command({ do: "undo", step }),
      danger: true,
    });
  return [
    h(
      "div.row.fill",
      null,
      !campaign.verdict && button(resolveLabel, early ? askToResolve : resolve, { kind: "primary", icon: "forward" }),
      button(undoLabel, askToUndo, { icon: "undo", disabled: !umpire.undo }),
    ),
    umpire.warnings.map((text) => note("warn", text)),
    umpire.flags.map(({ clash, text }) => {
      const keep = button(t("campaign.page.keep"), () => command({ do: "keep", clash }));
      return note("bad", h("div.stack", null, h("p", null, text), keep));
    }),
  ];
}

/** @param {Campaign} campaign @param {Clash} clash */
export function clashPanel(campaign, clash) {
  const settling = campaign.umpire?.clashes[clash.id];
  const names = clash.units.map(({ name, side }) => h("span.badge.sided", { class: sideClass(campaign, side) }, name));
  const briefing = clash.briefing.map((text) => h("li", null, text));
  return h(
    "section.panel.clash",
    { key: clash.id },
    h(
      "h2",
      null,
      clash.places.map((place) => `${place} ${campaign.map.names[place] ?? ""}`.trim()).join(", "),
      " ",
      h("small", null, clash.id),
    ),
    h("div.row", null, names),
    briefing.length > 0 && h("ul.entries", null, briefing),
    settling && (campaign.phase === "contact" ? joining(campaign, clash) : settle(campaign, clash, settling)),
  );
}

/** @param {Campaign} campaign @param {Clash} clash */
function joining({ clashes }, clash) {
  return clashes
    .slice(0, clashes.indexOf(clash))
    .filter(({ places }) => places.some((one) => clash.places.some((other) => shareAnEdge(one, other))))
    .map(({ id }) =>
      button(t("campaign.page.join", { clash: id }), () => command({ do: "join", clashes: [id, clash.id] })),
    );
}

/** @param {Campaign} campaign @param {Clash} clash @param {Settling} settling */
function settle(campaign, clash, { match, abandoned, result, playable }) {
  const onHexes = campaign.system === "hexes";
  const send = (/** @type {string} */ verb, more = {}) => command({ do: verb, clash: clash.id, ...more });
  const take = () => (onHexes ? send("result", { match: true }) : openResult(campaign, clash, true));
  return [
    match !== null && h("p", null, t(abandoned ? "campaign.page.abandoned" : "campaign.page.fielded", { match })),
    result
      ? note("good", t("campaign.page.entered"))
      : onHexes && !match && h("p.soft", null, t("campaign.page.by_formula")),
    h(
      "div.row.fill",
      null,
      match === null || abandoned
        ? playable && button(t("campaign.page.fight"), () => send("fight"), { icon: "tank" })
        : [
            linkButton(t("campaign.page.open_match"), "/", { icon: "tank" }),
            button(t("campaign.page.take_match"), take, { icon: "flag" }),
          ],
      button(t("campaign.page.type_result"), () => openResult(campaign, clash, false), { icon: "edit" }),
      onHexes &&
        (match || result) &&
        button(t("campaign.page.formula"), () => send("result", { result: { formula: true } }), { icon: "die" }),
    ),
  ];
}

/** One side at a time, so that a player who scans the code sees no other. @param {Campaign} campaign */
export function linksPanel({ sides }) {
  const buttons = sides.map((side) => button(asWritten(side), () => openLink(side), { icon: "qr" }));
  return panel(
    t("campaign.page.links"),
    h("p.soft", null, t("campaign.page.links_hint")),
    h("div.row.fill", null, buttons),
  );
}

/** @param {string} side */
async function openLink(side) {
  const all = await links();
  if (!all) return;
  const title = t("campaign.page.link_of", { side: asWritten(side) });
  const select = (/** @type {{target: HTMLInputElement}} */ { target }) => target.select();
  const body = () => [
    !all.reachable && note("warn", t("campaign.page.links_local")),
    h("img.code", { src: all.sides[side].qr, alt: title }),
    textField(title, all.sides[side], "url", { readonly: true, onfocus: select }),
  ];
  openSheet({ title, body });
}
