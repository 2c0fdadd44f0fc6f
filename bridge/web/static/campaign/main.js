// The map page. It draws what the API sends, and the API sends a side only what that side may know.

import { button, choiceField, iconButton, linkButton, note, panel, selectField } from "../base/controls.js";
import { h } from "../base/dom.js";
import { chooseLanguage, startPage } from "../base/page.js";
import { sheets } from "../base/sheet.js";
import { asWritten, label, t, words } from "../base/words.js";
import { sideClass } from "./counters.js";
import { mapView } from "./map.js";
import { dropDraft, orderBar } from "./ordering.js";
import { contactsPanel, newsPanel, ordersPanel, standing, unitsPanel } from "./panels.js";
import { follow, refresh, session } from "./session.js";
import { clashPanel, linksPanel, umpireControls } from "./umpire.js";

/** @import {Option} from "../base/controls.js" */
/** @import {Campaign} from "./types.js" */

let zoomed = false;
let drawnFor = "";

function subject() {
  return JSON.stringify([session.id, session.campaign?.viewer, session.campaign?.step]);
}

function page() {
  const { campaign, error, listing } = session;
  document.title = campaign?.name ?? t("campaign.page.title");
  if (campaign) return [bar(campaign), body(campaign)];
  const empty = listing?.length === 0 ? t("campaign.page.none") : t("ui.loading");
  const text = error?.status === 401 && !session.key ? t("campaign.page.sign_in") : (error?.message ?? empty);
  return [bar(), h("main", { tabindex: -1 }, h("p.empty", null, text))];
}

/** @param {Campaign} [campaign] */
function bar(campaign) {
  const speak = async (/** @type {string} */ language) => {
    await chooseLanguage(language);
    await refresh();
  };
  const where = campaign && `${t("campaign.page.turn", campaign)} · ${label("campaign.phase", campaign.phase)}`;
  return h(
    "header.campaign-bar",
    null,
    h("div", null, h("h1", null, campaign?.name ?? t("campaign.page.title")), h("p", null, where)),
    campaign &&
      h(
        "span.badge",
        { class: !campaign.umpire && ["sided", sideClass(campaign, campaign.viewer)].join(" ") },
        label("campaign.reader", asWritten(campaign.viewer)),
      ),
    Object.entries(words.languages)
      .filter(([language]) => language !== words.language)
      .map(([language, name]) =>
        button(language.toUpperCase(), () => speak(language), { kind: "quiet", "aria-label": name }),
      ),
  );
}

/** @param {Campaign} campaign */
function body(campaign) {
  // Half an order must not outlive the phase, or the view, that it was begun in.
  if (subject() !== drawnFor) dropDraft();
  drawnFor = subject();
  const zoom = () => (zoomed = !zoomed);
  return h(
    "main.campaign",
    { tabindex: -1 },
    session.error && h("div.stale", { role: "alert" }, note("bad", t("campaign.page.stale"))),
    h(
      "div.theatre",
      null,
      h("div.map-frame", { class: zoomed && "zoomed" }, mapView(campaign)),
      iconButton(zoomed ? "close" : "plus", t("campaign.page.zoom"), zoom, {
        kind: null,
        class: "square zoom",
        "data-harmless": true,
      }),
      orderBar(campaign),
    ),
    h(
      "div.stack",
      null,
      panel(t("campaign.page.this_phase", campaign), standing(campaign), umpireControls(campaign)),
      campaign.clashes.map((clash) => clashPanel(campaign, clash)),
      ordersPanel(campaign),
      contactsPanel(campaign),
      unitsPanel(campaign),
      newsPanel(campaign),
      !session.key && [viewpoint(campaign), campaign.umpire && linksPanel(campaign)],
    ),
  );
}

/** The umpire's choice of campaign, and of whose eyes to look through. @param {Campaign} campaign */
function viewpoint({ sides }) {
  /** @type {Option[]} */
  const viewers = [undefined, ...sides].map((side) => [side, label("campaign.reader", asWritten(side ?? "umpire"))]);
  /** @type {Option[]} */
  const campaigns = (session.listing ?? []).map(({ id, name }) => [id, `${name} (${id})`]);
  const reopen = () => (location.hash = `campaign=${session.id}`);
  return h(
    "section.panel",
    null,
    choiceField(t("campaign.page.view_as"), session, "as", viewers, { changed: refresh }),
    campaigns.length > 1 && selectField(t("campaign.page.choose"), session, "id", campaigns, { changed: reopen }),
    linkButton(t("campaign.page.console"), "/", { icon: "back" }),
  );
}

sheets.subject = subject;
await startPage(page);
follow();
