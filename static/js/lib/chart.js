import { clamp } from "./arrays.js";
import { boundaryOf, grain, moved, valuesOf, WHOLE } from "./chart-dragging.js";
import { el, setText } from "./dom.js";
import { significant } from "./format.js";
import { still } from "./glide.js";
import { t } from "./i18n.js";

const ROLL_MS = 2000;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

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
 * @param {string} side
 * @param {Axis} axis
 */
function axisName(side, { label, tone }) {
  return el("i", { class: `${side}-name${tone ? ` symbol tone-${tone}` : ""}` }, label);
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
  const d = kind === "bar" ? bars.join("") : `M${points.join("L")}${kind === "region" ? "z" : ""}`;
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

/**
 * @param {Chart} chart
 * @param {number[]} point
 */
function place({ x, y }, [a, b]) {
  return [along(x, a), 100 - along(y, b)];
}

/**
 * A dot that can be dragged. It stays in reach at the edge when its point is outside the chart.
 * @param {Mark} mark
 * @param {number} index of the mark in its chart
 * @param {number} part
 * @param {number[]} point in per cent
 * @param {(field: string) => string} nameOf
 */
function handle({ kind, tone, label, fields = [] }, index, part, point, nameOf) {
  const at = point.map((share) => clamp(share, 0, 100));
  const look = kind === "ring" ? "ring" : "dot";
  const words = kind === "dot" ? label : kind === "boundary" && part ? "w" : "";
  const dot = /** @type {HTMLElement} */ (spot(`${look} handle tone-${tone}`, at, words));
  const names = kind === "boundary" ? [part ? "w" : "b"] : fields[part].filter(Boolean).map(nameOf);
  dot.dataset.grip = `${index} ${part}`;
  const ariaLabel = t("Move {name} with the arrow keys", { name: names.join(", ") });
  return Object.assign(dot, { tabIndex: 0, role: "application", ariaLabel });
}

/**
 * The two sides of a boundary, the line between them, and the arrow of w if it can be turned.
 * @param {Chart} chart
 * @param {Mark} mark
 */
function sides(chart, mark) {
  const { foot, normal, tip } = boundaryOf(chart, mark);
  const far = 20 * Math.max(chart.x.high - chart.x.low, chart.y.high - chart.y.low);
  const [nx, ny] = normal.map((share) => share * far);
  /** @type {(side: number, out: number) => number[]} */
  const corner = (side, out) =>
    place(chart, [foot[0] - side * ny + out * nx, foot[1] + side * nx + out * ny]);
  const line = [corner(-1, 0), corner(1, 0)];
  const tints = [-1, 1].map((out) =>
    shape(
      { ...mark, kind: "region", tone: out > 0 ? "y1" : "y0" },
      [...line, corner(1, out), corner(-1, out)],
      0,
    ),
  );
  return { tints, line, arrow: [place(chart, foot), place(chart, tip)] };
}

/** @param {number[][]} path */
function rollingBall(path) {
  const ball = spot("dot ball tone-ink", path[path.length - 1]);
  if (ball && !still.matches) {
    /** @param {number} at */
    const inside = (at) => `${clamp(at, 0, 100)}%`;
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
  /** @type {(values: Record<string, number>) => void} gets the fields that a dragged mark sets */
  onDrag = () => {};
  /** @type {(field: string) => string} what a screen reader calls a field */
  nameOf = (field) => field;
  /** @type {{index: number, mark: Mark} | null} drawn in place of the chart's own, which lags */
  #ahead = null;
  /** @type {{index: number, part: number, mark: Mark, from: number[], chart: Chart} | null} */
  #held = null;
  #settled = true;

  /**
   * @param {HTMLElement} parent
   * @param {((point: number[]) => void) | null} [onPick]
   */
  constructor(parent, onPick = null) {
    const plot = el("div", { class: "graph-area" }, this.ground, this.#marks);
    parent.append(el("div", { class: "graph" }, this.#title, plot, this.#legend));
    this.#listenForDrags();
    if (!onPick) return;
    this.#marks.classList.add("picking");
    this.#marks.addEventListener("click", (event) => {
      if (!this.#marks.classList.contains("gripped")) onPick(this.#pointAt(event));
    });
    this.#marks.addEventListener("pointermove", (event) => {
      if (event.buttons === 1 && !this.#held) onPick(this.#pointAt(event));
    });
  }

  #listenForDrags() {
    const marks = this.#marks;
    marks.addEventListener("pointerdown", (event) => {
      const grip = event.isPrimary && !event.button && this.#gripOf(event);
      marks.classList.toggle("gripped", Boolean(grip));
      if (!grip) return;
      // The marks are redrawn under the finger, so their parent holds the pointer.
      marks.setPointerCapture(event.pointerId);
      this.#held = { ...grip, from: [event.clientX, event.clientY] };
    });
    marks.addEventListener("pointermove", ({ clientX, clientY, isPrimary }) => {
      if (!this.#held || !isPrimary) return;
      const { chart, from } = this.#held;
      const { width, height } = marks.getBoundingClientRect();
      this.#move(this.#held, [
        ((clientX - from[0]) / width) * (chart.x.high - chart.x.low),
        ((from[1] - clientY) / height) * (chart.y.high - chart.y.low),
      ]);
    });
    marks.addEventListener("lostpointercapture", ({ target }) => {
      if (target !== marks || !this.#held) return;
      this.#held = null;
      if (this.#settled) this.settle();
    });
    marks.addEventListener("keydown", (event) => {
      const [way, grip] = [ARROWS[event.key], this.#gripOf(event)];
      if (!way || !grip || event.altKey) return;
      event.preventDefault();
      const by = [grip.chart.x, grip.chart.y].map((axis, i) => {
        const grains = Math.ceil((axis.high - axis.low) / 100 / grain(axis));
        return way[i] * grain(axis) * grains * (event.shiftKey ? 5 : 1);
      });
      this.#move(grip, by);
    });
  }

  /** @param {Event} event */
  #gripOf({ target }) {
    const grip = target instanceof Element && target.closest("[data-grip]");
    if (!grip || !this.#chart) return null;
    const [index, part] = String(grip.getAttribute("data-grip")).split(" ").map(Number);
    const mark = this.#ahead?.index === index ? this.#ahead.mark : this.#chart.marks[index];
    return { index, part, mark, chart: this.#chart };
  }

  /**
   * @param {{index: number, part: number, mark: Mark, chart: Chart}} grip
   * @param {number[]} by
   */
  #move({ index, part, mark, chart }, by) {
    this.#ahead = { index, mark: moved(chart, mark, part, by) };
    this.#settled = false;
    this.draw(this.#chart ?? chart);
    this.onDrag(valuesOf(chart, this.#ahead.mark, part));
  }

  /** Call when the chart last drawn has caught up with every drag. */
  settle() {
    this.#settled = true;
    if (this.#held || !this.#ahead || !this.#chart) return;
    this.#ahead = null;
    this.draw(this.#chart);
  }

  /** @param {MouseEvent} event */
  #pointAt({ clientX, clientY }) {
    const { x, y } = /** @type {Chart} */ (this.#chart);
    const box = this.#marks.getBoundingClientRect();
    const shares = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    return [x, y].map(({ low, high }, i) => {
      const value = low + (high - low) * clamp(shares[i], 0.01, 0.99);
      return Number(value.toFixed(high - low > 2 ? 1 : 2));
    });
  }

  /** @param {Chart} chart */
  draw(chart) {
    this.#chart = chart;
    const { marks, title } = chart;
    // Axes that moved under the finger would make the mark run away from it.
    const scale = this.#held?.chart ?? chart;
    const { x, y } = scale;
    const shapes = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
    /** @type {(HTMLElement | string)[]} */
    const texts = [axisName("x", x), axisName("y", y)];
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
    for (const [index, given] of marks.entries()) {
      const ahead = this.#ahead?.index === index && this.#ahead.mark;
      const mark = ahead ? { ...given, points: ahead.points, track: ahead.track } : given;
      let points = mark.points.map((point) => place(scale, point));
      let grips = points;
      if (mark.kind === "boundary") {
        const { tints, line, arrow } = sides(scale, mark);
        shapes.prepend(...tints);
        if (mark.fields) shapes.append(shape({ ...mark, kind: "line", tone: "w" }, arrow, 0));
        [points, grips] = [line, arrow];
      }
      const classes = `${mark.kind} tone-${mark.tone}`;
      const isSpot = mark.kind === "dot" || mark.kind === "ring";
      if (mark.fields) {
        const isBoundary = mark.kind === "boundary";
        grips.forEach((at, part) => {
          if (!isBoundary && !mark.fields?.[part]?.some(Boolean)) return;
          const tone = isBoundary ? (part ? "w" : "b") : mark.tone;
          texts.push(handle({ ...mark, tone }, index, part, at, this.nameOf));
        });
        if (isSpot) continue;
        const d = `M${points.join("L")}`;
        const grip = { d, class: `grip ${mark.kind}`, "data-grip": `${index} ${WHOLE}` };
        if (mark.kind !== "bar") shapes.append(svg("path", grip));
      }
      if (mark.kind === "dot") texts.push(...points.map((at) => spot(classes, at, mark.label)));
      else if (mark.kind === "ring") texts.push(spot(classes, points[0]));
      else shapes.append(shape(mark, points, 60 / (x.high - x.low)));
      if (mark.kind === "trail") {
        texts.push(...points.slice(0, 25).map((at) => spot("footprint", at)));
        texts.push(rollingBall(points));
      }
    }
    const focused = this.#marks.querySelector(":focus")?.getAttribute("data-grip");
    this.#marks.replaceChildren(shapes, ...texts);
    this.#marks.role = marks.some((mark) => mark.fields) ? "group" : "img";
    const again = this.#marks.querySelector(`.handle[data-grip="${focused}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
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
