// The match file that the referee is preparing. It is kept in this browser until it is opened as a match, and keys
// that the console does not know pass through it untouched.

import { json, Remote } from "../base/api.js";
import { redraw } from "../base/dom.js";
import { live } from "../base/live.js";
import { recall, remember } from "../base/stored.js";
import { learnSides, t, words } from "../base/words.js";

/** @typedef {Record<string, any>} MatchFile */
/** @typedef {{match: number, file: MatchFile, edited: boolean}} Draft */

/** What the daemon calls a match that has no name. */
export const UNNAMED = "Match";

let draft = /** @type {Draft | null} */ (recall("draft", null));
let kept = JSON.stringify(draft?.file);
/** @type {Remote<MatchFile>} */
const roster = new Remote();
/** @type {Remote<MatchFile>} */
const checked = new Remote();
/** @type {Remote<MatchFile>} */
const printed = new Remote();
/** @type {MatchFile | undefined} */
let book;
/** @type {MatchFile | undefined} */
let copied;

/**
 * The draft, the same with the book's tables filled in, and what is wrong with it. Call it from a view.
 * Until it is edited, the draft follows the roster of the match in play.
 */
export function readDraft() {
  if (draft && draft.match !== live.state.match) discardDraft();
  if (draft && JSON.stringify(draft.file) !== kept) keep(draft.file, true);
  if (!draft?.edited) {
    const version = JSON.stringify(
      Object.entries(live.state.vehicles).map(([id, one]) => [id, one.board, one.code, one.battery.pack]),
    );
    const current = roster.read(`/api/matches/${live.state.match}/roster`, { version });
    if (current && JSON.stringify(current) !== JSON.stringify(copied)) keep(structuredClone(current), false);
    copied = current;
  }
  if (!draft) return null;
  learnSides(draft.file);
  book = checked.read("/api/setup/check", { body: draft.file, keep: true }) ?? book;
  if (!book && checked.error) book = printed.read("/api/setup/check", { body: {} });
  const problem = checked.error?.status ? checked.error.message : null;
  return book ? { file: draft.file, book, edited: draft.edited, problem } : null;
}

/** @param {MatchFile} file */
export function replaceDraft(file) {
  keep(file, true);
}

/** Starts from the roster of another match. @param {string} key */
export async function draftFrom(key) {
  replaceDraft(await json(`/api/matches/${key}/roster`));
  location.hash = "#/setup";
}

export function discardDraft() {
  draft = null;
  copied = undefined;
  remember("draft", null);
  redraw();
}

/** The file with a name, for a referee who gave it none. @param {MatchFile} file */
export function named(file) {
  const date = new Date().toLocaleDateString(words.language, { day: "numeric", month: "long" });
  return { ...file, name: file.name ?? t("ui.setup.default_name", { date }) };
}

/** @param {MatchFile} file @param {MatchFile} filled @returns {string[]} */
export function sidesOf(file, filled) {
  return file.sides ?? filled.sides;
}

/** Renames a side wherever the file names it. @param {any} part @param {Map<string, string>} names */
export function renameSides(part, names) {
  if (!part || typeof part !== "object") return;
  const entries = Object.entries(part);
  for (const [key] of entries) if (names.has(key)) delete part[key];
  for (const [key, value] of entries) {
    renameSides(value, names);
    part[names.get(key) ?? key] = key === "side" || key === "attacker" ? (names.get(value) ?? value) : value;
  }
}

/** @param {MatchFile} file @param {boolean} edited */
function keep(file, edited) {
  if (file.name === UNNAMED) file.name = undefined;
  file.vehicles ??= [];
  draft = { match: live.state.match, file, edited };
  kept = JSON.stringify(file);
  remember("draft", edited ? draft : null);
}
