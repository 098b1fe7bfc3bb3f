import { SIDE } from "./pixels.js";

const LARGEST_SIDE = 1200;
/** Of 255, on average. Resampling and colour profiles stay under it; a turned picture does not. */
const MOST_DIFFERENCE = 16;

/**
 * The centred square of a picture, on white.
 * @param {CanvasImageSource} source
 * @param {number[]} size its width and height
 * @param {number} side of the result
 */
export function squareOf(source, size, side) {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "#fff";
  context.fillRect(0, 0, side, side);
  context.imageSmoothingQuality = "high";
  const shorter = Math.min(...size);
  const [left, top] = size.map((length) => (length - shorter) >> 1);
  context.drawImage(source, left, top, shorter, shorter, 0, 0, side, side);
  return canvas;
}

/**
 * @param {Blob | string} source a file or an address
 * @returns {Promise<HTMLImageElement | null>} null if this browser cannot show it
 */
export async function decodeImage(source) {
  const image = new Image();
  image.src = source instanceof Blob ? URL.createObjectURL(source) : source;
  try {
    await image.decode();
    return image;
  } catch {
    return null;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/**
 * The square that the model saw, but sharp. Null if the browser cannot read the file, or reads it
 * otherwise than the server did: votes would then lie on the wrong things.
 * @param {Blob | string} source
 * @param {Uint8Array} pixels what the model saw
 */
export async function sharpPhoto(source, pixels) {
  const image = await decodeImage(source);
  const size = image ? [image.naturalWidth, image.naturalHeight] : [0];
  const side = Math.min(LARGEST_SIDE, ...size);
  if (!image || side <= SIDE) return null;
  const photo = squareOf(image, size, side);
  const small = /** @type {CanvasRenderingContext2D} */ (
    squareOf(photo, [side, side], SIDE).getContext("2d")
  );
  const colours = small.getImageData(0, 0, SIDE, SIDE).data.filter((_, i) => i % 4 < 3);
  const difference = colours.reduce((sum, byte, i) => sum + Math.abs(byte - pixels[i]), 0);
  return difference / pixels.length <= MOST_DIFFERENCE ? photo : null;
}
