/** A plane coloured by a model's answers. */

import { el, token } from "../../lib/dom.js";

/** @import {Chart} from "../../state/types.js" */

/** @param {string} name of a #rrggbb colour in base.css */
const channels = (name) =>
  [1, 3, 5].map((at) => Number.parseInt(token(name).slice(at, at + 2), 16));

export class Shading {
  #colours = [channels("zero"), channels("one")];

  /** @param {number} side in pixels; the browser smooths them */
  constructor(side) {
    this.canvas = /** @type {HTMLCanvasElement} */ (
      el("canvas", { class: "shading", width: side, height: side, "aria-hidden": "true" })
    );
    this.image = new ImageData(side, side);
  }

  /**
   * @param {Chart} chart
   * @param {(x1: number, x2: number) => number} level −1 is blue, 0 clear and 1 orange
   */
  paint({ x, y }, level) {
    const { data, width } = this.image;
    for (let i = 0; i < width * width; i++) {
      const [across, down] = [(i % width) + 0.5, Math.floor(i / width) + 0.5];
      const value = level(
        x.low + ((x.high - x.low) * across) / width,
        y.high - ((y.high - y.low) * down) / width,
      );
      data.set(this.#colours[Number(value > 0)], 4 * i);
      data[4 * i + 3] = 255 * Math.abs(value);
    }
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
  }
}
