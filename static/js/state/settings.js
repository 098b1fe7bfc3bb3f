// One table maps a run's settings to the address and back.

import { facts } from "../lib/facts.js";
import { parseNumber } from "../lib/format.js";

/** @typedef {import("./types.js").NewRun} Settings */
/** @typedef {{plain?: unknown, read: (text: string) => unknown, write?: (value: any) => string}} Setting */

// Text that makes no sense goes to the server as it is, and comes back as a clear refusal.
/** @param {string} text */
const number = (text) => parseNumber(text) ?? text;

export const READERS = {
  flag: String,
  choice: String,
  number,
  whole: number,
  sizes: (/** @type {string} */ text) => text.split(",").map(number),
};

/** @type {Record<string, Setting>} */
const SETTINGS = {
  dataset: { read: String },
  alpha: { read: number },
  changes: {
    plain: "",
    read: (text) => text.split("_").map((change) => change.split("~").map(number)),
    write: (changes) => changes.map((/** @type {number[]} */ pair) => pair.join("~")).join("_"),
  },
  steps: { plain: facts.steps, read: number },
  ...Object.fromEntries(
    facts.options.map((each) => [each.name, { plain: each.default, read: READERS[each.kind] }]),
  ),
};

/**
 * @param {URLSearchParams} query
 * @returns {Settings}
 */
export function readSettings(query) {
  const given = Object.entries(SETTINGS).filter(([name]) => query.get(name));
  return Object.fromEntries(given.map(([name, { read }]) => [name, read(query.get(name) ?? "")]));
}

/**
 * Only what differs from the plain algorithm.
 * @param {Settings} settings
 */
export function writeSettings(settings) {
  const query = new URLSearchParams();
  for (const [name, { plain, write = String }] of Object.entries(SETTINGS)) {
    const text =
      name in settings ? write(settings[/** @type {keyof Settings} */ (name)]) : String(plain);
    if (text !== String(plain)) query.set(name, text);
  }
  return query;
}

/**
 * The settings that reproduce a run.
 * @param {string} dataset
 * @param {import("./types.js").Recipe} recipe
 * @param {[number, number][]} alphas
 * @param {number} steps
 * @returns {Settings}
 */
export function settingsOf(dataset, recipe, [[, alpha], ...changes], steps) {
  return { dataset, alpha, changes, steps, ...recipe };
}

/**
 * Named experiments. α is a multiple of 2/L, so that each makes its point on any dataset.
 * @type {Map<string, {settings?: Settings, times?: number}>}
 */
export const EXPERIMENTS = new Map([
  ["slow", { times: 0.01 }],
  ["right", {}],
  ["zigzag", { times: 1.38 }],
  ["spikes", { times: 28 }],
  ["overfit", { settings: { pictures: 20, center: true } }],
  ["noise", { settings: { shuffle_labels: true, center: true } }],
]);
