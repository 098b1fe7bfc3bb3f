import { clamp, reachOf, sigmoid } from "../lib/arrays.js";
import { find } from "../lib/dom.js";

const [WIDTH, TOP, BOTTOM, MARGIN] = [400, 12, 78, 14];
const CURVE_POINTS = 80;

/** The sigmoid with every frame on it, and a ring for what the camera sees now. */
export class TakesCurve {
  #reach = 6;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.ring = find(".now", root);
    this.draw(null);
  }

  /** @param {number} z */
  #place(z) {
    const along = clamp(z / this.#reach, -1, 1);
    return [WIDTH / 2 + along * (WIDTH / 2 - MARGIN), BOTTOM + (TOP - BOTTOM) * sigmoid(z)];
  }

  /** @param {import("../state/types.js").Training | null} training */
  draw(training) {
    const { z, y } = training?.train ?? { z: [], y: [] };
    const held = training?.test.z ?? [];
    this.#reach = Math.max(6, reachOf(z), reachOf(held));
    const curve = Array.from({ length: CURVE_POINTS + 1 }, (_, i) =>
      this.#place(this.#reach * ((2 * i) / CURVE_POINTS - 1)),
    );
    /** @param {number[]} values */
    const dots = (values) => values.map((value) => `M${this.#place(value)}h0`).join("");
    const paths = {
      sigma: `M${curve.join("L")}`,
      zeros: dots(z.filter((_, i) => !y[i])),
      ones: dots(z.filter((_, i) => y[i])),
      held: dots(held),
    };
    for (const [name, d] of Object.entries(paths)) find(`.${name}`, this.root).setAttribute("d", d);
  }

  /** @param {number} z */
  point(z) {
    const [x, y] = this.#place(z);
    this.ring.style.translate = `${x}px ${y}px`;
  }
}
