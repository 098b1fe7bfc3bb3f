import { bytesOf, floatsOf, reachOf } from "../lib/arrays.js";
import { ChartView, zip } from "../lib/chart.js";
import { el, find, show } from "../lib/dom.js";
import { fixed, significant } from "../lib/format.js";
import { classNames, t } from "../lib/i18n.js";
import { SIDE, tile } from "../lib/pixels.js";
import { roundUp } from "../lib/scales.js";
import { latestOnly } from "../lib/timing.js";
import { honestScore } from "../lib/wording.js";
import { Stage } from "./stage/stage.js";

/** @import {Charts, LightFrame, Series} from "../state/types.js" */

const COST_REST_MS = 300; // a slow phone needs its time for the stage
const TEST_LINE = /** @type {const} */ ({ kind: "dashed", tone: "test", label: "" });

/**
 * @param {HTMLElement} root
 * @param {HTMLImageElement} sheet a square grid of the units' weights, filled row by row
 * @param {number} count
 */
function showUnits(root, sheet, count) {
  const across = Math.ceil(Math.sqrt(count));
  const side = sheet.width / across;
  if (root.children.length !== count) {
    const blank = () => el("canvas", { width: side, height: side });
    root.replaceChildren(...Array.from({ length: count }, blank));
    root.style.setProperty("--across", String(Math.max(across, Math.min(count, 4), 2)));
  }
  for (const [i, canvas] of [...root.querySelectorAll("canvas")].entries()) {
    canvas.getContext("2d")?.drawImage(sheet, -(i % across) * side, -Math.floor(i / across) * side);
  }
}

/** A run as a phone shows it, without Plotly. */
export class PhoneCharts {
  /** @type {Charts | null} */
  #charts = null;
  /** @type {LightFrame[]} frames since the last charts, which keep the curve moving between them */
  #tail = [];
  #drawCostSoon = latestOnly(
    (/** @type {LightFrame} */ frame) => this.#drawCost(frame),
    COST_REST_MS,
  );

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.cost = new ChartView(find("[data-chart=cost]", root));
    this.stage = new Stage(find("#sigmoid", root), { onSide: () => this.#showStage() });
  }

  get onFeatures() {
    return this.#charts?.features === "pretrained";
  }

  /** @param {LightFrame} frame */
  showFrame(frame) {
    show(this.root, {
      step: String(frame.step),
      J: fixed(frame.J, frame.J < 100 ? 4 : 1),
      b: fixed(frame.b, Math.abs(frame.b) < 10 ? 4 : 1),
      alpha: significant(frame.alpha),
      score:
        frame.status === "overflowed"
          ? t("The numbers overflowed: α is too large.")
          : this.#charts
            ? honestScore(frame.test, this.#charts.classes, this.#charts.copies)
            : "",
    });
    this.#tail = [...this.#tail.filter(({ step }) => step < frame.step).slice(-100), frame];
    this.#drawCostSoon(frame);
  }

  /** @param {LightFrame} frame */
  #drawCost(frame) {
    if (!this.#charts) return;
    const { train, test } = this.#charts.curves;
    const curves = [this.#extended(train, "J"), ...(test ? [this.#extended(test, "test_J")] : [])];
    const top = roundUp(Math.max(1e-9, ...curves.map(({ y }) => reachOf(y))));
    this.cost.draw({
      title: "",
      x: { label: t("Step"), low: 0, high: Math.max(10, frame.reached), whole: true },
      y: { label: "J", low: 0, high: top, whole: false },
      marks: [
        { kind: "line", tone: "ink", label: "", points: zip(curves[0].x, curves[0].y) },
        ...curves.slice(1).map(({ x, y }) => ({ ...TEST_LINE, points: zip(x, y) })),
        { kind: "dot", tone: "action", label: "", points: [[frame.step, frame.J]] },
      ],
    });
  }

  #showStage() {
    if (!this.#charts) return;
    const { dots, sheet, run, classes, copies } = this.#charts;
    const hasTest = dots[1].score.total > 0;
    const test = this.stage.test && hasTest;
    const { z, labels, marks, score } = dots[Number(test)];
    const first = test ? dots[0].z.length : 0;
    const scene = {
      cast: (sheet ?? run) + labels,
      test,
      playing: this.#tail.at(-1)?.status === "playing",
      marks: marks.map(({ unit, places }) =>
        Float32Array.from(new Int8Array(bytesOf(places).buffer), (place) => place * unit),
      ),
      sample: [...labels].map((y, i) => ({ y: Number(y), cell: first + i })),
      z: Float32Array.from(z),
      squared: this.#charts.loss === "squared",
    };
    this.stage.show({ ...scene, sheet, names: classNames(classes), score, copies }, hasTest);
    find("[data-dots]", this.root).hidden = Boolean(sheet);
  }

  /**
   * @param {Series} series
   * @param {"J" | "test_J"} key
   */
  #extended(series, key) {
    const [x, y] = [[...floatsOf(series.steps)], [...floatsOf(series.values)]];
    for (const frame of this.#tail.filter(({ step }) => step > x[x.length - 1])) {
      x.push(frame.step);
      y.push(frame[key] ?? 0);
    }
    return { x, y };
  }

  /** @param {Charts} charts */
  async showCharts(charts) {
    this.#charts = charts;
    const safe = charts.safe_alpha && significant(charts.safe_alpha, 2);
    show(this.root, {
      safe: safe
        ? t("J is sure to fall for α under {safe}.", { safe })
        : t("For this model, no α is sure to be safe."),
    });
    this.#showStage();
    const last = this.#tail.at(-1);
    this.#tail = [];
    if (last) this.showFrame(last);

    find("[data-weights]", this.root).hidden = !charts.pictures;
    if (!charts.pictures) return;
    find("[data-features]", this.root).hidden = !this.onFeatures;
    const image = new Image();
    image.src = `data:image/jpeg;base64,${charts.pictures}`;
    await image.decode();
    find("[data-neuron]", this.root).hidden = charts.units > 0;
    find("[data-network]", this.root).hidden = !charts.units;
    if (charts.units) return showUnits(find(".units", this.root), image, charts.units);
    for (const [i, name] of ["w", "dw"].entries()) {
      tile(this.root, name)
        .getContext("2d")
        ?.drawImage(image, 0, -i * SIDE);
    }
  }
}
