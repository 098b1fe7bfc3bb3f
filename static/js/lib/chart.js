import { el, setText } from "./dom.js";
import { significant } from "./format.js";
import { t } from "./i18n.js";

const ROLL_MS = 2000;

/** @import {Axis, Chart, Mark} from "../state/types.js" */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * About `count` round numbers along an axis.
 * @param {Axis} axis
 * @param {number} count
 */
function ticks({ low, high, whole }, count) {
  const rough = (high - low) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const gap = Math.max(unit * ([1, 2, 5].find((n) => n * unit >= rough) ?? 10), whole ? 1 : 0);
  const first = Math.ceil(low / gap - 1e-9);
  const length = Math.floor(high / gap + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => (first + i) * gap);
}

/**
 * How far along an axis a value lies, in per cent: the browser then does all the resizing.
 * @param {Axis} axis
 * @param {number} value
 */
function along({ low, high }, value) {
  return (100 * (value - low)) / (high - low);
}

/**
 * @param {Mark} mark
 * @param {number[][]} points in per cent of the plot, from its top left
 * @param {number} barWidth
 */
function shape({ kind, tone }, points, barWidth) {
  const bars = points.map(([x, y]) => `M${x - barWidth / 2} 100V${y}h${barWidth}V100z`);
  const d = kind === "bar" ? bars.join("") : `M${points.join("L")}`;
  return svg("path", { d, class: `${kind} tone-${tone}` });
}

/**
 * @param {string} className
 * @param {number[]} point
 * @param {string} [label]
 */
function spot(className, [x, y], label = "") {
  if (x < -1 || x > 101 || y < -1 || y > 101) return "";
  const side = `${x > 50 ? "to-left" : "to-right"} ${y < 15 ? "under" : "over"}`;
  const text = label && el("b", { class: side }, label);
  return el("span", { class: `spot ${className}`, style: `left:${x}%;top:${y}%` }, text);
}

/** @param {number[][]} path */
function rollingBall(path) {
  const ball = spot("dot ball tone-ink", path[path.length - 1]);
  if (ball && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
    /** @param {number} at */
    const inside = (at) => `${Math.min(Math.max(at, 0), 100)}%`;
    const frames = path.map(([x, y]) => ({ left: inside(x), top: inside(y) }));
    ball.animate(frames, ROLL_MS);
  }
  return ball;
}

/**
 * The points of a mark.
 * @param {ArrayLike<number>} x
 * @param {ArrayLike<number>} y
 */
export function zip(x, y) {
  return Array.from(x, (value, i) => [value, y[i]]);
}

/**
 * Every chart that is not Plotly's: curves, bars and points. Shapes are SVG and text is HTML, so
 * it never measures the page, and its text keeps its size on any screen.
 */
export class ChartView {
  /** Lies under the marks, for a picture of the ground. */
  ground = el("div", { class: "ground" });
  #marks = el("div", { class: "marks" });
  #title = el("p", { class: "graph-title" });
  #legend = el("p", { class: "graph-legend" });
  /** @type {Chart | undefined} */
  #chart;

  /**
   * @param {HTMLElement} parent
   * @param {((point: number[]) => void) | null} [onPick]
   */
  constructor(parent, onPick = null) {
    const plot = el("div", { class: "graph-area" }, this.ground, this.#marks);
    this.#marks.role = "img";
    parent.append(el("div", { class: "graph" }, this.#title, plot, this.#legend));
    if (!onPick) return;
    this.#marks.classList.add("picking");
    this.#marks.addEventListener("click", (event) => onPick(this.#pointAt(event)));
    this.#marks.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) onPick(this.#pointAt(event));
    });
  }

  /** @param {MouseEvent} event */
  #pointAt({ clientX, clientY }) {
    const { x, y } = /** @type {Chart} */ (this.#chart);
    const box = this.#marks.getBoundingClientRect();
    const shares = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    return [x, y].map(({ low, high }, i) => {
      const value = low + (high - low) * Math.min(Math.max(shares[i], 0.01), 0.99);
      return Number(value.toFixed(high - low > 2 ? 1 : 2));
    });
  }

  /** @param {Chart} chart */
  draw(chart) {
    this.#chart = chart;
    const { x, y, marks, title } = chart;
    const shapes = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
    /** @type {(HTMLElement | string)[]} */
    const texts = [el("i", { class: "x-name" }, x.label), el("i", { class: "y-name" }, y.label)];
    for (const value of ticks(x, x.whole && x.high < 10 ? 10 : 6)) {
      const at = along(x, value);
      shapes.append(svg("path", { d: `M${at} 0V100`, class: value ? "grid" : "grid zero" }));
      texts.push(el("span", { class: "x-tick", style: `left:${at}%` }, significant(value, 4)));
    }
    for (const value of ticks(y, 5)) {
      const at = 100 - along(y, value);
      shapes.append(svg("path", { d: `M0 ${at}H100`, class: value ? "grid" : "grid zero" }));
      texts.push(el("span", { class: "y-tick", style: `top:${at}%` }, significant(value, 4)));
    }
    for (const mark of marks) {
      const points = mark.points.map(([a, b]) => [along(x, a), 100 - along(y, b)]);
      const classes = `${mark.kind} tone-${mark.tone}`;
      if (mark.kind === "dot") texts.push(...points.map((at) => spot(classes, at, mark.label)));
      else if (mark.kind === "ring") texts.push(spot(classes, points[0]));
      else shapes.append(shape(mark, points, 60 / (x.high - x.low)));
      if (mark.kind === "trail") {
        texts.push(...points.slice(0, 25).map((at) => spot("footprint", at)));
        texts.push(rollingBall(points));
      }
    }
    this.#marks.replaceChildren(shapes, ...texts);
    const named = marks.filter((mark) => mark.label);
    const keys = named
      .filter((mark) => mark.kind !== "dot")
      .map(({ kind, tone, label }) =>
        el("span", { class: `graph-key ${kind} tone-${tone}` }, label),
      );
    this.#legend.replaceChildren(...keys);
    setText(this.#title, title);
    this.#marks.ariaLabel = [
      title,
      ...named.map((mark) => mark.label),
      t("The numbers are also written out beside the chart."),
    ].join(". ");
  }
}
