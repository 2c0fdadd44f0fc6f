// The answers to an open question. Each is one tap.

import { send } from "../base/commands.js";
import { button } from "../base/controls.js";
import { h } from "../base/dom.js";
import { viewed } from "../base/viewed.js";
import { label, t } from "../base/words.js";
import { isOut, withDriver } from "./card.js";

/** @import {Remote} from "../base/api.js" */
/** @import {Dossier, Entry} from "../base/types.js" */
/** @typedef {[label: string, set: Record<string, unknown>]} Answer */

export const FACES = [1, 2, 3, 4, 5, 6];
export const CALIBRES = ["small", "medium", "large"];

/** By entry, all its dice, while some are still on their way to the daemon. @type {Map<string, number[]>} */
const throwing = new Map();

/** Who may have fired at `target`: enemies that can still fire come first. @param {string} target */
export function gunsAimedAt(target) {
  const { vehicles } = viewed.state;
  const side = vehicles[target]?.side;
  const rank = (/** @type {import("../base/types.js").Vehicle} */ one) =>
    2 * Number(isOut(one)) + Number(one.side === side);
  return Object.entries(vehicles)
    .filter(([id, vehicle]) => id !== target && vehicle.calibre)
    .sort(([, one], [, other]) => rank(one) - rank(other));
}

/** For the entry that `remote` holds, if it asks anything. @param {Remote<Dossier>} remote */
export function answerButtons(remote) {
  const dossier = remote.value;
  if (!dossier?.entry.needs) return null;
  const { entry } = dossier;
  const buttons =
    entry.needs === "dice"
      ? FACES.map((face) => button(face, () => addDie(remote, dossier, face)))
      : answers(entry).map(([text, set]) =>
          button(text, () => answer(dossier, text, set), { key: JSON.stringify(set) }),
        );
  return h("div.answers", { key: entry.id, class: `needs-${entry.needs}` }, buttons);
}

/** For an aiming entry: naming who fired makes it a hit. @param {Dossier} dossier */
export function shooterButtons(dossier) {
  const { kind, standing, details } = dossier.entry;
  if (kind !== "aiming" || !details.zone || standing === "void") return null;
  const guns = gunsAimedAt(details.target).map(([shooter, gun]) =>
    button(withDriver(gun), () => answer(dossier, gun.name, { shooter }), { key: shooter }),
  );
  return [h("p", null, t("ui.question.was_a_hit")), h("div.answers.needs-shooter", null, guns)];
}

/** The dice tapped so far for an entry that waits for more. @param {Entry | undefined} entry */
export function diceSoFar(entry) {
  const dice = entry?.needs === "dice" ? (throwing.get(entry.id) ?? entry.details.dice) : [];
  return dice.length > 0 && thrownDice(dice);
}

/** @param {number[]} dice */
export function thrownDice(dice) {
  return h("output.row", null, ...dice.map((face) => h("b.thrown", null, face)));
}

/** @param {Dossier} dossier @param {string} text @param {Answer[1]} set */
function answer({ entry, seen }, text, set) {
  const what = t("ui.question.answered", { answer: text });
  return send({ do: "amend", entry: entry.id, set }, { what, tell: "outcome", seen });
}

/**
 * A die that is tapped before the last is answered waits its turn.
 * @param {Remote<Dossier>} remote @param {Dossier} first @param {number} face
 */
async function addDie(remote, first, face) {
  const { id, details } = first.entry;
  if (throwing.get(id)?.push(face)) return;
  const dice = [...details.dice, face];
  throwing.set(id, dice);
  /** @type {Dossier | undefined} */
  let dossier = first;
  for (let count = dice.length; count <= dice.length; count++) {
    const isNext = dossier?.entry.id === id && dossier.entry.needs === "dice";
    if (!dossier || !isNext || dossier.entry.details.dice.length !== count - 1) break;
    if (!(await answer(dossier, String(dice[count - 1]), { dice: dice.slice(0, count) }))) break;
    dossier = await remote.reload();
  }
  throwing.delete(id);
}

/** @param {Entry} entry @returns {Answer[]} */
function answers({ needs, details }) {
  switch (needs) {
    case "die":
      return FACES.map((die) => [String(die), { die }]);
    case "frontal":
      return [
        [t("ui.question.front"), { frontal: true }],
        [t("ui.question.side"), { frontal: false }],
      ];
    case "zone":
      return details.zones.map((/** @type {string} */ zone) => [label("zone", zone), { zone }]);
    case "shooter":
      return [...shooters(details), [t("ui.question.deny"), { allow: false }]];
    default:
      return [
        [t("ui.question.allow"), { allow: true }],
        [t("ui.question.deny"), { allow: false }],
      ];
  }
}

/** @param {Record<string, any>} details @returns {Answer[]} */
function shooters({ target, candidates }) {
  const guns = gunsAimedAt(target).filter(([id]) => candidates?.includes(id) ?? true);
  /** @type {Answer[]} */
  const calibres = CALIBRES.map((calibre) => [label("calibre", calibre), { calibre }]);
  return [...guns.map(([shooter, gun]) => /** @type {Answer} */ ([withDriver(gun), { shooter }])), ...calibres];
}
