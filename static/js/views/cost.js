import { floatsOf, reachOf } from "../lib/arrays.js";
import { find } from "../lib/dom.js";
import { fixed, significant } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { line, logAxis, Plot } from "../lib/plot.js";
import { roundUp } from "../lib/sketch.js";

/** @import {Frame} from "../state/types.js" */

/** J over the steps. A click goes to that step. */
export class CostChart {
  /** @type {Frame | null} */
  #frame = null;

  /**
   * @param {HTMLElement} panel
   * @param {(step: number) => unknown} onSeek
   */
  constructor(panel, onSeek) {
    this.plot = new Plot(find(".chart", panel));
    this.log = find("[name=log]", panel, HTMLInputElement);
    this.log.addEventListener("change", () => this.#frame && this.draw(this.#frame));
    this.plot.element.addEventListener("click", (event) => {
      if (!this.#frame) return;
      const [zero, one] = [0, 1].map((step) => this.plot.pixelOf(step, 0).x);
      const step = Math.round((this.plot.locate(event).x - zero) / (one - zero));
      onSeek(Math.max(0, Math.min(this.#frame.reached, step)));
    });
  }

  /** @param {Frame} frame */
  draw(frame) {
    this.#frame = frame;
    const { train, test } = frame.curves;
    const [trainJ, testJ] = [floatsOf(train.values), test ? floatsOf(test.values) : []];
    const highest = Math.max(reachOf(trainJ), reachOf(testJ), 1e-9);
    const log = this.log.checked;
    const y = log
      ? logAxis(Math.min(...trainJ, ...testJ), highest)
      : { type: "linear", range: [0, roundUp(highest * 1.04)] };
    const [bottom, top] = y.range.map((end) => (log ? 10 ** end : end));
    // A round end moves seldom, and an axis that stands still need not be drawn again.
    const end = Math.max(10, Math.min(roundUp(frame.reached || 1), frame.steps));
    const changes = frame.alphas.filter(([step]) => step > 0 && step <= frame.reached);

    this.plot.element.setAttribute(
      "aria-label",
      t("J went from {first} at step 0 to {last} at step {step}.", {
        first: fixed(trainJ[0]),
        last: fixed(frame.J),
        step: frame.step,
      }),
    );
    this.plot.show((look) => ({
      traces: [
        line(test ? floatsOf(test.steps) : [], testJ, look.test, look.stroke, "dot"),
        line(floatsOf(train.steps), trainJ, look.ink, look.stroke),
        {
          ...line([frame.step, frame.step, frame.step], [bottom, frame.J, top], look.action, 1.5),
          mode: frame.step < frame.reached ? "lines+markers" : "markers",
          marker: { size: [0, 4 * look.stroke, 0], color: look.action, opacity: 1 },
          cliponaxis: false,
        },
        ...changes.slice(-12).map(([step, alpha], i) => ({
          ...line([step, step], [bottom, top], look.muted, 1.5, "dash"),
          mode: "lines+text",
          text: ["", `${"<br>".repeat(i % 3)} α = ${significant(alpha)} `],
          textposition: step > 0.7 * end ? "bottom left" : "bottom right",
        })),
      ],
      x: { title: t("step"), range: [0, end] },
      y: { title: t("cost J"), ...y },
    }));
  }
}
