// One table maps a run's settings to the address and back.

import { facts } from "../lib/facts.js";
import { parseCount, parseNumber } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { Refusal } from "../lib/notice.js";

/** @typedef {import("./types.js").NewRun} Settings */
/** @typedef {{plain?: unknown, read: (text: string) => unknown, write?: (value: any) => string}} Setting */

// Text that makes no sense goes to the server as it is, and comes back as a clear refusal.
/** @param {string} text */
const number = (text) => parseNumber(text) ?? text;
/** @param {string} text */
const count = (text) => parseCount(text) ?? text;

/** @param {string} text such as 100~0.01_300~0.002 */
function readChanges(text) {
  const changes = text.split("_").map((change) => change.split("~").map(parseNumber));
  if (changes.every((pair) => pair.length === 2 && Number.isInteger(pair[0]) && pair[1] !== null)) {
    return changes;
  }
  throw new Refusal(t("In the address, write each change of α as step~α: changes=100~0.01."), 422);
}

export const READERS = {
  flag: String,
  choice: String,
  number,
  whole: count,
  sizes: (/** @type {string} */ text) => text.split(",").map(number),
};

/** @type {Record<string, Setting>} */
const SETTINGS = {
  dataset: { read: String },
  alpha: { read: number },
  changes: {
    plain: "",
    read: readChanges,
    write: (changes) => changes.map((/** @type {number[]} */ pair) => pair.join("~")).join("_"),
  },
  steps: { plain: facts.steps, read: count },
  ...Object.fromEntries(
    facts.options.map((each) => [each.name, { plain: each.default, read: READERS[each.kind] }]),
  ),
};

/** These say how a run begins. They leave the address once it has. */
const OPENING = { experiment: { read: String }, step: { read: count } };

/**
 * @param {URLSearchParams} query
 * @returns {Settings}
 */
export function readSettings(query) {
  const given = Object.entries({ ...SETTINGS, ...OPENING }).filter(([name]) => query.get(name));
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
