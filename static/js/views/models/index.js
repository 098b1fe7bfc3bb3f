import { find, findAll } from "../../lib/dom.js";
import * as neuron from "./neuron.js";

/** @typedef {import("../../net/session.js").Shown} Shown */
/**
 * @typedef {object} Lab
 * @property {import("../../state/focus.js").Focus} focus
 * @property {(name: string) => unknown} openTool
 */
/** @typedef {(part: HTMLElement, lab: Lab) => (shown: Shown) => void} Mount */

/**
 * By `run.model`. Each fills the part of a panel that is marked `data-model` with its name.
 * @type {Record<string, {weights: Mount, gradient: Mount}>}
 */
const MODELS = { neuron };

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
    const { model } = shown.run;
    for (const part of parts) part.toggleAttribute("hidden", part.dataset.model !== model);
    mounted[model] ??= MODELS[model]?.[id](find(`:scope > [data-model=${model}]`, panel), lab);
    mounted[model]?.(shown);
  };
}
