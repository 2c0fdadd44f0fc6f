// Tones and speech, made in the browser. A browser stays silent until the page has been touched once.

import { recall, remember } from "./stored.js";
import { words } from "./words.js";

const NOTE_S = 0.14;
// When many things happen at once, speech must not fall minutes behind.
const MAX_QUEUED = 5;
/** The notes of each, in hertz. */
const TUNES = {
  hit: [220],
  kill: [392, 262, 196],
  good: [523, 659, 784],
  warning: [880, 660, 880, 660],
  question: [587, 880],
  bell: [1047, 1047, 1047],
};
/** For the whole field to hear. Their notes sound together, and are held. */
const SIGNALS = {
  count: { notes: [660], seconds: 0.18 },
  go: { notes: [1320, 660], seconds: 0.8 },
  horn: { notes: [233, 294, 349], seconds: 2 },
};
const FADE_S = 0.03;

/** @typedef {keyof typeof TUNES | keyof typeof SIGNALS} Tune */

export const sound = recall("sound", { tones: true, speech: false });

/** @type {AudioContext | undefined} */
let audio;
let touched = false;
let queued = 0;

export function keepSoundSettings() {
  remember("sound", sound);
}

/** Whether sounds are wanted, but the browser waits for a touch. A kiosk, or OBS, may allow them without one. */
export function isSoundBlocked() {
  audio ??= new AudioContext();
  return sound.tones && audio.state !== "running";
}

/** Plays a tune and speaks a text, as far as the settings allow. @param {Tune | null} tune @param {string} [text] */
export function callOut(tune, text) {
  if (tune && sound.tones && audio?.state === "running") {
    if (tune === "count" || tune === "go" || tune === "horn") signal(audio, SIGNALS[tune]);
    else play(audio, TUNES[tune]);
  }
  if (text && sound.speech && "speechSynthesis" in window) speak(text);
}

/** @param {AudioContext} context @param {number[]} notes */
function play(context, notes) {
  notes.forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_S;
    const [tone, volume] = [new OscillatorNode(context, { type: "triangle", frequency }), new GainNode(context)];
    volume.gain.setValueAtTime(0.6, start).exponentialRampToValueAtTime(0.01, start + NOTE_S * 1.5);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + NOTE_S * 1.5);
  });
}

/** @param {AudioContext} context @param {{notes: number[], seconds: number}} signal */
function signal(context, { notes, seconds }) {
  const [end, level, volume] = [context.currentTime + seconds, 0.7 / notes.length, new GainNode(context)];
  volume.gain.value = level;
  volume.gain.setValueAtTime(level, end - FADE_S).linearRampToValueAtTime(0, end);
  volume.connect(context.destination);
  for (const frequency of notes) {
    const tone = new OscillatorNode(context, { type: "sawtooth", frequency });
    tone.connect(volume);
    tone.start();
    tone.stop(end);
  }
}

/** @param {string} text */
function speak(text) {
  queued = speechSynthesis.speaking ? queued + 1 : 0;
  if (queued > MAX_QUEUED) {
    speechSynthesis.cancel();
    queued = 0;
  }
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = words.language;
  speechSynthesis.speak(utterance);
}

addEventListener(
  "click",
  () => {
    // WebKit speaks nothing until it has once been asked to during a tap.
    if (!touched && "speechSynthesis" in window) speechSynthesis.speak(new SpeechSynthesisUtterance(""));
    touched = true;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume();
  },
  true,
);
