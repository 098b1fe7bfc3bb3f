import { find, findAll } from "../../lib/dom.js";
import { SIDE } from "../../lib/pixels.js";

/**
 * Under each thumbnail, its pixels from first to last as one tall strip.
 * @param {HTMLElement} root
 */
export function drawColumns(root) {
  for (const column of findAll(".matrix button", root)) {
    const image = find("img", column, HTMLImageElement);
    const strip = find("canvas", column, HTMLCanvasElement);

    function draw() {
      const context = /** @type {CanvasRenderingContext2D} */ (strip.getContext("2d"));
      strip.width = strip.height = SIDE;
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, SIDE, SIDE);
      [strip.width, strip.height] = [1, SIDE * SIDE];
      context.putImageData(new ImageData(data, 1, SIDE * SIDE), 0, 0);
    }

    if (image.naturalWidth) draw();
    else image.onload = draw;
  }
}
