import { find, findAll } from "../../lib/dom.js";
import { positionOf } from "../../lib/wording.js";
import * as neuron from "../../views/models/neuron.js";
import * as pretrained from "../../views/models/pretrained.js";
import * as network from "./network.js";

/** @typedef {import("../../net/session.js").Shown} Shown */
/** @typedef {import("./panels.js").Lab} Lab */
/** @typedef {(part: HTMLElement, lab: Lab) => (shown: Shown) => void} Mount */

/**
 * By `viewOf`. Each fills the part of a panel that is marked `data-model` with its name.
 * @type {Record<string, {weights: Mount, gradient: Mount}>}
 */
const MODELS = { neuron, network, pretrained };

/** @param {Shown["run"]} run */
export function viewOf(run) {
  return run.model === "network" ? run.model : positionOf(run);
}

/**
 * A panel that shows the inside of whichever model the run has.
 * @param {"weights" | "gradient"} id
 * @param {Lab} lab
 * @returns {(shown: Shown) => void}
 */
export function modelPanel(id, lab) {
  const panel = find(`#${id}`);
  const parts = findAll("[data-model]", panel);
  /** @type {Record<string, ReturnType<Mount>>} */
  const mounted = {};
  return (shown) => {
    const model = viewOf(shown.run);
    for (const part of parts) part.toggleAttribute("hidden", part.dataset.model !== model);
    mounted[model] ??= MODELS[model]?.[id](find(`:scope > [data-model=${model}]`, panel), lab);
    mounted[model]?.(shown);
  };
}
