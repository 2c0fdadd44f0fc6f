// The club as the daemon last told it: its garage, who has come today, and the line-up.

import { json, Remote } from "../base/api.js";
import { live } from "../base/live.js";
import { recall } from "../base/stored.js";
import { attempt } from "../base/toast.js";
import { label, learnSides, t } from "../base/words.js";

/** @import {ClubReply} from "api" */
/** @typedef {ClubReply} Club */
/** @typedef {Club["players"][number]} Player */

const PATIENCE_MS = 8000;

/** @type {Remote<Club>} */
export const remote = new Remote();
let queue = Promise.resolve();

/** Call it from a view. */
export function readClub() {
  const { club, match, phase } = live.state;
  const found = remote.read("/api/club", { version: `${club} ${match} ${phase} ${new Date().getDate()}` });
  learnSides(found?.line_up ?? undefined);
  return found;
}

/**
 * Sends a change after all those before it, so that quick taps count in their order. Throws what the daemon refuses.
 * @param {string} path @param {object} [body] @returns {Promise<Club>}
 */
export function post(path, body = {}) {
  const sent = queue.then(async () => remote.take(await json(`/api/${path}`, { body, patienceMs: PATIENCE_MS })));
  queue = sent.then(
    () => {},
    () => {},
  );
  return sent;
}

/** The same, but a refusal is shown and gives undefined. @param {string} path @param {object} [body] */
export function change(path, body) {
  return attempt(() => post(path, body));
}

/** The id of the driver who has picked their name on this device, if any. */
export function ownDriver() {
  return recall("driver", "");
}

/** The line-up, while its battle is still to come. @param {Club} club */
export function comingLineUp({ line_up: lineUp }) {
  return lineUp?.status === "played" ? null : lineUp;
}

/** @param {Club} club @param {string | null} side */
export function playersOf(club, side) {
  return club.players.filter((player) => player.side === side);
}

/** Those of the tanks that sit out the battle at check-in. Call it from a view. */
export function benchedBoards() {
  const club = readClub();
  const benched = club?.line_up?.status === "opened" ? playersOf(club, null) : [];
  return benched.map((player) => club?.vehicles.find(({ id }) => id === player.vehicle)?.board);
}

/** @param {Club} club @param {string | null} side Null is the bench. */
export function placeName(club, side) {
  if (side === null) return t("ui.day.bench");
  return club.line_up?.free_for_all ? t("ui.day.field") : label("side", side);
}
