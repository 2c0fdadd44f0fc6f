// The replies of /api/campaigns. bridge/campaign/shapes.py is their source.

/**
 * @typedef {{id: string, name: string, role: string | null, model: string | null, weapons: string, damage: number}} Figure
 * @typedef {{id: string, name: string, kind: string, size: number, decimated: boolean, figures: Figure[]}} Squad
 * @typedef {{id: string, name: string, side: string, at: string, kind: string, strength: number, marks: string[],
 *   verbs: string[], summary: string, squads?: Squad[]}} Unit
 * @typedef {{at: string, turn: number, text: string}} Contact
 * @typedef {{id: string, name: string, side: string, strength?: number, exit?: string | null, squads?: Squad[]}} Fighter
 * @typedef {{id: string, places: string[], briefing: string[], units: Fighter[], objectives?: number}} Clash
 * @typedef {{id: string, name: string, side: string, effect: string}} Support
 * @typedef {{unit: string, do: string, path?: string[], place?: string} & Record<string, any>} Order
 * @typedef {{side: string, text: string, order: Order, problem: string | null}} Written
 * @typedef {{playable: boolean, match: number | null, abandoned: boolean, result: Record<string, any> | null}} Settling
 * @typedef {{clash: string, text: string}} Flag
 * @typedef {{undo: string | null, clashes: Record<string, Settling>, flags: Flag[], warnings: string[]}} Umpire
 * @typedef {{id: string, name: string, system: string}} Listed
 * @typedef {{reachable: boolean, sides: Record<string, {url: string, qr: string}>}} Links
 * @typedef {Record<string, {cost: number, path: string[]}>} Paths
 *
 * @typedef {object} Campaign
 * @property {string} name
 * @property {"areas" | "hexes"} system
 * @property {string} viewer
 * @property {string[]} sides
 * @property {Record<string, string>} side_names
 * @property {number} turn
 * @property {number} turns
 * @property {string} phase
 * @property {number} step
 * @property {string[]} ready
 * @property {{winner: string | null, points: Record<string, number>} | null} verdict
 * @property {{rows: string[][], names: Record<string, string>, points: Record<string, number>, held: Record<string, string>}} map
 * @property {{roads?: string[][], rivers?: string[][], impassable?: string[], bridges?: string[], mines?: string[],
 *   fortified?: string[], depots?: string[]}} features
 * @property {string[]} conditions
 * @property {Support[]} support
 * @property {Unit[]} units
 * @property {Contact[]} contacts
 * @property {Clash[]} clashes
 * @property {Written[]} orders
 * @property {{turn: number, to: string | null, text: string}[]} news
 * @property {Umpire | null} umpire
 */

export {};
