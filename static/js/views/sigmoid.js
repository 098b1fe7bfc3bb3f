import { floatsOf, reachOf, sigmoid } from "../lib/arrays.js";
import { find, setText } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { classNames, t } from "../lib/i18n.js";
import { line, Plot } from "../lib/plot.js";
import { roundUp, sigmoidCurve } from "../lib/sketch.js";

/** @import {Frame, Run} from "../state/types.js" */

const REACH_PIXELS = 30;
const TWIN_PIXELS = 7;

/** A dot for each picture, and a peek at the one pointed to. */
export class SigmoidChart {
  /** @type {{run: Run, z: Float32Array, yours: number | null, playing: boolean} | null} */
  #data = null;
  /** @type {number | null} the dot that was clicked, which stays when the pointer leaves */
  #picked = null;
  /** @type {number | null} */
  #pointed = null;

  /**
   * @param {HTMLElement} panel
   * @param {(picture: number, open: boolean) => void} onPick
   */
  constructor(panel, onPick) {
    this.plot = new Plot(find(".chart", panel));
    this.peek = find(".peek", panel);
    const chart = this.plot.element;
    /** @type {(dot: number | null, open?: boolean) => void} */
    const pick = (dot, open = false) => {
      [this.#picked, this.#pointed] = [dot, null];
      if (dot !== null && this.#data) onPick(this.#data.run.dots.pictures[dot], open);
      this.#render();
    };
    /** @param {number | null} dot */
    const point = (dot) => {
      if (dot === this.#pointed) return;
      this.#pointed = dot;
      this.#render();
    };
    chart.addEventListener("mousemove", (event) => point(this.#nearest(event)));
    chart.addEventListener("mouseleave", () => point(null));
    chart.addEventListener("click", (event) => pick(this.#nearest(event)));
    this.peek.addEventListener("click", () => pick(this.#pointed ?? this.#picked, true));
    chart.addEventListener("keydown", (event) => {
      const turn = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (turn) pick(this.#neighbour(turn));
      if (event.key === "Enter") pick(this.#picked, true);
      if (event.key === "Escape") pick(null);
    });
  }

  /** @param {MouseEvent} event */
  #nearest(event) {
    const pointer = this.plot.locate(event);
    const distances = Array.from(this.#data?.z ?? [], (z) => {
      const dot = this.plot.pixelOf(z, sigmoid(z));
      return Math.hypot(dot.x - pointer.x, dot.y - pointer.y);
    });
    const least = Math.min(...distances);
    return least < REACH_PIXELS ? distances.indexOf(least) : null;
  }

  /** @param {number} turn */
  #neighbour(turn) {
    const z = this.#data?.z ?? new Float32Array();
    const order = [...z.keys()].sort((a, b) => z[a] - z[b]);
    const place = this.#picked === null ? order.length >> 1 : order.indexOf(this.#picked) + turn;
    return order[place] ?? this.#picked;
  }

  /**
   * @param {Run} run
   * @param {Frame} frame
   * @param {number | null} yours z of the user's picture
   */
  draw(run, frame, yours) {
    if (run.id !== this.#data?.run.id) this.#picked = this.#pointed = null;
    this.#data = { run, z: floatsOf(frame.z), yours, playing: frame.status === "playing" };
    this.#render();
  }

  /**
   * z of the right answers for y = 0 and 1, then of the mistakes, which are thus drawn on top.
   * Each dot costs Plotly time, so while the run plays those under a twin are left out.
   * @param {number} reach
   */
  #groups(reach) {
    /** @type {Map<number, number>[]} */
    const groups = [new Map(), new Map(), new Map(), new Map()];
    const { run, z = [], playing } = this.#data ?? {};
    for (const [i, value] of z.entries()) {
      const y = run?.dots.labels[i] ?? 0;
      const along = (value / reach) * (this.plot.width / 2) + sigmoid(value) * this.plot.height;
      const place = playing ? Math.round(along / TWIN_PIXELS) : i;
      groups[Number(value > 0) === y ? y : y + 2].set(place, value);
    }
    return groups.map((group) => [...group.values()]);
  }

  #render() {
    if (!this.#data) return;
    const { run, z, yours } = this.#data;
    const dot = this.#pointed ?? this.#picked;
    const last = roundUp(Math.max(4, reachOf(z), Math.abs(yours ?? 0)));
    const reach = 1.05 * last;
    const curve = sigmoidCurve(reach);
    /** @type {(x: number[], marker: object) => object[]} */
    const dots = (x, marker) =>
      x.length ? [{ type: "scatter", mode: "markers", x, y: x.map(sigmoid), marker }] : [];

    this.plot.show((look) => ({
      traces: [
        line(curve.x, curve.y, look.muted, look.stroke),
        ...this.#groups(reach).flatMap((group, i) =>
          dots(group, {
            color: look.classes[i % 2],
            symbol: i % 2 ? "circle" : "square",
            size: (i % 2 ? 3.8 : 3.3) * look.stroke,
          }),
        ),
        ...dots(yours === null ? [] : [yours], {
          symbol: "star",
          size: 8 * look.stroke,
          color: look.ink,
        }),
        ...dots(dot === null ? [] : [z[dot]], {
          symbol: "circle-open",
          size: 8 * look.stroke,
          color: look.action,
          line: { width: 3 },
        }),
      ],
      x: { title: "z = wᵀx + b", range: [-reach, reach], tick0: 0, dtick: last / 2 },
      y: { title: "ŷ = σ(z)", range: [-0.07, 1.07], tickvals: [0, 0.5, 1], zeroline: false },
    }));
    this.#showPeek(run, dot, dot === null ? 0 : z[dot]);
  }

  /**
   * @param {Run} run
   * @param {number | null} dot
   * @param {number} z
   */
  #showPeek(run, dot, z) {
    this.peek.hidden = dot === null;
    if (dot === null) return;
    const picture = run.dots.pictures[dot];
    const image = find("img", this.peek, HTMLImageElement);
    const source = `/api/runs/${run.id}/pictures/${picture}.png`;
    if (image.getAttribute("src") !== source) image.src = source;
    const name = classNames(run.dataset.classes)[run.dots.labels[dot]];
    const side = picture < run.m_train ? t("training") : t("test");
    setText(find("span", this.peek), `${name}, ${side}\nŷ = ${fixed(sigmoid(z))}`);
  }
}
