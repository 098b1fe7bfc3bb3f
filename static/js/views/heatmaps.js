import { reachOf } from "../lib/arrays.js";
import { find, findAll, show } from "../lib/dom.js";
import { significant } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { movedBy, pixelAt } from "../lib/keys.js";
import { drawSigned, SCALE, SIDE } from "../lib/pixels.js";
import { baseLayout, CONFIG } from "../lib/plotly.js";
import { Surface } from "../lib/surface.js";

/** @import {Pixel} from "../lib/keys.js" */

const GAP = 4;
const PITCH = SIDE + GAP;
const COLOURS = SCALE.map((colour, i) => [i / 2, `rgb(${colour.join(",")})`]);

/**
 * w or dw as one RGB picture and three heatmaps. The three are tiles of a single Plotly trace,
 * because most of a redraw's cost is per plot.
 */
export class Heatmaps {
  /** @type {Float32Array | null} */
  #values = null;
  /** @type {Pixel} */
  #picked = { row: 0, column: 0 };
  /** @type {Pixel | null} */
  #pointed = null;

  /**
   * @param {HTMLElement} panel
   * @param {(pixel: Pixel, open: boolean) => void} onPick
   */
  constructor(panel, onPick) {
    this.panel = panel;
    this.canvas = find("canvas", panel, HTMLCanvasElement);
    this.plot = new Surface(find(".plot", panel));
    const tiles = find(".tiles", panel);
    /** @param {MouseEvent} event */
    const under = (event) => {
      const box = tiles.getBoundingClientRect();
      const cell = box.height / SIDE;
      return pixelAt((event.clientY - box.top) / cell, ((event.clientX - box.left) / cell) % PITCH);
    };
    /** @param {Pixel | null} pixel */
    const point = (pixel) => {
      this.#pointed = pixel;
      this.#showValues();
    };
    tiles.addEventListener("pointermove", (event) => point(under(event)));
    tiles.addEventListener("pointerleave", () => point(null));
    tiles.addEventListener("click", (event) => onPick(under(event), false));
    tiles.addEventListener("keydown", (event) => {
      const pixel = movedBy(event, this.#picked);
      if (pixel) [this.#picked, this.#pointed] = [pixel, null]; // the next key may beat the redraw
      if (pixel || event.key === "Enter") onPick(pixel ?? this.#picked, !pixel);
    });
    find("footer button", panel).addEventListener("click", () => onPick(this.#picked, true));
  }

  /**
   * @param {Float32Array} values
   * @param {Pixel} picked
   */
  draw(values, picked) {
    if (values !== this.#values) this.#drawTiles(values);
    [this.#values, this.#picked] = [values, picked];
    this.#showValues();
  }

  /** @param {Float32Array} values */
  #drawTiles(values) {
    const reach = reachOf(values);
    show(this.panel, { low: significant(-reach, 2), high: significant(reach, 2) });
    drawSigned(this.canvas, values);
    this.plot.draw(() => {
      // The gaps hold zeros, which are as white as the panel.
      const z = Array.from({ length: SIDE }, () => new Float32Array(3 * PITCH - GAP));
      for (let i = 0; i < values.length; i++) {
        const pixel = Math.floor(i / 3);
        z[Math.floor(pixel / SIDE)][(i % 3) * PITCH + (pixel % SIDE)] = values[i];
      }
      const trace = { type: "heatmap", z, zmin: -(reach || 1), zmax: reach || 1 };
      Plotly.react(
        this.plot.element,
        [{ ...trace, colorscale: COLOURS, showscale: false, zsmooth: "fast" }],
        {
          ...baseLayout(this.plot.look, this.plot),
          margin: { l: 0, r: 0, t: 0, b: 0 },
          xaxis: { visible: false, range: [-0.5, 3 * PITCH - GAP - 0.5] },
          yaxis: { visible: false, range: [SIDE - 0.5, -0.5] },
        },
        { ...CONFIG, staticPlot: true },
      );
    });
  }

  #showValues() {
    if (!this.#values) return;
    const { row, column } = this.#pointed ?? this.#picked;
    const first = (row * SIDE + column) * 3;
    const [R, G, B] = [...this.#values.subarray(first, first + 3)].map((v) => significant(v, 4));
    show(this.panel, { R, G, B, pixel: t("row {row}, column {column}", { row, column }) });
    for (const [tile, cursor] of findAll(".cursor", this.panel).entries()) {
      cursor.style.left = `${((tile * PITCH + column + 0.5) / (4 * PITCH - GAP)) * 100}%`;
      cursor.style.top = `${((row + 0.5) / SIDE) * 100}%`;
    }
  }
}
