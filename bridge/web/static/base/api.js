// Requests to the daemon, in the page's language and with the referee's token if this browser has it.

import { redraw } from "./dom.js";
import { recall, remember } from "./stored.js";
import { label, t, words } from "./words.js";

/** @import {Mistake} from "./mistakes.js" */

const PATIENCE_MS = 60_000;
// A view that follows the log asks again no more often than this.
const REFRESH_MS = 400;
const RETRY_MS = 2000;
const BUSY = 503;

/** `status` is 0 if no answer came, in which case the request may still have been carried out. */
export class ApiError extends Error {
  /** @param {number} status @param {string} message @param {Mistake[]} [mistakes] */
  constructor(status, message, mistakes = []) {
    super(message);
    this.status = status;
    this.mistakes = mistakes;
  }
}

let asSpectator = false;
/** The requests that are still unanswered and that a view will make again. @type {Set<AbortController>} */
const reads = new Set();

/** @returns {string | null} */
export function token() {
  return asSpectator ? null : recall("token", null);
}

/** Holds the token back, for a screen that everyone looks at. @param {boolean} on */
export function withholdToken(on) {
  asSpectator = on;
}

/** @param {string | null} value */
export function setToken(value) {
  remember("token", value);
}

/** Keeps the token of a `#token=` link, and takes it out of the address bar. */
export function takeTokenFromLink() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!given) return;
  setToken(given);
  history.replaceState(null, "", location.pathname + location.search);
}

/** `path` with the values that are set as its query. @param {string} path @param {Record<string, unknown>} values */
export function withQuery(path, values) {
  const set = Object.entries(values).filter(([, value]) => value !== undefined && value !== null && value !== "");
  const query = new URLSearchParams(set.map(([name, value]) => [name, String(value)])).toString();
  return query ? `${path}${path.includes("?") ? "&" : "?"}${query}` : path;
}

/**
 * A GET, or with `body` (a file, or anything for JSON) a POST. `bearer` stands in for the token; null sends none.
 * @typedef {{body?: unknown, signal?: AbortSignal, patienceMs?: number, bearer?: string | null, repeatable?: boolean}} Options
 * @param {string} path @param {Options} [options]
 */
export async function request(path, { body, signal, patienceMs = PATIENCE_MS, bearer = token(), repeatable } = {}) {
  /** @type {Record<string, string>} */
  const headers = bearer ? { Authorization: `Bearer ${bearer}` } : {};
  if (body !== undefined && !(body instanceof Blob)) headers["Content-Type"] = "application/json";
  const impatient = new AbortController();
  const timer = setTimeout(() => impatient.abort(), patienceMs);
  if (repeatable) reads.add(impatient);
  const response = await fetch(withQuery(path, { lang: words.language }), {
    method: body === undefined ? "GET" : "POST",
    body: body instanceof Blob ? body : JSON.stringify(body),
    headers,
    signal: signal ?? impatient.signal,
  })
    .catch(unreachable)
    .finally(() => {
      clearTimeout(timer);
      reads.delete(impatient);
    });
  if (response.ok) return response;
  const { error = t("ui.link.failed"), mistakes } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, mistakes?.map(mistakeText).join("\n") ?? error, mistakes);
}

/** For where its field is not in sight. @param {Mistake} mistake */
export function mistakeText({ path, text }) {
  const field = path.findLast((part) => words.texts[`field.${part}`]);
  return field ? `${label("field", field)}: ${text}` : text;
}

/** Sends a file that the referee chose. @param {string} path @param {File} file */
export async function upload(path, file) {
  return json(withQuery(path, { name: file.name }), { body: file }).catch((error) => {
    throw error.status === 422 ? new Error(t("ui.not_opened", { file: file.name, mistakes: error.message })) : error;
  });
}

/** The JSON that `request` gets. @param {string} path @param {Options} [options] @returns {Promise<any>} */
export async function json(path, options) {
  return (await request(path, options)).json().catch(unreachable);
}

/** Saves a reply as the file that it names. A link cannot, having no token. @param {string} path @param {Options} [options] */
export async function download(path, options) {
  const response = await request(path, options);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob().catch(unreachable));
  link.download = /filename="([^"]+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), PATIENCE_MS);
}

/** A browser keeps six connections at most, and on bad Wi-Fi they can all be stuck. This frees them. */
export function abandonReads() {
  for (const read of reads) read.abort();
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @returns {never} */
function unreachable() {
  throw new ApiError(0, t("ui.link.unreachable"));
}

/**
 * A reply that a view shows. The view calls `read` each time that it draws, and is drawn again when the reply comes.
 * @template T
 */
export class Remote {
  /** @type {T | undefined} */
  value;
  /** @type {ApiError | undefined} */
  error;
  #question = "";
  /** @type {unknown} */
  #version;
  #request = { path: "", body: /** @type {unknown} */ (undefined), refreshMs: REFRESH_MS };
  #asked = 0;
  #busy = false;

  /**
   * Another `path` or `body` forgets the value, unless `keep`. Another `version` shows it until a fresh one comes.
   * @param {string} path
   * @param {{version?: unknown, body?: unknown, keep?: boolean, refreshMs?: number}} [options]
   */
  read(path, { version, body, keep = false, refreshMs = REFRESH_MS } = {}) {
    const question = JSON.stringify([path, body, words.language, token()]);
    const isNew = question !== this.#question;
    if (isNew && !keep) this.value = this.error = undefined;
    if ((isNew && !keep) || (!this.#busy && (isNew || version !== this.#version))) {
      [this.#question, this.#version, this.#request] = [question, version, { path, body, refreshMs }];
      this.reload();
    }
    return this.value;
  }

  /** Asks again at once, and gives the reply. */
  async reload() {
    const [asked, { path, body, refreshMs }] = [++this.#asked, this.#request];
    this.#busy = true;
    const [outcome] = await Promise.allSettled([json(path, { body, repeatable: true })]);
    if (asked !== this.#asked) return this.value;
    this.error = outcome.status === "rejected" ? outcome.reason : undefined;
    const mayPass = this.error?.status === 0 || this.error?.status === BUSY;
    if (mayPass) this.#version = Symbol("ask again");
    else this.value = outcome.status === "fulfilled" ? outcome.value : undefined;
    redraw();
    setTimeout(() => this.#rest(asked), mayPass ? RETRY_MS : refreshMs);
    return this.value;
  }

  /** Takes a reply that came another way, in place of any that is on its way. @param {T} value */
  take(value) {
    [this.value, this.error] = [value, undefined];
    this.#rest(++this.#asked);
    return value;
  }

  /** @param {number} asked */
  #rest(asked) {
    if (asked === this.#asked) this.#busy = false;
    redraw();
  }
}
