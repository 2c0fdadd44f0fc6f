// Line icons on a grid of 24. They are decoration: the text beside one carries its meaning.

import { h } from "./dom.js";

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18";
const BOX = "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2";
const CELL = "M3 7h16v10H3zM22 11v2";
const WAVES = "M2.5 9a14 14 0 0 1 19 0M6 13a9 9 0 0 1 12 0M9.5 16.5a4 4 0 0 1 5 0M12 20h.01";

/** @type {Record<string, string>} */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  battery_ok: `${CELL}M7 10.5v3M11 10.5v3M15 10.5v3`,
  battery_low: `${CELL}M7 10.5v3`,
  battery_flat: `${CELL}M6 21L16 3`,
  battery_unknown: CELL,
  board: "M7 7h10v10H7zM10 3v4M14 3v4M10 17v4M14 17v4M3 10h4M3 14h4M17 10h4M17 14h4",
  calendar: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  camera: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  check: "M4 12.5l5 5L20 6.5",
  clock: `${RING}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6L6 18",
  die: `${BOX}M8.5 8.5h.01M15.5 8.5h.01M12 12h.01M8.5 15.5h.01M15.5 15.5h.01`,
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  driver: "M12 4a4 4 0 1 0 0 8a4 4 0 1 0 0-8M4.5 21c0-4 3-6 7.5-6s7.5 2 7.5 6",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  folder: "M3 6h7l2 3h9v10H3z",
  forbidden: `${RING}M6 6l12 12`,
  forward: "M9 5l7 7-7 7",
  freeze: "M12 3v18M4.2 7.5l15.6 9M19.8 7.5l-15.6 9M9.5 4l2.5 2.5L14.5 4M9.5 20l2.5-2.5 2.5 2.5",
  hit: "M12 5a7 7 0 1 0 0 14a7 7 0 1 0 0-14M12 2v6M12 16v6M2 12h6M16 12h6",
  info: `${RING}M12 11v6M12 7.5h.01`,
  link_up: WAVES,
  link_lost: `${WAVES}M4 3l16 18`,
  list: "M9 6h11M9 12h11M9 18h11M4 6h.01M4 12h.01M4 18h.01",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  menu: "M4 6h16M4 12h16M4 18h16",
  merge: "M6 21v-4l6-6 6 6v4M12 11V3M8 7l4-4 4 4",
  moving: "M5 6l6 6-6 6M13 6l6 6-6 6",
  pause: "M8 5v14M16 5v14",
  plane: "M12 3v17M12 8l9 6v1l-9-2-9 2v-1zM8.5 21l3.5-2 3.5 2",
  play: "M7 4.5v15L19 12z",
  plus: "M12 5v14M5 12h14",
  print: "M7 9V3h10v6M7 17H4V9h16v8h-3M7 14h10v7H7z",
  qr: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h-2zM20 14v.01M14 20h.01M18 20h2v-2",
  question: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 1-1 1.7M12 17h.01`,
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  repair: "M14.5 3.5a5.5 5.5 0 0 0-5 7.5L3.5 17l3.5 3.5 6-6a5.5 5.5 0 0 0 7.5-5.5l-3.5 2.5L13 8z",
  return: "M20 5v6a4 4 0 0 1-4 4H4M9 10l-5 5 5 5",
  screen: "M3 5h18v12H3zM8 21h8M12 17v4",
  shield: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9c-4.5-1.5-8-4.5-8-9V6z",
  shell: "M9 21V9c0-3 2-5 3-6 1 1 3 3 3 6v12zM9 11h6M7.5 21h9",
  soldier: "M7 9a5 5 0 0 1 10 0zM9 9v1a3 3 0 0 0 6 0V9M5 21c0-4 3-5.5 7-5.5s7 1.5 7 5.5",
  sound: "M4 9v6h4l5 4V5L8 9zM16.5 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  star: "M12 3l2.7 5.8 6.3.8-4.6 4.3 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z",
  stop: "M8.3 3h7.4L21 8.3v7.4L15.7 21H8.3L3 15.7V8.3zM8 12h8",
  tank: "M5.5 13h13a3 3 0 0 1 0 6h-13a3 3 0 0 1 0-6M6.5 13L8 7h6l1.5 6M15 9h7M7 16h.01M12 16h.01M17 16h.01",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3.5c0 3 1.5 5 3.5 5M17 6h3.5c0 3-1.5 5-3.5 5M12 15v5M8 20h8",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  unlock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 7.5-2",
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
  warning: "M12 3.5l10 17H2zM12 10v4.5M12 17.5h.01",
  wave: "M2 12h4l3-7 5 14 3-7h5",
};

/** @param {string} name */
export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
}
