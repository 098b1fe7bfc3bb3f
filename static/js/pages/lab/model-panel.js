import { find, findAll } from "../../lib/dom.js";
import { positionOf } from "../../lib/wording.js";
import * as neuron from "../../views/models/neuron.js";

/** @typedef {import("../../net/session.js").Shown} Shown */
/** @typedef {import("./panels.js").Lab} Lab */
/** @typedef {(part: HTMLElement, lab: Lab) => (shown: Shown) => void} Mount */
/** @typedef {{weights: Mount, gradient: Mount}} Views */

/**
 * By `viewOf`. Each fills the part of a panel that is marked `data-model` with its name.
 * @type {Record<string, Views>}
 */
const models = { neuron };
/**
 * The first screen does without these.
 * @type {Record<string, () => Promise<Views>>}
 */
const LATER = {
  network: () => import("./network.js"),
  pretrained: () => import("../../views/models/pretrained.js"),
};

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
    if (!models[model]) {
      LATER[model]?.().then((views) => {
        models[model] = views;
        lab.repaint();
      });
    }
    mounted[model] ??= models[model]?.[id](find(`:scope > [data-model=${model}]`, panel), lab);
    mounted[model]?.(shown);
  };
}
