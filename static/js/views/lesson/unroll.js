import { clamp } from "../../lib/arrays.js";
import { el, token } from "../../lib/dom.js";
import { still } from "../../lib/glide.js";
import { t } from "../../lib/i18n.js";
import { drawPicture, SIDE } from "../../lib/pixels.js";

const UNROLL_MS = 3500;
/** The drawing, in canvas pixels: the picture above, and the strip that it unrolls into. */
const [WIDTH, HEIGHT, ZOOM, STRIP_TOP, STRIP_HEIGHT] = [768, 640, 8, 560, 64];
const LEFT = (WIDTH - SIDE * ZOOM) / 2;
/** @type {Record<string, number[] | undefined>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {number} value */
const onPicture = (value) => clamp(Math.floor(value), 0, SIDE - 1);

/** A picture whose rows fly, one after another, into one long strip. */
export class UnrollView {
  #picture = el("canvas");
  #canvas = el("canvas", { class: "unroll", width: WIDTH, height: HEIGHT, tabindex: 0 });
  #cells = el("div", { class: "cells" });
  #chosen = [0, 0];
  #unrolled = 0;
  #frame = 0;

  /**
   * @param {HTMLElement} parent
   * @param {(row: number, column: number) => void} onPick
   */
  constructor(parent, onPick) {
    const canvas = this.#canvas;
    canvas.role = "application";
    canvas.ariaLabel = t("The picture and its vector. Arrow keys move the chosen pixel.");
    parent.append(canvas, this.#cells);

    /** @param {MouseEvent} event */
    const point = ({ offsetX, offsetY }) => {
      const [x, y] = [offsetX, offsetY].map((at) => (at * WIDTH) / canvas.clientWidth);
      const place = (x / WIDTH) * SIDE;
      if (y > SIDE * ZOOM) onPick(onPicture(place), onPicture((place % 1) * SIDE));
      else onPick(onPicture(y / ZOOM), onPicture((x - LEFT) / ZOOM));
    };
    canvas.addEventListener("click", point);
    canvas.addEventListener("pointermove", (event) => event.buttons === 1 && point(event));
    canvas.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (!move) return;
      event.preventDefault();
      this.#chosen = this.#chosen.map((at, i) => onPicture(at + move[i]));
      onPick(this.#chosen[0], this.#chosen[1]);
    });
  }

  /**
   * @param {Uint8Array} pixels
   * @param {number} row
   * @param {number} column
   */
  draw(pixels, row, column) {
    drawPicture(this.#picture, pixels);
    this.#chosen = [row, column];
    this.#paint();
    const first = (row * SIDE + column) * 3;
    const bytes = [...pixels.slice(first, first + 3)];
    /** @param {number[]} colour */
    const swatch = (colour) => el("span", { class: "swatch", style: `background:rgb(${colour})` });
    const parts = bytes.map((byte, channel) =>
      el("span", {}, swatch(bytes.map((_, i) => (i === channel ? byte : 0))), "RGB"[channel]),
    );
    this.#cells.replaceChildren(swatch(bytes), "=", parts[0], "+", parts[1], "+", parts[2]);
  }

  /** @param {boolean} open */
  unroll(open) {
    cancelAnimationFrame(this.#frame);
    const [from, started] = [this.#unrolled, performance.now()];
    const move = () => {
      const gone = still.matches ? 1 : (performance.now() - started) / UNROLL_MS;
      this.#unrolled = open ? Math.min(1, from + gone) : Math.max(0, from - 3 * gone);
      this.#paint();
      if (this.#unrolled !== Number(open)) this.#frame = requestAnimationFrame(move);
    };
    move();
  }

  /**
   * Where a row is on its way: left, top, width and height.
   * @param {number} row
   * @returns {[number, number, number, number]}
   */
  #box(row, unrolled = this.#unrolled) {
    const share = clamp(unrolled * 5 - (4 * row) / (SIDE - 1), 0, 1);
    /** @type {(from: number, to: number) => number} */
    const mix = (from, to) => from + (to - from) * share;
    return [
      mix(LEFT, (row * WIDTH) / SIDE),
      mix(row * ZOOM, STRIP_TOP),
      mix(SIDE * ZOOM, WIDTH / SIDE),
      ZOOM + (STRIP_HEIGHT - ZOOM) * share ** 4,
    ];
  }

  #paint() {
    const context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    context.clearRect(0, 0, WIDTH, HEIGHT);
    context.imageSmoothingEnabled = false;
    context.fillStyle = token("line");
    context.fillRect(0, STRIP_TOP, WIDTH, STRIP_HEIGHT);
    context.globalAlpha = 0.2;
    context.drawImage(this.#picture, LEFT, 0, SIDE * ZOOM, SIDE * ZOOM);
    context.globalAlpha = 1;
    for (let row = SIDE - 1; row >= 0; row--) {
      context.drawImage(this.#picture, 0, row, SIDE, 1, ...this.#box(row));
    }
    const [row, column] = this.#chosen;
    const [x, y] = [LEFT + (column + 0.5) * ZOOM, (row + 0.5) * ZOOM];
    const place = ((row + column / SIDE) * WIDTH) / SIDE;
    const pointer = new Path2D(`M${x - 9} ${y - 9}h18v18h-18zM${x} ${y + 9}L${place} ${STRIP_TOP}`);
    pointer.lineTo(place, STRIP_TOP + STRIP_HEIGHT + 8);
    for (const [colour, width] of Object.entries({ "#fff": 8, [token("ink")]: 3 })) {
      Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke(pointer);
    }
    Object.assign(context, { fillStyle: token("ink"), font: "italic 40px serif" });
    context.fillText("x", 4, STRIP_TOP - 14);
  }
}
