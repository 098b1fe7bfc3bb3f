import { act, find, findAll, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { numberIn } from "../../lib/wording.js";

/** @import {Recipe} from "../../state/types.js" */

const NEW_LAYER = 4;

/** On features the switch has no position for one neuron, so the last layer may go too. @param {Recipe} recipe */
function fewestLayers({ features }) {
  return features === "pretrained" ? 0 : 1;
}

/**
 * The controls that add and remove units and layers, and choose the activation.
 * @param {HTMLElement} root
 * @param {(change: (run: {recipe: Recipe}) => Partial<Recipe> | null) => Promise<void>} reshape
 * @returns {(recipe: Recipe) => void}
 */
export function shapeControls(root, reshape) {
  const counters = findAll(".net-sizes .counter-pill", root);
  const fields = counters.map((counter) => find("input", counter, HTMLInputElement));
  const mostUnits = Number(root.dataset.mostUnits);
  /** @type {Recipe | null} */
  let shown = null;

  /** A layer with no units goes. @param {(hidden: number[]) => number[]} change */
  const resize = (change) =>
    reshape(({ recipe }) => {
      const hidden = change(recipe.hidden).filter((count) => count !== 0);
      const enough = hidden.length >= fewestLayers(recipe);
      const fits = recipe.hidden.length && enough && hidden.length <= counters.length;
      return fits && String(hidden) !== String(recipe.hidden)
        ? { hidden, activation: hidden.length ? recipe.activation : "relu" }
        : null;
    });
  /** @type {(layer: number, change: (count: number) => number) => Promise<void>} */
  const recount = (layer, change) =>
    resize((hidden) => hidden.map((count, i) => (i === layer ? change(count) : count)));

  act(root, {
    "add-layer": () => resize((hidden) => [...hidden, NEW_LAYER]),
    "drop-layer": () => resize((hidden) => hidden.slice(0, -1)),
    activation(button) {
      const activation = /** @type {Recipe["activation"]} */ (button.getAttribute("value"));
      return reshape(({ recipe }) => (recipe.activation === activation ? null : { activation }));
    },
  });
  for (const [layer, field] of fields.entries()) {
    act(counters[layer], {
      "add-unit": () => recount(layer, (count) => Math.min(mostUnits, count + 1)),
      "drop-unit": () => recount(layer, (count) => count - 1),
    });
    field.addEventListener("change", async () => {
      try {
        const count = numberIn(field.value, t("Units"), true);
        await recount(layer, () => count);
      } catch (error) {
        field.value = String(shown?.hidden[layer]); // a refused size gives way to the real one
        throw error;
      }
    });
  }

  // Not `disabled`, which would drop the keyboard's focus at the limit.
  /** @type {(action: string, within: HTMLElement, spent: boolean) => void} */
  const limit = (action, within, spent) => {
    find(`[data-do=${action}]`, within).ariaDisabled = String(spent);
  };
  return (recipe) => {
    if (recipe === shown) return;
    const { hidden, activation } = recipe;
    for (const [layer, counter] of counters.entries()) {
      counter.hidden = layer >= hidden.length;
      if (hidden[layer] !== shown?.hidden[layer]) fields[layer].value = String(hidden[layer] ?? "");
      limit("add-unit", counter, hidden[layer] === mostUnits);
      limit("drop-unit", counter, String(hidden) === "1" && fewestLayers(recipe) > 0);
    }
    shown = recipe;
    limit("add-layer", root, hidden.length === counters.length);
    limit("drop-layer", root, hidden.length === fewestLayers(recipe));
    show(root, { layers: String(hidden.length) });
    for (const button of findAll("[data-do=activation]", root)) {
      button.ariaPressed = String(button.getAttribute("value") === activation);
    }
  };
}
