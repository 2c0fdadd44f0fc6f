// The page's texts come from the same files as the log's, and have the same form: see bridge/i18n.

import { recall } from "./stored.js";

/** @type {{language: string, languages: Record<string, string>, texts: Record<string, string>}} */
export const words = { language: "en", languages: {}, texts: {} };

let plurals = new Intl.PluralRules(words.language);

/** By id, the sides that their club writes with capitals. @type {Map<string, string>} */
const sideNames = new Map();

/** Loads the chosen language; failing that, the one that this browser remembers, or its own. @param {string | null} [chosen] */
export async function loadWords(chosen) {
  const wanted = chosen ?? recall("language", navigator.language);
  const response = await fetch(`/api/words?lang=${encodeURIComponent(wanted)}`);
  if (!response.ok) throw new Error(`/api/words answered ${response.status}`);
  Object.assign(words, await response.json());
  plurals = new Intl.PluralRules(words.language);
  document.documentElement.lang = words.language;
}

/** The text `key` with its values filled in. @param {string} key @param {Record<string, any>} [values] */
export function t(key, values = {}) {
  const text = words.texts[key] ?? words.texts[`${key}.${plurals.select(values.n)}`] ?? words.texts[`${key}.other`];
  if (text === undefined) console.error(`no text for ${key}`);
  return (text ?? key).replace(/\{(\w+)(?::([\w.]+))?\}/g, (_, name, table) => fill(values[name], table));
}

/** The word for `value` in `table`, or the value itself if it is a club's own. @param {string} table @param {unknown} value */
export function word(table, value) {
  return words.texts[`${table}.${value}`] ?? (table === "side" ? asWritten(String(value)) : String(value));
}

/** Call it before showing the sides of a match, a draft or a campaign. @param {{side_names?: Record<string, string>}} [source] */
export function learnSides(source) {
  for (const [side, name] of Object.entries(source?.side_names ?? {})) sideNames.set(side, name);
}

/** @param {string} side */
export function asWritten(side) {
  return sideNames.get(side) ?? side;
}

/** The same, to stand alone as a label. @param {string} table @param {unknown} value */
export function label(table, value) {
  const text = word(table, value);
  return table === "side" && text === sideNames.get(String(value))
    ? text
    : text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} value @param {number} [digits] */
export function decimal(value, digits) {
  const text = digits === undefined ? String(value) : value.toFixed(digits);
  return text.replace(".", words.texts["language.decimal_mark"]);
}

/** @param {number} mv */
export function volts(mv) {
  return `${decimal(mv / 1000, 1)} V`;
}

/** "+40" or "−40". @param {number} points */
export function signed(points) {
  return points < 0 ? `−${-points}` : `+${points}`;
}

/** "7:05", or "1:07:05". @param {number} seconds */
export function clockText(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** @param {unknown} value @param {string} [table] @returns {string} */
function fill(value, table) {
  if (Array.isArray(value)) return value.map((item) => fill(item, table)).join(", ");
  if (table) return word(table, value);
  return typeof value === "number" ? decimal(value) : String(value);
}
