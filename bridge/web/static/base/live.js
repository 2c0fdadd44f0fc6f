// The match as the daemon last told it. The stream is read with fetch, since EventSource cannot send the token.

import { ApiError, request, setToken, sleep, token, withQuery } from "./api.js";
import { redraw } from "./dom.js";
import { learnSides } from "./words.js";

/** @import {Entry, State, Vehicle} from "./types.js" */

// The daemon sends something every 2 s.
const SILENCE_MS = 3500;
// On bad Wi-Fi a new connection can take longer than that.
const CONNECT_MS = 8000;
const RECONNECT_MS = 700;
const TICK_MS = 200;
const FLOOD_MS = 150;

export const live = {
  /** Set before any screen is drawn. @type {State} */
  state: /** @type {any} */ (null),
  connected: false,
  /** Rises whenever the log may have changed. */
  version: 0,
  /** Rises whenever all that was loaded of the log must be loaded again. */
  epoch: 0,
};

/**
 * @typedef {object} Listeners
 * @property {((entry: Entry) => void)[]} entry A new or changed entry.
 * @property {((before: State, after: State) => void)[]} state
 * @property {((connected: boolean) => void)[]} connection
 * @property {(() => void)[]} signedOut The daemon has refused the token.
 * @property {(() => void)[]} tick Five times a second.
 */
/** Push a function to hear of each. @type {Listeners} */
export const on = { entry: [], state: [], connection: [], signedOut: [], tick: [] };

let reading = new AbortController();
let lastEventId = "";
// By the wall clock, which runs on while a phone sleeps.
let heardAt = 0;
let askedAt = 0;
let clockSetAt = 0;

/** The game clock, counted on from the daemon's last word. It stands still while the page is out of touch. */
export function clockS() {
  return live.state.clock_s + (live.state.phase === "running" ? sinceS() : 0);
}

/** The bridge's time, which runs in every phase. */
export function nowMs() {
  return live.state.now_ms + sinceS() * 1000;
}

/** Each vehicle with its id, of one side or of both. @param {string} [side] @returns {[string, Vehicle][]} */
export function vehicles(side) {
  return Object.entries(live.state.vehicles).filter(([, vehicle]) => !side || vehicle.side === side);
}

/** @param {string} id */
export function nameOf(id) {
  return live.state.vehicles[id]?.name ?? id;
}

/** Starts afresh, after the token or the language has changed. */
export function reconnect() {
  lastEventId = "";
  reading.abort("afresh");
}

/** Follows the stream for as long as the page is open. */
export async function follow() {
  setInterval(tick, TICK_MS);
  document.addEventListener("visibilitychange", tick);
  addEventListener("offline", () => reading.abort());
  for (;;) {
    reading = new AbortController();
    askedAt = Date.now();
    await read(reading.signal).catch(signOutIfRefused);
    if (reading.signal.reason === "afresh") continue;
    setConnected(false);
    await sleep(RECONNECT_MS);
  }
}

/** @param {unknown} error */
function signOutIfRefused(error) {
  if (!(error instanceof ApiError && error.status === 401 && token())) return;
  setToken(null);
  reconnect();
  for (const listener of on.signedOut) listener();
}

function sinceS() {
  return live.connected ? (performance.now() - clockSetAt) / 1000 : 0;
}

function tick() {
  const now = Date.now();
  if (now - heardAt > SILENCE_MS) {
    setConnected(false);
    if (now - Math.max(heardAt, askedAt) > (heardAt < askedAt ? CONNECT_MS : SILENCE_MS)) reading.abort();
  }
  if (!live.state) return;
  for (const listener of on.tick) listener();
  redraw();
}

/** @param {boolean} connected */
function setConnected(connected) {
  if (connected === live.connected) return;
  if (!connected) live.state.clock_s = clockS();
  live.connected = connected;
  for (const listener of on.connection) listener(connected);
  redraw();
}

/** @param {AbortSignal} signal */
async function read(signal) {
  const { body } = await request(withQuery("/api/stream", { after: lastEventId }), { signal });
  if (!body) return;
  if (!lastEventId) forgetLog();
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let [unread, drawnAt] = ["", 0];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    heardAt = Date.now();
    const events = (unread + decoder.decode(chunk.value, { stream: true })).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) take(event);
    // In a flood, the next tick draws what this leaves.
    if (performance.now() - drawnAt < FLOOD_MS) continue;
    drawnAt = performance.now();
    redraw();
  }
}

/** @param {string} event */
function take(event) {
  const fields = Object.fromEntries(event.split("\n").map((line) => line.split(/: (.*)/s)));
  lastEventId = fields.id ?? lastEventId;
  if (fields.event === "reset") forgetLog();
  else if (fields.event === "state") takeState(JSON.parse(fields.data));
  else if (fields.event === "ping") takeState({ ...live.state, ...JSON.parse(fields.data) });
  else if (fields.event === "entry") {
    live.version += 1;
    const entry = JSON.parse(fields.data);
    for (const listener of on.entry) listener(entry);
  }
}

function forgetLog() {
  live.epoch += 1;
  live.version += 1;
}

/** @param {State} state */
function takeState(state) {
  const before = live.state;
  // Without a prototype, so that no id that a club chooses ("constructor") is found where there is none.
  for (const table of [state.vehicles, state.boards]) Object.setPrototypeOf(table, null);
  live.state = state;
  learnSides(state);
  clockSetAt = performance.now();
  setConnected(true);
  if (before?.match === state.match) for (const listener of on.state) listener(before, state);
}
