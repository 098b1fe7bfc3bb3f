// Lines that check on a calculator: the operands shown give the result shown.

import { significant, term } from "./format.js";

const DIGITS = 4;
const MOST_DIGITS = 15;

/** @typedef {(...operands: number[]) => number} Compute */

/** @type {(value: number, digits: number) => number} */
const cut = (value, digits) => Number(value.toPrecision(digits));

/**
 * The fewest digits at which the operands still give the result, rounded to `digits`.
 * @param {number[]} operands
 * @param {Compute} compute
 * @param {number} digits
 */
export function digitsFor(operands, compute, digits, result = compute(...operands)) {
  /** @param {number} count */
  const fits = (count) =>
    cut(compute(...operands.map((value) => cut(value, count))), digits) === cut(result, digits);
  let count = digits;
  while (count < MOST_DIGITS && !fits(count)) count++;
  return count;
}

/**
 * Digits enough for `value` not to read as `other`.
 * @param {number} value
 * @param {number} other
 */
function apart(value, other) {
  for (let count = DIGITS; count <= MOST_DIGITS; count++) {
    if (cut(value, count) !== cut(other, count)) return count;
  }
  return DIGITS;
}

/**
 * “arithmetic ≈ result”.
 * @param {number[]} operands
 * @param {Compute} compute
 * @param {(...operands: string[]) => string} write the same arithmetic, as text
 */
export function worked(operands, compute, write, digits = apart(compute(...operands), 1)) {
  const result = compute(...operands);
  const count = digitsFor(operands, compute, digits);
  const exact = cut(result, digits) === result && operands.every((x) => cut(x, count) === x);
  const arithmetic = write(...operands.map((value) => significant(value, count)));
  return `${arithmetic} ${exact ? "=" : "≈"} ${significant(result, digits)}`;
}

/** @type {Compute} */
export const total = (...values) => values.reduce((sum, value) => sum + value, 0);

/** @type {(sum: number, b: number) => string} */
export const withBias = (sum, b) => worked([sum, b], total, (s, bias) => `${s} + ${term(bias)}`);

/**
 * A result with more nines than a calculator shows is written as what it lacks of 1.
 * @param {number} z
 */
export function workedSigmoid(z) {
  /** @param {string} power */
  const write = (power) => `1 / (1 + exp(${power}))`;
  if (z < 20) return worked([-z], (power) => 1 / (1 + Math.exp(power)), write);
  const power = significant(-z, 4);
  return `${write(power)} ≈ 1 − exp(${power})`;
}

/**
 * One step of descent, with digits enough to see that the number moved.
 * @type {(value: number, alpha: number, slope: number) => string}
 */
export function workedUpdate(value, alpha, slope) {
  const change = Math.abs(alpha * slope);
  const toChange = change ? 2 + Math.ceil(Math.log10(Math.abs(value) / change)) : 0;
  return worked(
    [value, alpha, slope],
    (old, rate, by) => old - rate * by,
    (old, rate, by) => `${old} − ${rate} · ${term(by)}`,
    Math.min(Math.max(5, toChange), MOST_DIGITS - 2),
  );
}
