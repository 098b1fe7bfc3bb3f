import { roughPercent } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";

/** @import {Copies, Score} from "../../state/types.js" */

const Z_95 = 1.959964;

/**
 * Wilson's 95% interval for a share.
 * @param {{right: number, total: number}} score
 */
function wilson({ right, total }) {
  const square = Z_95 ** 2;
  const half = Z_95 * Math.sqrt((right * (total - right)) / total + square / 4);
  const [low, high] = [-half, half].map((way) => (right + square / 2 + way) / (total + square));
  return [right ? low : 0, right < total ? high : 1];
}

/**
 * Such as "56–81%".
 * @param {{right: number, total: number}} score
 */
export function rangeInWords(score) {
  const [low, high] = wilson(score).map(roughPercent);
  return `${low.replace(/\s?%/, "")}–${high}`;
}

/**
 * The texts of the stage's score.
 * @param {Score} score
 * @param {string[]} names of y = 0 and y = 1
 * @param {Copies} copies
 * @param {boolean} test
 */
export function scoreInWords(score, names, { seen, disputed }, test) {
  const copies = [
    test && seen && t("also in training: {count}", { count: seen }),
    disputed && t("in both classes: {count}", { count: disputed }),
  ];
  const [lead, total] = t("{right} of {total} right", { total: score.total }).split("{right}");
  return {
    lead,
    right: String(score.right),
    total,
    range: t("roughly {range}", { range: rangeInWords(score) }),
    baseline: t("always “{name}”: {count}", {
      name: names[score.baseline_answer],
      count: score.baseline,
    }),
    copies: copies.filter(Boolean).join(", "),
  };
}
