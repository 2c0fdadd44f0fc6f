// What every page does first: take the token from its link, load the words, and draw.

import { sleep, takeTokenFromLink } from "./api.js";
import { h, mount } from "./dom.js";
import { explainInvalidFields } from "./mistakes.js";
import { isSheetOpen, sheetLayer } from "./sheet.js";
import { recall, remember } from "./stored.js";
import { guardTaps } from "./taps.js";
import { toastLayer } from "./toast.js";
import { loadWords } from "./words.js";

/** @import {Child} from "./dom.js" */

const RETRY_MS = 1000;

/**
 * Draws `view` in the element `#page`, under any sheet. `always` stays within reach while a sheet is open.
 * @param {() => Child} view @param {() => Child} [always]
 */
export async function startPage(view, always) {
  takeTokenFromLink();
  applyTheme();
  guardTaps();
  explainInvalidFields();
  await waitForWords();
  const root = /** @type {Element} */ (document.getElementById("page"));
  mount(root, () => [h("div.beneath", { inert: isSheetOpen() }, view()), sheetLayer(), toastLayer(), always?.()]);
}

/** Until the daemon answers. @param {string | null} [language] */
export async function waitForWords(language) {
  for (;;) {
    try {
      return await loadWords(language);
    } catch {
      await sleep(RETRY_MS);
    }
  }
}

/** Changes the page's language, and has this browser remember it. @param {string} language */
export async function chooseLanguage(language) {
  await loadWords(language);
  remember("language", language);
}

/** @returns {string} */
export function theme() {
  return recall("theme", matchMedia("(prefers-contrast: more)").matches ? "contrast" : "day");
}

export function applyTheme() {
  document.documentElement.dataset.theme = theme();
}
