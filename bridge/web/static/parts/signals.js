// The seconds before a start, and the signals that begin and end a battle. The daemon keeps the count, and only its
// word that the battle has begun gives the start's signal.

import { redraw } from "../base/dom.js";
import { live, nowMs, on } from "../base/live.js";
import { callOut } from "../base/sound.js";

/** @import {State} from "../base/types.js" */

const SECONDS_SOUNDED = 10;
const GO_SHOWN_MS = 1200;

let sounded = { zeroMs: 0, seconds: 0 };
let timer = 0;
let startedAt = -Infinity;

/** Null if nothing is being counted, or if the page is out of touch and cannot know. */
export function secondsToStart() {
  const zeroMs = live.connected ? live.state.starts_at_ms : null;
  return zeroMs === null ? null : Math.max(1, Math.ceil((zeroMs - nowMs()) / 1000));
}

/** Whether a countdown has only just ended in the start. */
export function isGo() {
  return live.state.phase === "running" && !live.state.halt.on && performance.now() - startedAt < GO_SHOWN_MS;
}

/** @param {State} before @param {State} after */
export function phaseSignal(before, after) {
  if (before.phase === "setup" && after.phase === "running" && !after.halt.on) return "go";
  return before.phase !== "ended" && after.phase === "ended" ? "horn" : null;
}

/** @param {State} before @param {State} after */
export function isCalledOff(before, after) {
  return before.starts_at_ms !== null && after.starts_at_ms === null && after.phase === "setup";
}

/** It sets its own timer, since the page's ticks are too coarse for a steady beat. */
function beat() {
  clearTimeout(timer);
  const [seconds, zeroMs] = [secondsToStart(), live.state.starts_at_ms];
  if (seconds === null || zeroMs === null) return;
  // A state that was slow on its way sets the page's clock back, and no second is to sound twice.
  if (zeroMs !== sounded.zeroMs || seconds < sounded.seconds) {
    sounded = { zeroMs, seconds };
    if (seconds <= SECONDS_SOUNDED) callOut("count");
  }
  if (seconds > 1) timer = setTimeout(beat, zeroMs - nowMs() - (seconds - 1) * 1000 + 1);
  redraw();
}

on.tick.push(beat);
on.state.push((before, after) => {
  if (before.starts_at_ms !== null && phaseSignal(before, after) === "go") startedAt = performance.now();
  beat();
});
