/** Where a chart's marks go when they are dragged. Everything is in the units of the axes. */

/** @import {Axis, Chart, Mark} from "../state/types.js" */

/** The `part` of a mark that stands for all of it; the others are its points' indices. */
export const WHOLE = -1;

/**
 * @param {Axis} axis
 * @param {number} value
 */
const within = ({ low, high }, value) => Math.min(Math.max(value, low), high);

/**
 * The least change that dragging along an axis makes to a field.
 * @param {Axis} axis
 */
export function grain({ low, high, whole }) {
  return whole ? 1 : 10 ** Math.floor(Math.log10((high - low) / 40));
}

/**
 * @param {number[][]} curve from left to right
 * @param {number} x
 */
function heightOf(curve, x) {
  const next = curve.findIndex(([at]) => at >= x);
  if (next < 1) return curve[next ? curve.length - 1 : 0][1];
  const [[x0, y0], [x1, y1]] = [curve[next - 1], curve[next]];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

/**
 * The line w·x + b = 0: the way that w points, and its foot, the point nearest the middle of the
 * chart. While it is dragged, its `track` holds the foot under the finger.
 * @param {Chart} chart
 * @param {Mark} mark
 */
export function boundaryOf({ x, y }, { points: [[w1, w2, b]], track }) {
  const length = Math.hypot(w1, w2);
  const normal = length ? [w1 / length, w2 / length] : [1, 0];
  const middle = track?.[0] ?? [(x.low + x.high) / 2, (y.low + y.high) / 2];
  const size = Math.min(x.high - x.low, y.high - y.low);
  // Without weights there is no line: the whole chart lies on one side.
  const away = length ? (w1 * middle[0] + w2 * middle[1] + b) / length : (b > 0 ? 9 : -9) * size;
  const foot = middle.map((at, i) => at - away * normal[i]);
  return { foot, normal, length, tip: foot.map((at, i) => at + 0.2 * size * normal[i]) };
}

/**
 * A boundary slides by its foot, and turns about the foot by its tip. w keeps its length.
 * @param {Chart} chart
 * @param {Mark} mark
 * @param {number} part
 * @param {number[]} by
 */
function movedBoundary(chart, mark, part, [dx, dy]) {
  const { foot, normal, length, tip } = boundaryOf(chart, mark);
  const turning = part === 1;
  const way = turning ? [tip[0] + dx - foot[0], tip[1] + dy - foot[1]] : normal;
  const [w1, w2] = way.map((share) => (share * (length || 1)) / (Math.hypot(...way) || 1));
  const [x, y] = turning ? foot : [within(chart.x, foot[0] + dx), within(chart.y, foot[1] + dy)];
  return { ...mark, points: [[w1, w2, -(w1 * x + w2 * y)]], track: [[x, y]] };
}

/**
 * @param {Chart} chart
 * @param {Mark} mark
 * @param {number} part
 * @param {number[]} by
 * @returns {Mark}
 */
export function moved(chart, mark, part, by) {
  if (mark.kind === "boundary") return movedBoundary(chart, mark, part, by);
  const points = mark.points.map((point, i) => {
    if (part !== WHOLE && part !== i) return point;
    const [x, y] = [chart.x, chart.y].map((axis, j) =>
      mark.fields?.[i]?.[j] ? within(axis, point[j] + by[j]) : point[j],
    );
    return [x, mark.track ? within(chart.y, heightOf(mark.track, x)) : y];
  });
  return { ...mark, points };
}

/**
 * The fields that a move sets, rounded to what a person would type.
 * @param {Chart} chart
 * @param {Mark} mark
 * @param {number} part
 */
export function valuesOf(chart, { kind, points, fields = [] }, part) {
  /** @type {Record<string, number>} */
  const values = {};
  const boundary = kind === "boundary";
  fields.forEach((names, i) => {
    if (!boundary && part !== WHOLE && part !== i) return;
    names.forEach((name, j) => {
      const step = boundary ? 0.01 : grain(j ? chart.y : chart.x);
      if (name) values[name] = Number((Math.round(points[i][j] / step) * step).toPrecision(12));
    });
  });
  return values;
}
