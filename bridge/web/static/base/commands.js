// Giving a command. Each carries an id of the page's making, so however often it is sent, it counts once. It also says
// which state it was made from, so the daemon refuses one that another referee's has overtaken.

import { ApiError, json, Remote, sleep, withQuery } from "./api.js";
import { redraw } from "./dom.js";
import { live, on } from "./live.js";
import { closeSheets, isSheetOpen, watchSheet } from "./sheet.js";
import { toast } from "./toast.js";
import { noteCorrectionOfPast, viewed } from "./viewed.js";
import { t, word } from "./words.js";

/** @import {Mistake} from "./mistakes.js" */
/** @import {Command} from "./types.js" */
/**
 * @typedef {object} Options
 * @property {string} what Its name, for the referee.
 * @property {"name" | "outcome" | "nothing"} tell What is shown once it has taken effect.
 * @property {boolean} undoable
 * @property {string | null} [seen] The state that it was made from, if not the one on the screen.
 * @property {number} [atMs] When it happened, if not now.
 * @property {number} [countdownS] For `start`: the daemon gives it after this long, unless it is called off.
 */
/** @typedef {Options & {id: string, command: Command, match: string, isPast: boolean}} Given */

const ATTEMPTS = 4;
const ATTEMPT_MS = 3000;
const RETRY_MS = 600;
// For this long, and while its form is open, a command that went unanswered is the same one when it is given again.
const DOUBT_MS = 120_000;

/** Push a function to hear of each command that went through. @type {((given: Given) => unknown)[]} */
export const onGiven = [];

/** @type {Map<string, Promise<string | null>>} */
const sending = new Map();
/** @type {Map<string, {given: Given, at: number, isFormOpen: () => boolean}>} */
const unanswered = new Map();
/** By the id of each command sent from here, whether the stream has shown its entry. @type {Map<string, boolean>} */
const arrived = new Map();
/** The start whose countdown this page last began. It has gone through once its entry comes. @type {Given | undefined} */
let counted;

/**
 * Sends a command to the match on view. Resolves to its entry's id, or tells the referee why not and resolves to null.
 * @param {Command} command @param {Partial<Options>} [options]
 */
export function send(command, options) {
  const usual = { what: word("do", command.do), tell: /** @type {const} */ ("name"), undoable: true };
  // The emergency stop belongs to the field, whichever match is on view.
  const isPast = Boolean(viewed.past) && command.do !== "halt";
  return give({
    ...usual,
    seen: isPast ? undefined : live.state.seen,
    ...options,
    id: newId(),
    command,
    match: viewed.key,
    isPast,
  });
}

export function isSending() {
  return sending.size > 0;
}

/** Why the rules would refuse each of some commands now. */
export class Refusals {
  /** @type {Remote<{refusals: (string | null)[], mistakes: Mistake[][]}>} */
  #remote = new Remote();

  /** @param {Command[]} commands @returns {(string | null | undefined)[]} */
  of(commands) {
    return this.#remote.read("/api/check", { body: { commands }, version: live.version })?.refusals ?? [];
  }

  /** Those in the fields of the first command that `of` was asked about. */
  get mistakes() {
    return this.#remote.value?.mistakes[0] ?? [];
  }
}

export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  return `tap-${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {Given} given */
function give(given) {
  const key = JSON.stringify([given.match, given.command]);
  const doubt = unanswered.get(key);
  const id = doubt && (Date.now() - doubt.at < DOUBT_MS || doubt.isFormOpen()) ? doubt.given.id : given.id;
  const sent = sending.get(key) ?? deliver(key, { ...given, id }).finally(() => sending.delete(key));
  sending.set(key, sent);
  return sent;
}

/** @param {string} key @param {Given} given */
async function deliver(key, given) {
  const isFormOpen = watchSheet();
  unanswered.delete(key);
  if (!arrived.has(given.id)) arrived.set(given.id, false);
  try {
    await post(given);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.status === 0 || error.status >= 500) unanswered.set(key, { given, at: Date.now(), isFormOpen });
    if (error.status) toast(error.message, { trouble: true });
    else offerRetry(given, isFormOpen);
    return null;
  } finally {
    redraw();
  }
  if (given.isPast) noteCorrectionOfPast();
  if (given.countdownS && !arrived.get(given.id)) counted = given;
  else for (const listener of onGiven) listener(given);
  return given.id;
}

/** @param {Given} given @param {() => boolean} isFormOpen */
function offerRetry(given, isFormOpen) {
  // A form left open would invite another tap on its button, and that would be a new command.
  const run = async () => (await give(given)) && isFormOpen() && closeSheets();
  toast(t("ui.sent.unanswered", given), { trouble: true, stays: true, action: { label: t("ui.retry"), run } });
}

/** @param {Given} given */
async function post({ id, command, match, isPast, seen, atMs, countdownS }) {
  const route = countdownS ? "/api/countdown" : "/api/commands";
  const path = withQuery(route, { seen, at_ms: atMs, match: isPast ? match : "" });
  const body = countdownS ? { seconds: countdownS, id } : { ...command, id };
  // A release that got through late could lift a stop that was given since.
  const attempts = command.do === "halt" ? 1 : ATTEMPTS;
  for (let attempt = 1; ; attempt++) {
    try {
      await json(path, { body, patienceMs: ATTEMPT_MS });
      return;
    } catch (error) {
      if (arrived.get(id)) return;
      if (attempt === attempts || (error instanceof ApiError && error.status)) throw error;
      await sleep(RETRY_MS);
    }
  }
}

on.entry.push(({ id }) => {
  if (counted?.id === id && !arrived.get(id)) for (const listener of onGiven) listener(counted);
  if (arrived.has(id)) arrived.set(id, true);
});
// Once a command is known to have got through, and its form is closed, the same one again is a new one.
on.tick.push(() => {
  for (const [key, { given }] of unanswered) {
    if (!arrived.get(given.id) || isSheetOpen()) continue;
    unanswered.delete(key);
    for (const listener of onGiven) listener({ ...given, what: t("ui.sent.arrived", given) });
  }
});
