import { clamp } from "./arrays.js";
import { el, setText } from "./dom.js";
import { significant } from "./format.js";
import { baseLayout, CONFIG } from "./plotly.js";
import { roundUp } from "./scales.js";
import { Surface } from "./surface.js";

/** @typedef {import("./plotly.js").Theme} Theme */
/** @typedef {{title: string, range?: number[], [option: string]: unknown}} Axis */

/**
 * A Plotly chart with two titled axes. It is static, and its margins are ours: Plotly's own
 * hover layer would slow every frame, and serves neither touch nor keys.
 */
export class Plot extends Surface {
  /** @type {number[][]} */
  #ranges = [];
  /** The longest label on the y axis that there is room for, in characters. */
  tickLength = 4;
  /** Whether to leave room for the y axis's title. */
  titled = true;
  /** Plain text, because Plotly would measure its own titles again on every frame. */
  #titles = [0, 1].map(() => el("span", { class: "axis-title" }));

  get margin() {
    const { text } = this.look;
    return {
      l: Math.round(((this.titled ? 1.9 : 0.6) + 0.55 * this.tickLength) * text),
      r: Math.round(1.3 * text),
      t: 6,
      b: Math.round(2.8 * text),
    };
  }

  /** @param {(look: Theme) => {traces: object[], x: Axis, y: Axis}} describe */
  show(describe) {
    this.draw(() => {
      const { look } = this;
      const { traces, x, y } = describe(look);
      this.#ranges = [x.range ?? [0, 1], y.range ?? [0, 1]];
      /** @type {(axis: Axis, room: number) => object} */
      const axis = (options, room) => ({
        gridcolor: look.line,
        zerolinecolor: look.muted,
        exponentformat: "power",
        minexponent: 6,
        nticks: clamp(Math.floor(room / look.text), 3, 7),
        tickangle: 0,
        ticklabelstandoff: 3,
        ...options,
        title: undefined,
      });
      const layout = {
        ...baseLayout(look, this),
        margin: this.margin,
        xaxis: axis(x, this.width / 5),
        yaxis: axis(y, this.height / 2.4),
      };
      Plotly.react(this.element, traces, layout, { ...CONFIG, staticPlot: true });
      if (!this.#titles[0].isConnected) this.element.append(...this.#titles);
      setText(this.#titles[0], x.title);
      setText(this.#titles[1], y.title);
    });
  }

  /**
   * The pixel at which a point is drawn, on linear axes with given ranges.
   * @param {number} x
   * @param {number} y
   */
  pixelOf(x, y) {
    const [[left, right], [bottom, top]] = this.#ranges;
    const { l, r, t, b } = this.margin;
    return {
      x: l + ((x - left) / (right - left)) * (this.width - l - r),
      y: t + ((top - y) / (top - bottom)) * (this.height - t - b),
    };
  }
}

/**
 * A line trace.
 * @param {ArrayLike<number | null>} x
 * @param {ArrayLike<number | null>} y
 * @param {string} color
 * @param {number} width
 */
export function line(x, y, color, width, dash = "solid") {
  return { type: "scatter", mode: "lines", x, y, line: { color, width, dash } };
}

const LOWEST_ON_LOG = 1e-9;

/**
 * A logarithmic axis that holds these values, with plain numbers for ticks.
 * @param {number} low
 * @param {number} high
 */
export function logAxis(low, high) {
  const top = Math.log10(roundUp(1.04 * Math.max(high, 10 * LOWEST_ON_LOG)));
  const bottom = -Math.log10(roundUp(1.04 / Math.max(low, LOWEST_ON_LOG)));
  const span = top - bottom;
  const digits = span < 0.8 ? [1, 1.5, 2, 3, 4, 5, 6, 8] : span < 2.4 ? [1, 2, 5] : [1];
  const tickvals = [];
  for (let power = Math.floor(bottom); power <= top; power += Math.ceil(span / 6) || 1) {
    tickvals.push(...digits.map((digit) => digit * 10 ** power));
  }
  const ticktext = tickvals.map((tick) => significant(tick, 2));
  return { type: "log", range: [bottom, top], tickvals, ticktext };
}
