import { sigmoid } from "./arrays.js";

/**
 * The next round number: an axis that ends there stands still while its data creeps.
 * @param {number} value above zero
 */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 1.2, 1.6, 2, 3, 4, 6, 8].find((factor) => factor * power >= value) ?? 10);
}

/**
 * Points of σ from −reach to reach, closest together where it bends.
 * @param {number} reach
 */
export function sigmoidCurve(reach) {
  const bend = Array.from({ length: 49 }, (_, i) => (i - 24) / 4);
  const x = [-reach, ...bend.filter((z) => Math.abs(z) < reach), reach];
  return { x, y: x.map(sigmoid) };
}
