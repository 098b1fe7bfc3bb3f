/** @import {Typed} from "../state/types.js" */

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {Uint8Array} bytes */
export function base64Of(bytes) {
  return btoa(String.fromCharCode(...bytes));
}

/** @type {WeakMap<Typed, Float32Array>} */
const decoded = new WeakMap();

/** @param {Typed} typed */
export function floatsOf(typed) {
  const floats = decoded.get(typed) ?? new Float32Array(bytesOf(typed.bdata).buffer);
  decoded.set(typed, floats);
  return floats;
}

/**
 * The largest size among the values, whatever its sign.
 * @param {ArrayLike<number>} values
 */
export function reachOf(values) {
  let reach = 0;
  for (let i = 0; i < values.length; i++) reach = Math.max(reach, Math.abs(values[i]));
  return reach;
}

/**
 * @param {number} value
 * @param {number} low wins if it is above `high`
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** @param {number} z */
export function sigmoid(z) {
  return 1 / (1 + Math.exp(-z));
}
