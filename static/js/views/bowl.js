import { clamp } from "../lib/arrays.js";
import { significant } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { line, Plot } from "../lib/plot.js";

/** @import {BowlReport as Bowl} from "../state/types.js" */

// Distances along these directions would mean nothing to a reader.
const BARE = { zeroline: false, showticklabels: false, ticks: "" };

/** Contours of J on a slice, with the run's path over them. */
export class BowlChart extends Plot {
  /**
   * @param {Bowl} bowl
   * @param {number} step the one to mark
   */
  plot({ u, v, cost, steps, path: [x, y] }, step) {
    // The walls are far higher than the floor, so levels are evenly spaced in log J.
    const z = cost.map((row) => row.map((J) => Math.log10(clamp(J, 1e-6, 1e30))));
    const [low, high] = [Math.min(...z.flat()), Math.max(...z.flat())];
    const ticks = [0.02, 0.25, 0.5, 0.75, 0.98].map((share) => low + share * (high - low));
    const next = steps.findIndex((sampled) => sampled >= step);
    const now = next < 0 ? steps.length - 1 : next;
    const middle = (Math.min(...y) + Math.max(...y)) / 2;
    /** @param {number} i */
    const awayFromPath = (i) => (y[i] > middle ? "top center" : "bottom center");
    this.show((look) => ({
      traces: [
        {
          type: "contour",
          x: u,
          y: v,
          z,
          ncontours: 18,
          colorscale: [
            [0, "#4fa890"],
            [1, "#f7faf3"],
          ],
          line: { color: "#4a536355", width: 1 },
          colorbar: {
            title: { text: "J" },
            thickness: 12,
            tickvals: ticks,
            ticktext: ticks.map((tick) => significant(10 ** tick, 2)),
          },
        },
        line(x, y, look.ink, look.stroke),
        {
          type: "scatter",
          mode: "markers+text",
          x: [x[0], x[now]],
          y: [y[0], y[now]],
          text: [t("start"), now ? `${t("step")} ${steps[now]}` : ""],
          textposition: [awayFromPath(0), awayFromPath(now)],
          marker: { size: 13, color: [look.ink, look.test], line: { color: "#fff", width: 2 } },
        },
      ],
      x: { title: t("the path’s main direction"), range: [u[0], u[u.length - 1]], ...BARE },
      y: { title: t("its second direction"), range: [v[0], v[v.length - 1]], ...BARE },
    }));
  }
}
