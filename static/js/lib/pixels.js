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

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(pixel: number, channel: number) => number} byte
 */
function paint(canvas, byte) {
  if (canvas.width !== SIDE) canvas.width = canvas.height = SIDE;
  const image = new ImageData(SIDE, SIDE);
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    for (let channel = 0; channel < 3; channel++) {
      image.data[pixel * 4 + channel] = byte(pixel, channel);
    }
    image.data[pixel * 4 + 3] = 255;
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ArrayLike<number>} pixels 64·64·3 bytes
 */
export function drawPicture(canvas, pixels) {
  paint(canvas, (pixel, channel) => pixels[pixel * 3 + channel]);
}

/**
 * w or dw as one RGB picture, in which mid-grey is zero.
 * @param {HTMLCanvasElement} canvas
 * @param {ArrayLike<number>} values 64·64·3 of them
 */
export function drawSigned(canvas, values) {
  const reach = reachOf(values) || 1;
  paint(canvas, (pixel, channel) => 127.5 + (127.5 * values[pixel * 3 + channel]) / reach);
}

/**
 * One number a pixel, from blue through white to orange.
 * @param {HTMLCanvasElement} canvas
 * @param {ArrayLike<number>} values 64·64 of them
 */
export function drawMap(canvas, values) {
  const reach = reachOf(values) || 1;
  paint(canvas, (pixel, channel) => {
    const share = values[pixel] / reach;
    return 255 + (SCALE[share < 0 ? 0 : 2][channel] - 255) * Math.abs(share);
  });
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
