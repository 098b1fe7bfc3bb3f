import { reachOf } from "../lib/arrays.js";
import { find, findAll, show } from "../lib/dom.js";
import { Easing } from "../lib/easing.js";
import { significant } from "../lib/format.js";
import { drawMap, drawSigned, SCALE, SIDE } from "../lib/pixels.js";
import { baseLayout, CONFIG, inTurn } from "../lib/plotly.js";
import { Surface } from "../lib/surface.js";

const GAP = 4; // between tiles, in their own pixels, as in heatmaps.css
const PITCH = SIDE + GAP;
const LENGTH = 3 * PITCH - GAP;
const COLOURS = SCALE.map((colour, i) => [i / 2, `rgb(${colour.join(",")})`]);
const SETTLE_MS = 250;

/**
 * 64·64·3 signed numbers as one RGB picture and three heatmaps. The three are tiles of a single
 * Plotly trace. It is too slow to redraw on every refresh, so canvases cover it while they move.
 */
export class Heatmaps {
  /** @type {Float32Array | null} */
  #values = null;
  #playing = false;
  #settling = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.blank = find(".blank", root);
    this.plot = new Surface(find(".plot", root));
    const [picture, ...channels] = /** @type {HTMLCanvasElement[]} */ (findAll("canvas", root));
    const plane = new Float32Array(SIDE * SIDE);
    this.shares = new Easing((shares) => {
      drawSigned(picture, shares, 1);
      for (const [channel, canvas] of channels.entries()) {
        for (let i = 0; i < plane.length; i++) plane[i] = shares[3 * i + channel];
        drawMap(canvas, plane, 1);
      }
    });
  }

  /**
   * @param {Float32Array} values
   * @param {boolean} playing
   */
  draw(values, playing) {
    if (values === this.#values && playing === this.#playing) return;
    [this.#values, this.#playing] = [values, playing];
    const reach = reachOf(values);
    show(this.root, { reach: reach ? `±${significant(reach, 2)}` : "" });
    this.blank.hidden = reach > 0;
    const shares = new Float32Array(values.length);
    for (let i = 0; i < values.length; i++) shares[i] = values[i] / (reach || 1);
    this.shares.to(shares, playing);
    this.root.classList.remove("settled");
    clearTimeout(this.#settling);
    if (playing) return;
    const settle = () => inTurn(this, () => this.#settle(values, reach || 1));
    this.#settling = setTimeout(() => this.plot.draw(settle), SETTLE_MS);
  }

  /**
   * @param {Float32Array} values
   * @param {number} reach
   */
  #settle(values, reach) {
    if (values !== this.#values || this.#playing) return;
    const across = this.plot.width > this.plot.height;
    const [width, height] = across ? [LENGTH, SIDE] : [SIDE, LENGTH];
    // The gaps hold zeros, which are as white as the panel.
    const z = Array.from({ length: height }, () => new Float32Array(width));
    for (let i = 0; i < values.length; i++) {
      const [pixel, shift] = [Math.floor(i / 3), (i % 3) * PITCH];
      z[Math.floor(pixel / SIDE) + (across ? 0 : shift)][(pixel % SIDE) + (across ? shift : 0)] =
        values[i];
    }
    const trace = { type: "heatmap", z, zmin: -reach, zmax: reach };
    Plotly.react(
      this.plot.element,
      [{ ...trace, colorscale: COLOURS, showscale: false, zsmooth: "fast" }],
      {
        ...baseLayout(this.plot.look, this.plot),
        margin: { l: 0, r: 0, t: 0, b: 0 },
        xaxis: { visible: false, range: [-0.5, width - 0.5] },
        yaxis: { visible: false, range: [height - 0.5, -0.5] },
      },
      { ...CONFIG, staticPlot: true },
    );
    this.root.classList.add("settled");
  }
}
