import { find, show } from "../lib/dom.js";
import { significant } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { movedBy, pixelAt } from "../lib/keys.js";
import { SIDE } from "../lib/pixels.js";

/** @import {Pixel} from "../lib/keys.js" */

/**
 * One pixel of some heatmaps, with its three values. It shows under a pointer, and stays after a
 * click or a key until the user turns to something else.
 */
export class PixelCursor {
  /** @type {Float32Array | null} */
  #values = null;
  /** @type {Pixel} */
  #picked = { row: 0, column: 0 };
  /** @type {Pixel | null} */
  #pointed = null;
  #held = false;

  /**
   * @param {HTMLElement} root
   * @param {(pixel: Pixel, open: boolean) => void} onPick
   */
  constructor(root, onPick) {
    this.root = root;
    const tiles = find(".tiles", root);
    /** @type {(held: boolean, pointed?: Pixel | null) => void} */
    const set = (held, pointed = null) => {
      [this.#held, this.#pointed] = [held, pointed];
      this.#show();
    };
    /** @param {Pixel | null} pixel */
    const pick = (pixel) => {
      if (!pixel) return;
      this.#picked = pixel; // the next key may beat the redraw
      set(true);
      onPick(pixel, false);
    };
    tiles.addEventListener("pointermove", (event) => set(this.#held, under(event)));
    tiles.addEventListener("pointerleave", () => set(this.#held));
    tiles.addEventListener("click", (event) => pick(under(event)));
    tiles.addEventListener("focus", () => tiles.matches(":focus-visible") && set(true));
    tiles.addEventListener("keydown", (event) => {
      pick(movedBy(event, this.#picked));
      if (event.key === "Enter") onPick(this.#picked, true);
      if (event.key === "Escape") set(false);
    });
    for (const name of ["pointerdown", "focusin"]) {
      document.addEventListener(name, (event) => event.composedPath().includes(root) || set(false));
    }
    find(".readout button", root).addEventListener("click", () => onPick(this.#picked, true));
  }

  /**
   * @param {Float32Array} values
   * @param {Pixel} picked
   */
  draw(values, picked) {
    [this.#values, this.#picked] = [values, picked];
    this.#show();
  }

  #show() {
    const pixel = this.#pointed ?? (this.#held ? this.#picked : null);
    this.root.classList.toggle("asked", Boolean(pixel && this.#values));
    if (!pixel || !this.#values) return;
    const { row, column } = pixel;
    const first = (row * SIDE + column) * 3;
    const [R, G, B] = [...this.#values.subarray(first, first + 3)].map((v) => significant(v, 4));
    show(this.root, { R, G, B, pixel: t("row {row}, column {column}", { row, column }) });
    this.root.style.setProperty("--row", String(row));
    this.root.style.setProperty("--column", String(column));
  }
}

/** @param {MouseEvent} event */
function under(event) {
  const box = /** @type {Element} */ (event.target).closest(".map")?.getBoundingClientRect();
  if (!box) return null;
  const cell = box.height / SIDE;
  return pixelAt((event.clientY - box.top) / cell, (event.clientX - box.left) / cell);
}
