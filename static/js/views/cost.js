import { clamp, floatsOf, reachOf } from "../lib/arrays.js";
import { find } from "../lib/dom.js";
import { Easing } from "../lib/easing.js";
import { fixed, significant } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { line, logAxis, Plot } from "../lib/plot.js";
import { inTurn } from "../lib/plotly.js";
import { roundUp } from "../lib/scales.js";
import { CostTip } from "./cost-tip.js";

/** @import {Frame} from "../state/types.js" */
/** @import {Theme} from "../lib/plotly.js" */
/** @import {Original} from "../state/originals.js" */
/** @typedef {{id: string, frame: Frame, original: Original | null}} Subject */
/** @typedef {Subject & {end: number, y: {type: string, range: number[]}, key: string}} Scene */

// While a run plays: how long Plotly may lag behind the curve, and behind new axes.
const CATCH_UP_MS = 1000;
const RESCALE_MS = 300;

/** J over the steps, by Plotly, and its moving tip on a canvas. A click goes to that step. */
export class CostChart {
  /** @type {Scene | null} */
  #wanted = null;
  /** @type {Scene | null} what Plotly shows */
  #plotted = null;
  #plottedAt = 0;
  #step = 0;
  #easing = new Easing((values) => {
    this.#step = values[0];
    this.#drawTip();
  });

  /**
   * @param {HTMLElement} panel
   * @param {(step: number) => unknown} onSeek
   */
  constructor(panel, onSeek) {
    this.plot = new Plot(find(".chart", panel));
    this.plot.titled = false;
    this.plot.tickLength = 5;
    this.tip = new CostTip(find("canvas", panel, HTMLCanvasElement), this.plot);
    this.log = find("[name=log]", panel, HTMLInputElement);
    this.log.addEventListener("change", () => this.#wanted && this.draw(this.#wanted));
    new ResizeObserver(() => this.#drawTip()).observe(this.plot.element);
    this.plot.element.addEventListener("click", (event) => {
      const scene = this.#plotted;
      if (!scene || !this.#wanted) return;
      const { l, r } = this.plot.margin;
      const share = (this.plot.locate(event).x - l) / (this.plot.width - l - r);
      onSeek(clamp(Math.round(share * scene.end), 0, this.#wanted.frame.reached));
    });
  }

  /** @param {Subject} subject */
  draw(subject) {
    const { id, frame } = subject;
    const [before, scene] = [this.#wanted, sceneOf(subject, this.log.checked)];
    if (frame === before?.frame && scene.key === before.key) return;
    this.#wanted = scene;
    const playing = frame.status === "playing";
    this.#easing.to([frame.step], playing && id === before?.id);
    this.plot.element.setAttribute(
      "aria-label",
      t("J went from {first} at step 0 to {last} at step {step}.", {
        first: fixed(floatsOf(frame.curves.train.values)[0]),
        last: fixed(frame.J),
        step: frame.step,
      }),
    );
    const rescaled = scene.key !== this.#plotted?.key;
    const patience = playing ? (rescaled ? RESCALE_MS : CATCH_UP_MS) : 0;
    const due = performance.now() - this.#plottedAt >= patience;
    const behind = frame.reached !== this.#plotted?.frame.reached;
    if (due && (rescaled || behind)) inTurn(this, () => this.#replot());
  }

  #replot() {
    const scene = this.#wanted;
    if (!scene) return;
    [this.#plotted, this.#plottedAt] = [scene, performance.now()];
    this.plot.show((look) => ({
      traces: tracesOf(scene, look),
      x: { title: "", range: [0, scene.end] },
      y: { title: "", ...scene.y },
    }));
    this.#drawTip();
  }

  #drawTip() {
    if (!this.#wanted) return;
    const { frame } = this.#wanted;
    this.tip.draw(frame, this.#plotted ?? this.#wanted, this.#plotted?.frame.reached, this.#step);
  }
}

/**
 * The axes that hold the curves. `key` changes when anything but the curves' length does.
 * @param {Subject} subject
 * @param {boolean} log
 * @returns {Scene}
 */
function sceneOf({ id, frame, original }, log) {
  const { train, test } = frame.curves;
  const own = [train, ...(test ? [test] : [])].map((series) => floatsOf(series.values));
  const left = original?.curves.train;
  const ownHighest = Math.max(...own.map(reachOf), 1e-9);
  // An original that blew up may leave the chart, and not flatten the branch that mends it.
  const highest = Math.max(
    ownHighest,
    left ? Math.min(reachOf(floatsOf(left.values)), 4 * ownHighest) : 0,
  );
  const all = left ? [...own, floatsOf(left.values)] : own;
  const y = log
    ? logAxis(Math.min(...all.map((values) => Math.min(...values))), highest)
    : { type: "linear", range: [0, roundUp(highest * 1.04)] };
  // A round end moves seldom, and an axis that stands still need not be drawn again.
  const leftEnd = (left && floatsOf(left.steps).at(-1)) || 0;
  const end = Math.max(10, leftEnd, Math.min(roundUp(frame.reached || 1), frame.steps));
  const key = JSON.stringify([id, original?.id, leftEnd, end, y.type, y.range, changesOf(frame)]);
  return { id, frame, original, end, y, key };
}

/** @param {Frame} frame */
function changesOf(frame) {
  return frame.alphas.filter(([step]) => step > 0 && step <= frame.reached).slice(-12);
}

/**
 * @param {Scene} scene
 * @param {Theme} look
 */
function tracesOf({ frame, original, end, y }, look) {
  /** @type {(series: Frame["curves"]["test"], colour: string, dash?: string) => object} */
  const curve = (series, colour, dash) => {
    const [steps, values] = series ? [series.steps, series.values].map(floatsOf) : [[], []];
    return line(steps, values, colour, look.stroke, dash);
  };
  const [bottom, top] = y.range.map((edge) => (y.type === "log" ? 10 ** edge : edge));
  return [
    curve(frame.curves.test, look.test, "dot"),
    curve(frame.curves.train, look.ink),
    ...(original ? [{ ...curve(original.curves.train, look.ink), opacity: 0.22 }] : []),
    ...changesOf(frame).map(([step, alpha], i) => ({
      ...line([step, step], [bottom, top], look.muted, 1.5, "dash"),
      mode: "lines+text",
      text: ["", `${"<br>".repeat(i % 3)} α = ${significant(alpha)} `],
      textposition: step > 0.7 * end ? "bottom left" : "bottom right",
    })),
  ];
}
