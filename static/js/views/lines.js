import { clamp, floatsOf } from "../lib/arrays.js";
import { t } from "../lib/i18n.js";
import { line, logAxis, Plot } from "../lib/plot.js";

/** For runs side by side. Neither orange nor blue, which stand for the classes. */
export const RUN_COLOURS = [
  "#1b2330",
  "#14804a",
  "#8a3fb5",
  "#c2185b",
  "#7a5c00",
  "#00727a",
  "#6b7280",
  "#7b2d26",
];
const DASHES = ["solid", "dash", "dot"];

/** @typedef {{series: import("../state/types.js").Series, label: string, colour: string}} Curve */

/**
 * Heights for labels: as close to the wanted ones as a least gap between them allows.
 * @param {number[]} wanted
 * @param {number} gap
 */
function spread(wanted, gap) {
  const placed = [...wanted];
  let floor = Number.NEGATIVE_INFINITY;
  for (const i of [...wanted.keys()].sort((a, b) => wanted[a] - wanted[b])) {
    if (Number.isNaN(wanted[i])) continue;
    placed[i] = Math.max(wanted[i], floor);
    floor = placed[i] + gap;
  }
  return placed;
}

/** Several curves over the steps, each named at its end so that colour is not the only key. */
export class Lines extends Plot {
  /**
   * @param {Curve[]} curves labels must be catlab's own text: Plotly reads markup in them
   * @param {{title: string, log?: boolean, dashed?: boolean, step?: number}} options
   */
  plot(curves, { title, log = false, dashed = false, step }) {
    const xs = curves.map(({ series }) => floatsOf(series.steps));
    const ys = curves.map(({ series }) => floatsOf(series.values));
    const end = Math.max(1, ...xs.map((x) => x[x.length - 1]));
    const low = Math.min(log ? 1 : 0, ...ys.map((y) => Math.min(...y)));
    const high = Math.max(1e-9, ...ys.map((y) => Math.max(...y)));
    const margin = 0.08 * (high - low);
    const axis = log ? logAxis(low, high) : { range: [low - margin, high + margin] };
    const [bottom, top] = axis.range;
    const decimals = Math.ceil(-Math.log10(log ? 10 ** bottom : (top - bottom) / 7));
    this.tickLength = clamp((bottom < 0 && !log ? 3 : 2) + decimals, 4, 9);
    const heights = ys.map((y, i) => {
      const last = y[y.length - 1];
      return curves[i].label ? Math.max(bottom, log ? Math.log10(last) : last) : Number.NaN;
    });
    const longest = Math.max(0, ...curves.map(({ label }) => label.length));

    this.show((look) => {
      const labelled = spread(
        heights,
        ((top - bottom) * look.text) / (this.height - 3 * look.text),
      );
      const traces = curves.flatMap(({ label, colour }, i) => {
        const now = step === undefined ? -1 : xs[i].findIndex((value) => value >= step);
        return [
          line(xs[i], ys[i], colour, look.stroke, dashed ? DASHES[i % 3] : "solid"),
          {
            type: "scatter",
            mode: "markers+text",
            x: [xs[i].at(-1), xs[i][now]],
            y: [log ? 10 ** labelled[i] : labelled[i], ys[i][now]],
            text: [` <b>${label}</b>`, ""],
            textposition: "middle right",
            textfont: { color: colour },
            marker: { color: colour, size: [0, 10], opacity: 1 },
            cliponaxis: false,
          },
        ];
      });
      const room = (0.8 * (longest + 1) * look.text) / this.width;
      return {
        traces,
        x: { title: t("step"), range: [0, end * (1 + room)], dtick: end < 6 ? 1 : undefined },
        y: { title, ...axis },
      };
    });
  }
}
