// The run that each of this tab's branches came from.

import { recall, remember } from "../lib/memory.js";

/**
 * @typedef {object} Original
 * @property {string} id
 * @property {number} step where the branch leaves it
 * @property {import("./types.js").Frame["curves"]} curves
 * @property {import("./settings.js").Settings} settings make it anew, should the server let it go
 */

const MOST = 12; // each holds about 45 kB of curves

/** @type {[string, Original][]} */
let known = recall("originals") ?? [];

/**
 * @param {string} branch its id
 * @param {Original} original
 */
export function keepOriginal(branch, original) {
  known = [...known.slice(1 - MOST), [branch, original]];
  remember("originals", known);
}

/** @param {string} branch its id */
export function originalOf(branch) {
  return known.find(([id]) => id === branch)?.[1] ?? null;
}
