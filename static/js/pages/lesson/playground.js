/** Chapter 14: a small network's run, played back on its plane. */

import { ChartView } from "../../lib/chart.js";
import { act, el, find, findAll } from "../../lib/dom.js";
import { still } from "../../lib/glide.js";
import { t } from "../../lib/i18n.js";
import { UnitsView } from "../../views/lesson/units.js";
import { Film, frameTitle } from "./film.js";

/** @import {Chart} from "../../state/types.js" */
/**
 * A frame is J, the right answers, then the weights.
 * @typedef {{key: string, chart: Chart, bend: number, all: number, every: number, frames: number[][]}} Run
 */

/** @param {Record<string, number>} values */
const runKey = ({ shape, units, bend, start, seed }) => [shape, units, bend, start, seed].join();

/**
 * @param {Run} run
 * @param {number} step
 * @param {number} J
 * @returns {Chart}
 */
function costChart({ frames, every }, step, J) {
  const points = frames.map(([cost], i) => [i * every, cost]);
  const high = 1.1 * Math.max(...frames.map(([cost]) => cost));
  return {
    title: "",
    x: { label: t("step"), low: 0, high: (frames.length - 1) * every, whole: true },
    y: { label: "J", low: 0, high: Math.max(high, 1.01), whole: true },
    marks: [
      { kind: "line", tone: "loss", label: "", points: points.filter(([at]) => at <= step) },
      { kind: "dot", tone: "loss", label: "", points: [[step, J]] },
    ],
  };
}

/** @param {import("./figure.js").Figure} figure */
export function playground(figure) {
  const [film, units] = [new Film(figure), new UnitsView()];
  const curve = el("div", { class: "cost-curve", "aria-hidden": "true" });
  const costs = new ChartView(curve);
  /** @type {Run | undefined} */
  let run;
  /** @type {Record<string, any> | undefined} the last edit: an answer to an older one is late */
  let asked;
  let restoring = false;

  /**
   * @param {Run} run
   * @param {number} step
   * @param {number[]} frame
   */
  function draw(run, step, [J, right, ...weights]) {
    const marks = [...run.chart.marks, ...units.draw(run.chart, weights, run.bend)];
    figure.charts[0].draw({ ...run.chart, marks, title: frameTitle(step, J, right, run.all) });
    costs.draw(costChart(run, step, J));
  }

  /**
   * @param {Run} run
   * @param {number} first
   */
  function play(run, first) {
    film.play(first, run.frames.length - 1, (i) => {
      draw(run, i * run.every, run.frames[i]);
      for (const input of findAll(".entry:has([name=step]) input", figure.form)) {
        /** @type {HTMLInputElement} */ (input).value = String(i * run.every);
      }
    });
  }

  figure.root.classList.add("plane");
  find(".visual", figure.root).prepend(units.root);
  figure.requests = (values) => {
    film.stop();
    const known = run?.key === runKey(values);
    const frame = run?.frames[values.step / run.every];
    if (run && known && frame) draw(run, values.step, frame);
    asked = { ...values, film: Number(!known) };
    return [asked];
  };
  figure.onShown = ({ charts: [chart], data }, values) => {
    const { frames, every, all } = data;
    const changed = run && frames && !restoring;
    if (!run) figure.charts[0].ground.append(units.whole.canvas);
    if (frames) run = { key: runKey(values), chart, bend: values.bend, all, every, frames };
    if (!run) return;
    run.chart = chart;
    find(".working", figure.root).append(curve);
    // The step under the finger, if it has moved on since this was asked.
    const ahead = asked && runKey(asked) === run.key && run.frames[asked.step / run.every];
    if (asked && ahead) draw(run, asked.step, ahead);
    else draw(run, values.step, data.now);
    if (values !== asked || film.playing) return;
    restoring = false;
    if (changed && !still.matches) play(run, 0);
  };
  figure.onRestore = () => {
    restoring = true;
  };
  for (const type of ["beforeinput", "pointerdown"]) {
    figure.form.addEventListener(type, ({ target }) => {
      if (film.playing && target instanceof HTMLInputElement) figure.refresh();
    });
  }
  act(figure.root, {
    play: () => {
      if (!run || film.playing || (asked && runKey(asked) !== run.key)) return figure.refresh();
      const frame = Math.floor(Number(figure.field("step").value) / run.every);
      play(run, frame < run.frames.length - 1 ? frame : 0);
    },
    reseed: () => {
      const { value, dataset } = figure.field("seed");
      figure.set({ seed: (Number(value) + 1) % (Number(dataset.high) + 1) });
    },
  });
}
