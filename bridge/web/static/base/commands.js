// Giving a command. Each carries an id of the page's making, so however often it is sent, it counts once.

import { ApiError, json, Remote, sleep, withQuery } from "./api.js";
import { redraw } from "./dom.js";
import { live, on } from "./live.js";
import { closeSheets, isSheetOpen, watchSheet } from "./sheet.js";
import { recall, remember } from "./stored.js";
import { toast } from "./toast.js";
import { t, word } from "./words.js";

/** @import {Command} from "./types.js" */
/**
 * @typedef {object} Telling How a command that went through is confirmed.
 * @property {string} what Its name.
 * @property {boolean} quiet Not at all, and with no Undo.
 * @property {boolean} outcome With what came of it, which the referee could not know beforehand.
 */
/** @typedef {{id: string, match: number, what: string}} Given */

const ATTEMPTS = 4;
const ATTEMPT_MS = 3000;
const RETRY_MS = 600;
// For this long, and while its form is open, a command that went unanswered is the same one when it is given again.
const DOUBT_MS = 120_000;
const MOST_UNDONE = 50;

/** @type {Map<string, Promise<string | null>>} */
const sending = new Map();
/** @type {Map<string, {id: string, at: number, what: string, isFormOpen: () => boolean}>} */
const unanswered = new Map();
/** By the id of each command sent from here, whether the stream has shown its entry. @type {Map<string, boolean>} */
const arrived = new Map();

/**
 * Sends a command and tells the referee how it went. Resolves to its entry's id, or to null if it did not go through.
 * @param {Command} command @param {Partial<Telling>} [telling]
 */
export function send(command, { what = word("do", command.do), quiet = false, outcome = false } = {}) {
  const key = JSON.stringify([live.state.match, command]);
  const sent = sending.get(key) ?? deliver(key, command, { what, quiet, outcome }).finally(() => sending.delete(key));
  sending.set(key, sent);
  return sent;
}

export function isSending() {
  return sending.size > 0;
}

/** This device's latest command that has not been undone. */
export function lastCommand() {
  return undoable().at(-1);
}

/** @param {Given} given */
export async function undo(given) {
  const settled = () => keepUndoable(undoable().filter((one) => one.id !== given.id));
  if (given.match !== live.state.match) return;
  if (await send({ do: "void", entry: given.id }, { quiet: true })) {
    toast(t("ui.sent.undone", { what: given.what }));
    settled();
  } else if (live.connected) settled();
}

/** Why the rules would refuse each of some commands now. */
export class Refusals {
  /** @type {Remote<{refusals: (string | null)[]}>} */
  #remote = new Remote();

  /** @param {Command[]} commands @returns {(string | null | undefined)[]} */
  of(commands) {
    return this.#remote.read("/api/check", { body: { commands }, version: live.version })?.refusals ?? [];
  }
}

/** Oldest first. They are stored, since a phone reloads a page whenever it likes. */
function undoable() {
  return recall("undoable", /** @type {Given[]} */ ([])).filter((one) => one.match === live.state.match);
}

/** @param {Given[]} commands */
function keepUndoable(commands) {
  remember("undoable", commands.slice(-MOST_UNDONE));
}

/** @param {string} key @param {Command} command @param {Telling} telling */
async function deliver(key, command, telling) {
  const { what } = telling;
  const isFormOpen = watchSheet();
  const doubt = unanswered.get(key);
  const isRepeat = doubt && (Date.now() - doubt.at < DOUBT_MS || doubt.isFormOpen());
  // A stop must never be mistaken for an earlier one that has since been released.
  const id = isRepeat && command.do !== "halt" ? doubt.id : newId();
  const match = live.state.match;
  unanswered.delete(key);
  if (!arrived.has(id)) arrived.set(id, false);
  try {
    await post({ ...command, id });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const keepInDoubt = () => unanswered.set(key, { id, at: Date.now(), what, isFormOpen });
    if (error.status === 0 || error.status >= 500) keepInDoubt();
    if (error.status) toast(error.message, { trouble: true });
    else {
      const run = async () => {
        keepInDoubt();
        // A form left open would invite another tap on its button, and that would be a new command.
        if (match === live.state.match && (await send(command, telling)) && isFormOpen()) closeSheets();
      };
      toast(t("ui.sent.unanswered", { what }), { trouble: true, stays: true, action: { label: t("ui.retry"), run } });
    }
    return null;
  } finally {
    redraw();
  }
  if (!telling.quiet) acknowledge({ id, match, what }, telling.outcome ? String(command.entry ?? id) : null);
  return id;
}

/** @param {Given} given @param {string | null} outcomeId The entry that says what came of it. */
async function acknowledge(given, outcomeId) {
  const action = { label: t("ui.undo"), run: () => undo(given) };
  if (given.match === live.state.match) keepUndoable([...undoable(), given]);
  toast(given.what, { action });
  if (!outcomeId) return;
  const found = await json(withQuery("/api/entry", { id: outcomeId }), { patienceMs: ATTEMPT_MS }).catch(() => null);
  if (found && lastCommand()?.id === given.id) toast(found.entry.text, { action });
}

/** @param {Command & {id: string}} body */
async function post(body) {
  // A release that got through late could lift a stop that was given since.
  const attempts = body.do === "halt" && !body.on ? 1 : ATTEMPTS;
  for (let attempt = 1; ; attempt++) {
    try {
      await json("/api/commands", { body, patienceMs: ATTEMPT_MS });
      return;
    } catch (error) {
      if (arrived.get(body.id)) return;
      if (attempt === attempts || (error instanceof ApiError && error.status)) throw error;
      await sleep(RETRY_MS);
    }
  }
}

function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  return `tap-${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

on.entry.push(({ id }) => arrived.has(id) && arrived.set(id, true));
// Once a command is known to have got through, and its form is closed, the same one again is a new one.
on.tick.push(() => {
  for (const [key, { id, what }] of unanswered) {
    if (!arrived.get(id) || isSheetOpen()) continue;
    unanswered.delete(key);
    toast(t("ui.sent.arrived", { what }));
  }
});
