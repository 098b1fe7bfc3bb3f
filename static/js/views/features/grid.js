import { reachOf } from "../../lib/arrays.js";
import { SCALE } from "../../lib/pixels.js";

export const ACROSS = 24;
const INK = [27, 35, 48];
const image = new ImageData(ACROSS, ACROSS);

/**
 * 576 numbers, 24 to a row. The square root keeps a few large ones from fading the rest.
 * @param {HTMLCanvasElement} canvas
 * @param {Float32Array} values
 * @param {boolean} signed orange and blue, as weights are; otherwise darker is more
 */
export function drawGrid(canvas, values, signed) {
  const reach = reachOf(values) || 1;
  for (let i = 0; i < values.length; i++) {
    const value = signed ? values[i] : Math.max(0, values[i]);
    image.data.set(signed ? SCALE[value < 0 ? 0 : 2] : INK, 4 * i);
    image.data[4 * i + 3] = 255 * Math.sqrt(Math.abs(value) / reach);
  }
  if (canvas.width !== ACROSS) canvas.width = canvas.height = ACROSS;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/**
 * The address of the three patches that show what a feature looks for.
 * @param {string} run
 * @param {number} feature
 */
export function patchesOf(run, feature) {
  return `/api/runs/${run}/features/${feature}.jpg`;
}
