import { significant } from "./format.js";
import { Surface } from "./surface.js";

/** @typedef {{x: ArrayLike<number>, y: ArrayLike<number>, color: string, dotted?: boolean}} Line */
/** @typedef {{x: number, y: number, color: string, square?: boolean, size?: number}} Dot */
/** @typedef {{x: number[], y: number[], lines: Line[], dots?: Dot[]}} Figure x and y are ticks */

/** A small chart on a plain canvas, for phones and corners where Plotly is too heavy. */
export class Sketch extends Surface {
  /** @param {(look: import("./plotly.js").Theme) => Figure} describe */
  show(describe) {
    this.draw(() => this.#paint(describe(this.look)));
  }

  /** @param {Figure} figure */
  #paint({ x: xTicks, y: yTicks, lines, dots = [] }) {
    const { width, height, look } = this;
    const canvas = /** @type {HTMLCanvasElement} */ (this.element);
    const ratio = Math.min(2, devicePixelRatio);
    const size = [Math.round(width * ratio), Math.round(height * ratio)];
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, width, height);
    pen.beginPath();
    pen.setLineDash([]);
    [pen.lineWidth, pen.font] = [1, `${look.text}px ${look.family}`];

    const yLabels = yTicks.map((tick) => significant(tick, 2));
    const left = 7 + Math.max(...yLabels.map((label) => pen.measureText(label).width));
    const across = scale(xTicks, left, width - 6);
    const up = scale(yTicks, height - 1.5 * look.text, 0.6 * look.text);

    [pen.fillStyle, pen.strokeStyle, pen.textBaseline] = [look.ink, look.line, "middle"];
    pen.textAlign = "right";
    for (const [i, tick] of yTicks.entries()) {
      pen.fillText(yLabels[i], left - 6, up(tick));
      pen.moveTo(left, up(tick));
      pen.lineTo(width - 6, up(tick));
    }
    for (const [i, tick] of xTicks.entries()) {
      pen.textAlign = i === 0 ? "left" : i === xTicks.length - 1 ? "right" : "center";
      pen.fillText(significant(tick, 6), across(tick), height - 0.55 * look.text);
      pen.moveTo(across(tick), up(yTicks[0]));
      pen.lineTo(across(tick), 0.6 * look.text);
    }
    pen.stroke();

    [pen.lineWidth, pen.lineJoin] = [look.stroke, "round"];
    for (const { x, y, color, dotted } of lines) {
      pen.beginPath();
      for (let i = 0; i < x.length; i++) pen.lineTo(across(x[i]), up(y[i]));
      pen.strokeStyle = color;
      pen.setLineDash(dotted ? [3, 3] : []);
      pen.stroke();
    }
    for (const { x, y, color, square, size = 4 } of dots) {
      pen.beginPath();
      if (square) pen.rect(across(x) - size, up(y) - size, 2 * size, 2 * size);
      else pen.arc(across(x), up(y), size, 0, 2 * Math.PI);
      pen.fillStyle = color;
      pen.fill();
    }
  }
}

/**
 * From a value to a pixel. The first and last ticks are the ends, and values stop there.
 * @param {number[]} ticks
 * @param {number} from
 * @param {number} to
 * @returns {(value: number) => number}
 */
function scale(ticks, from, to) {
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  return (value) => from + Math.max(0, Math.min(1, (value - low) / (high - low))) * (to - from);
}

export { roundUp, sigmoidCurve } from "./scales.js";
