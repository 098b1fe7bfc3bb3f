import { clamp } from "./arrays.js";
import { SIDE } from "./pixels.js";

/** @typedef {{row: number, column: number}} Pixel */

/** @type {Record<string, number[] | undefined>} rows down, and columns to the right */
export const ARROWS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/**
 * The pixel nearest to a place on a picture.
 * @param {number} row
 * @param {number} column
 * @returns {Pixel}
 */
export function pixelAt(row, column) {
  /** @param {number} value */
  const within = (value) => clamp(Math.floor(value) || 0, 0, SIDE - 1);
  return { row: within(row), column: within(column) };
}

/**
 * Where an arrow key moves a pixel cursor; null for any other key.
 * @param {KeyboardEvent} event
 * @param {Pixel} from
 */
export function movedBy(event, from, stride = 1) {
  const arrow = ARROWS[event.key];
  if (!arrow) return null;
  event.preventDefault();
  return pixelAt(from.row + arrow[0] * stride, from.column + arrow[1] * stride);
}
