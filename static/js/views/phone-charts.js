import { floatsOf, reachOf, sigmoid } from "../lib/arrays.js";
import { find, show } from "../lib/dom.js";
import { fixed, significant } from "../lib/format.js";
import { classNames, t } from "../lib/i18n.js";
import { SIDE, tile } from "../lib/pixels.js";
import { roundUp, Sketch, sigmoidCurve } from "../lib/sketch.js";
import { honestScore } from "../lib/wording.js";

/** @import {Charts, LightFrame, Series} from "../state/types.js" */

/** A run as a phone shows it, on plain canvases. */
export class PhoneCharts {
  /** @type {Charts | null} */
  #charts = null;
  /** @type {LightFrame[]} frames since the last charts, which keep the curve moving between them */
  #tail = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.cost = new Sketch(find("[data-chart=cost]", root));
    this.sigmoid = new Sketch(find("[data-chart=sigmoid]", root));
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
          : honestScore(frame.test, this.#charts?.copies),
    });
    this.#tail = [...this.#tail.filter(({ step }) => step < frame.step).slice(-100), frame];
    if (!this.#charts) return;
    const { train, test } = this.#charts.curves;
    const curves = [this.#extended(train, "J"), ...(test ? [this.#extended(test, "test_J")] : [])];
    const top = roundUp(Math.max(1e-9, ...curves.map(({ y }) => reachOf(y))));
    this.cost.show((look) => ({
      x: [0, Math.max(10, frame.reached)],
      y: [0, top / 2, top],
      lines: curves.map((curve, i) => ({
        ...curve,
        color: i ? look.test : look.ink,
        dotted: i > 0,
      })),
      dots: [{ x: frame.step, y: frame.J, color: look.action, size: 5 }],
    }));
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
    const [class0, class1] = classNames(charts.classes);
    const safe = charts.safe_alpha && significant(charts.safe_alpha, 2);
    show(this.root, {
      class0,
      class1,
      safe: safe ? t("J is sure to fall for α under {safe}.", { safe }) : "",
    });
    const reach = roundUp(Math.max(4, reachOf(charts.dots.flat())));
    this.sigmoid.show((look) => ({
      x: [-reach, 0, reach],
      y: [0, 0.5, 1],
      lines: [{ ...sigmoidCurve(reach), color: look.muted }],
      dots: charts.dots.flatMap((values, y) =>
        values.map((z) => ({ x: z, y: sigmoid(z), color: `${look.classes[y]}bb`, square: !y })),
      ),
    }));
    const last = this.#tail.at(-1);
    this.#tail = [];
    if (last) this.showFrame(last);

    find("[data-weights]", this.root).hidden = !charts.pictures;
    if (!charts.pictures) return;
    const image = new Image();
    image.src = `data:image/jpeg;base64,${charts.pictures}`;
    await image.decode();
    for (const [i, name] of ["w", "dw"].entries()) {
      tile(this.root, name)
        .getContext("2d")
        ?.drawImage(image, 0, -i * SIDE);
    }
  }
}
