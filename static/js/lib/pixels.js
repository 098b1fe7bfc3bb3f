import { reachOf } from "./arrays.js";
import { find } from "./dom.js";

export const SIDE = 64;

/** Negative, zero and positive: darker than --zero and --one, so that faint values still show. */
export const SCALE = [
  [12, 82, 165],
  [255, 255, 255],
  [204, 85, 0],
];

/**
 * The canvas marked `data-picture="name"`.
 * @param {ParentNode} root
 * @param {string} name
 */
export function tile(root, name) {
  return find(`[data-picture=${name}]`, root, HTMLCanvasElement);
}

/** Reused, because eight pictures are painted on every refresh. It stays opaque. */
const image = new ImageData(SIDE, SIDE);
const bytes = image.data.fill(255);

/** @param {HTMLCanvasElement} canvas */
function putImage(canvas) {
  if (canvas.width !== SIDE) canvas.width = canvas.height = SIDE;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ArrayLike<number>} pixels 64·64·3 bytes
 */
export function drawPicture(canvas, pixels) {
  for (let i = 0; i < 3 * SIDE * SIDE; i++) bytes[i + Math.floor(i / 3)] = pixels[i];
  putImage(canvas);
}

/**
 * w or dw as one RGB picture, in which mid-grey is zero.
 * @param {HTMLCanvasElement} canvas
 * @param {ArrayLike<number>} values 64·64·3 of them
 * @param {number} reach the size that gets the full colour
 */
export function drawSigned(canvas, values, reach = reachOf(values) || 1) {
  for (let i = 0; i < values.length; i++) {
    bytes[i + Math.floor(i / 3)] = 127.5 + (127.5 * values[i]) / reach;
  }
  putImage(canvas);
}

/**
 * One number a pixel, from blue through white to orange.
 * @param {HTMLCanvasElement} canvas
 * @param {ArrayLike<number>} values a square of them, stretched to 64×64
 * @param {number} reach the size that gets the full colour
 */
export function drawMap(canvas, values, reach = reachOf(values) || 1) {
  const side = Math.sqrt(values.length);
  /** @param {number} place */
  const cell = (place) => Math.floor((place * side) / SIDE);
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    const value =
      values[side === SIDE ? pixel : cell(Math.floor(pixel / SIDE)) * side + cell(pixel % SIDE)];
    const colour = SCALE[value < 0 ? 0 : 2];
    const share = Math.abs(value) / reach;
    for (let channel = 0; channel < 3; channel++) {
      bytes[pixel * 4 + channel] = 255 + (colour[channel] - 255) * share;
    }
  }
  putImage(canvas);
}

/**
 * The bytes of a 64×64 picture that the server sends as a PNG.
 * @param {string} url
 */
export async function loadPixels(url) {
  const image = new Image();
  image.src = url;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(image, 0, 0);
  return Uint8Array.from(context.getImageData(0, 0, SIDE, SIDE).data.filter((_, i) => i % 4 < 3));
}
