// What the diagram shows and says: of a picture's whole way to z, or phase by phase through a step.

import { fixed, significant } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { signed } from "./painter.js";

/** @import {Backflow, Flow} from "../../state/types.js" */
/**
 * @typedef {Pick<import("./painter.js").Scene, "lit" | "adds" | "pulse"> & {
 *   words: string, answer: Flow | null, nudges?: import("../../state/types.js").Tiles}} Phase
 */

/** @type {Phase} */
export const NOTHING = { words: "", lit: [], adds: null, pulse: null, answer: null };

/** @type {(values: number[], counts: (value: number) => boolean) => {count: number, total: number}} */
const tally = (values, counts) => ({ count: values.filter(counts).length, total: values.length });
/** @param {number[]} sums */
const firing = (sums) => tally(sums, (z) => z > 0);

/** @param {Flow} flow */
function sumInWords({ adds, b, z }) {
  const [pro, con] = [Math.max, Math.min].map((side) =>
    signed(adds.reduce((sum, value) => sum + side(value, 0), 0)),
  );
  const parts = { pro, con, b: signed(b), z: fixed(z, 2) };
  return t("For {pro}, against {con}, b {b}: z ≈ {z}.", parts);
}

/**
 * @param {Flow} flow
 * @returns {Phase}
 */
export function wholeFlow(flow) {
  const fire = t("Units that fire (sum above 0): {count} of {total}.", firing(flow.sums.flat()));
  const words = `${fire}\n${sumInWords(flow)}`;
  return { words, lit: flow.outputs, adds: flow.adds, pulse: null, answer: flow };
}

/**
 * Everything up to the update.
 * @param {Backflow} backflow
 * @param {string[]} names of y = 0 and y = 1
 * @returns {Phase[]}
 */
export function phasesOf({ flow, y, dz, signals, batch, nudges }, names) {
  const whole = wholeFlow(flow);
  const forward = flow.sums.map((sums, layer) => ({
    ...NOTHING,
    words: layer
      ? t(
          "Forward. Layer {layer} weighs what the layer before passes on. Units that fire: {count} of {total}.",
          { layer: layer + 1, ...firing(sums) },
        )
      : t(
          "Forward. Each unit multiplies the picture by its own weights and adds up. Above zero, it fires: here {count} of {total}.",
          firing(sums),
        ),
    lit: flow.outputs.slice(0, layer + 1),
    pulse: { gap: layer, back: false },
  }));
  const backward = signals.map((signal, layer) => ({
    ...whole,
    words: t(
      "Backward. The error returns along the same lines, times each weight and each unit’s slope. In layer {layer} it reaches {count} of {total}.",
      { layer: layer + 1, ...tally(signal, (value) => value !== 0) },
    ),
    lit: signals.map((each, i) => (i < layer ? undefined : each)),
    adds: null,
    pulse: { gap: layer + 1, back: true },
  }));
  const error = { name: names[y], y, p: significant(flow.p), dz: significant(dz) };
  return [
    ...forward,
    {
      ...whole,
      words: `${t("The last neuron weighs the units and adds up.")}\n${sumInWords(flow)}`,
      pulse: { gap: signals.length, back: false },
    },
    {
      ...whole,
      words: t(
        "The picture is “{name}”, so y = {y}. The network says ŷ = {p}, which makes the error dz = {dz}.",
        error,
      ),
    },
    ...backward.reverse(),
    {
      ...NOTHING,
      words: t(
        "Each picture of this step ({batch} in all) does the same. Together they give every unit its nudge dW, which the squares show now.",
        { batch },
      ),
      pulse: { gap: 0, back: true },
      nudges,
    },
  ];
}

/** @type {(alpha: number, before: number, after: number) => string} */
export function updateInWords(alpha, before, after) {
  return t(
    "Every weight has moved against its nudge: W − {alpha}·dW. J was {before} and is now {after}.",
    {
      alpha: significant(alpha),
      before: significant(before, 5),
      after: significant(after, 5),
    },
  );
}
