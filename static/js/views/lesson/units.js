import { sigmoid } from "../../lib/arrays.js";
import { el } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { Shading } from "./shading.js";

/** @import {Chart, Mark} from "../../state/types.js" */
/** @typedef {{w1: number, w2: number, b: number, out: number}} Unit */

/** In the order of the activation switch. Only colours come from these; numbers are the server's. */
const BENDS = [
  (/** @type {number} */ z) => z,
  (/** @type {number} */ z) => Math.max(z, 0),
  Math.tanh,
];
const FAR = 10;

/**
 * Where a unit's z is 0. A unit without weights has no line.
 * @param {Unit} unit
 * @returns {Mark[]}
 */
function lineOf({ w1, w2, b }) {
  const length = Math.hypot(w1, w2);
  if (!length) return [];
  const [nx, ny, away] = [w1 / length, w2 / length, -b / length];
  const points = [-FAR, FAR].map((side) => [away * nx - side * ny, away * ny + side * nx]);
  return [{ kind: "dashed", tone: "ink", label: "", points }];
}

/** A network on a plane: each hidden unit's own answer, wired to the answer of the whole. */
export class UnitsView {
  root = el("div", { class: "hidden-units", "aria-hidden": "true" });
  whole = new Shading(80);
  /** @type {{tile: Shading, wire: HTMLElement}[]} */
  #rows = [];

  /**
   * @param {Chart} chart
   * @param {number[]} weights W¹, b¹, W² and b², unrolled
   * @param {number} bend
   * @returns {Mark[]} the units' lines
   */
  draw(chart, weights, bend) {
    const count = (weights.length - 1) / 4;
    const units = Array.from({ length: count }, (_, i) => {
      const [w1, w2] = weights.slice(2 * i);
      return { w1, w2, b: weights[2 * count + i], out: weights[3 * count + i] };
    });
    /** @type {(unit: Unit, x1: number, x2: number) => number} */
    const answer = ({ w1, w2, b }, x1, x2) => BENDS[bend](w1 * x1 + w2 * x2 + b);
    this.whole.paint(chart, (x1, x2) => {
      let z = weights[4 * count];
      for (const unit of units) z += unit.out * answer(unit, x1, x2);
      return 2 * sigmoid(z) - 1;
    });
    if (this.#rows.length !== count) this.#layOut(count);
    units.forEach((unit, i) => {
      const { tile, wire } = this.#rows[i];
      tile.paint(chart, (x1, x2) => answer(unit, x1, x2));
      wire.className = unit.out > 0 ? "tone-y1" : "tone-y0";
      wire.style.borderBottomWidth = `${Math.min(1 + 1.5 * Math.abs(unit.out), 9)}px`;
      wire.textContent = fixed(unit.out, 1);
    });
    return units.flatMap(lineOf);
  }

  /** @param {number} count */
  #layOut(count) {
    this.#rows = Array.from({ length: count }, () => ({ tile: new Shading(24), wire: el("span") }));
    this.root.style.setProperty("--count", String(count));
    this.root.replaceChildren(...this.#rows.map((row) => el("div", {}, row.tile.canvas, row.wire)));
  }
}
