import { clamp, floatsOf } from "../lib/arrays.js";

/** @import {Frame} from "../state/types.js" */
/** @import {Plot} from "../lib/plot.js" */

/** What moves on the cost chart: the stretch that Plotly has yet to draw, and the step's mark. */
export class CostTip {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Plot} plot the chart under it
   */
  constructor(canvas, plot) {
    this.canvas = canvas;
    this.plot = plot;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * @param {Frame} frame
   * @param {{end: number, y: {type: string, range: number[]}}} axes
   * @param {number | undefined} plotted the last step that Plotly has drawn
   * @param {number} step on its way to the frame's, so it may lie between two
   */
  draw(frame, { end, y }, plotted, step) {
    const { canvas, pen } = this;
    const { width, height, look, margin } = this.plot;
    const [wide, high] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== wide || canvas.height !== high) {
      Object.assign(canvas, { width: wide, height: high });
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    const [[low, top], floor] = [y.range, height - margin.b];
    /** @type {(at: number, J: number) => [number, number]} */
    const place = (at, J) => {
      const share = ((y.type === "log" ? Math.log10(J) : J) - low) / (top - low);
      return [
        margin.l + Math.min(1, at / end) * (width - margin.l - margin.r),
        floor - clamp(share, 0, 1) * (floor - margin.t),
      ];
    };
    /** @type {(points: [number, number][], colour: string, width: number, dash?: number[]) => void} */
    const stroke = (points, colour, lineWidth, dash = []) => {
      Object.assign(pen, { strokeStyle: colour, lineWidth, lineJoin: "round" });
      pen.setLineDash(dash);
      pen.beginPath();
      for (const point of points) pen.lineTo(...point);
      pen.stroke();
    };

    const past = frame.step < frame.reached;
    const [from, to] = [plotted ?? 0, Math.min(end, past ? frame.reached : step)];
    /** @param {Frame["curves"]["train"]} series */
    const tail = (series) => stretch(series, from, to).map((point) => place(...point));
    const { train, test } = frame.curves;
    if (from < to) {
      if (test) stroke(tail(test), look.test, look.stroke, [3, 3]);
      stroke(tail(train), look.ink, look.stroke);
    }
    // A long curve is thinned, so only the frame has the step's exact J.
    const [x, level] = place(step, step === frame.step ? frame.J : valueAt(train, step));
    if (past) stroke([place(step, 0), place(step, Infinity)], look.action, 1.5);
    pen.fillStyle = look.action;
    pen.beginPath();
    pen.arc(x, level, 2 * look.stroke, 0, 2 * Math.PI);
    pen.fill();
  }
}

/**
 * @param {Frame["curves"]["train"]} series
 * @param {number} step
 */
function valueAt(series, step) {
  const [steps, values] = [floatsOf(series.steps), floatsOf(series.values)];
  const next = steps.findIndex((each) => each >= step);
  if (next < 1) return values.at(next) ?? 0;
  const share = (step - steps[next - 1]) / (steps[next] - steps[next - 1]);
  return values[next - 1] + share * (values[next] - values[next - 1]);
}

/**
 * The points of a curve between two steps, with both ends.
 * @param {Frame["curves"]["train"]} series
 * @param {number} from
 * @param {number} to
 */
function stretch(series, from, to) {
  const [steps, values] = [floatsOf(series.steps), floatsOf(series.values)];
  /** @type {[number, number][]} */
  const points = [[from, valueAt(series, from)]];
  for (let i = 0; steps[i] < to; i++) if (steps[i] > from) points.push([steps[i], values[i]]);
  points.push([to, valueAt(series, to)]);
  return points;
}
