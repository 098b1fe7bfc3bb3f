import { clamp } from "../lib/arrays.js";
import { act, find } from "../lib/dom.js";
import { movedBy, pixelAt } from "../lib/keys.js";
import { drawPicture, SIDE } from "../lib/pixels.js";

/** @import {Pixel} from "../lib/keys.js" */

const BRUSH_RADIUS = 3;
const SHIFT = 4;

/** A picture to paint on, shift and mirror. */
export class Easel {
  /** @type {Uint8Array} */
  original = new Uint8Array(SIDE * SIDE * 3);
  /** @type {Uint8Array} */
  pixels = this.original.slice();
  /** @type {Pixel} */
  #brush = { row: 32, column: 32 };

  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange
   */
  constructor(root, onChange) {
    this.onChange = onChange;
    this.board = find(".easel", root);
    this.colour = find("[name=colour]", root, HTMLInputElement);
    act(root, {
      restore: () => this.#show(this.original.slice()),
      mirror: () => this.#rearrange((row, column) => pixelAt(row, SIDE - 1 - column)),
      shift: ({ dataset: { down, across } }) =>
        this.#rearrange((row, column) =>
          pixelAt(row - SHIFT * Number(down), column - SHIFT * Number(across)),
        ),
    });

    /** @param {PointerEvent} event */
    const paint = (event) => {
      if (!(event.buttons & 1)) return;
      const box = this.board.getBoundingClientRect();
      const cell = box.width / SIDE;
      const to = pixelAt((event.clientY - box.top) / cell, (event.clientX - box.left) / cell);
      this.#stroke(event.type === "pointerdown" ? to : this.#brush, to);
    };
    this.board.addEventListener("pointerdown", paint);
    this.board.addEventListener("pointermove", paint);
    this.board.addEventListener("keydown", (event) => {
      this.#brush = movedBy(event, this.#brush, BRUSH_RADIUS) ?? this.#brush;
      if (event.key === "Enter") this.#stroke(this.#brush, this.#brush);
      else this.#show(this.pixels);
    });
  }

  /** @param {Uint8Array} original starts afresh only if it is another picture */
  offer(original) {
    if (original === this.original) return;
    this.original = original;
    this.#show(original.slice());
  }

  /** @param {Uint8Array} pixels */
  #show(pixels) {
    this.pixels = pixels;
    drawPicture(find("canvas", this.board, HTMLCanvasElement), pixels);
    const { style } = find(".cursor", this.board);
    style.top = `${((this.#brush.row + 0.5) / SIDE) * 100}%`;
    style.left = `${((this.#brush.column + 0.5) / SIDE) * 100}%`;
    this.onChange();
  }

  /** @param {(row: number, column: number) => Pixel} sourceOf */
  #rearrange(sourceOf) {
    this.#show(
      this.pixels.map((_, i) => {
        const pixel = Math.floor(i / 3);
        const { row, column } = sourceOf(Math.floor(pixel / SIDE), pixel % SIDE);
        return this.pixels[(row * SIDE + column) * 3 + (i % 3)];
      }),
    );
  }

  /**
   * @param {Pixel} from
   * @param {Pixel} to
   */
  #stroke(from, to) {
    const colour = [1, 3, 5].map((at) => Number.parseInt(this.colour.value.slice(at, at + 2), 16));
    const [down, across] = [to.row - from.row, to.column - from.column];
    for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
      const [row, column] = [Math.floor(pixel / SIDE) - from.row, (pixel % SIDE) - from.column];
      const share = (row * down + column * across) / (down ** 2 + across ** 2 || 1);
      const along = clamp(share, 0, 1);
      if (Math.hypot(row - along * down, column - along * across) <= BRUSH_RADIUS) {
        this.pixels.set(colour, pixel * 3);
      }
    }
    this.#brush = to;
    this.#show(this.pixels);
  }
}
