import { floatsOf } from "../../lib/arrays.js";
import { el, find } from "../../lib/dom.js";
import { classNames } from "../../lib/i18n.js";
import { drawPicture } from "../../lib/pixels.js";
import { baseLayout, CONFIG, inTurn } from "../../lib/plotly.js";
import { sigmoidCurve } from "../../lib/scales.js";
import { Stage } from "../../views/stage/stage.js";

/** @import {Frame, Run} from "../../state/types.js" */
/** @import {Layout} from "../../views/stage/layout.js" */

/**
 * Who stands on the stage: the part of a scene that no step changes.
 * @param {Run} run
 * @param {boolean} test
 */
function castOf({ dots, m_train, m_test, recipe, dataset }, test) {
  const [first, end] = test ? [m_train, m_train + m_test] : [0, m_train];
  /** @type {number[][]} */
  const numbers = [[], []];
  for (let n = first; n < end; n++) numbers[Number(dots.all_labels[n])].push(n);
  return {
    cast: dots.sheet + dots.labels.join("") + numbers[1].length,
    test,
    numbers,
    sample: dots.pictures
      .map((number, cell) => ({ number, cell, y: dots.labels[cell] }))
      .filter(({ number }) => number >= first && number < end),
    sheet: dots.sheet,
    names: classNames(dataset.classes),
    squared: recipe.loss === "squared",
  };
}

/**
 * @param {Float32Array} z
 * @param {number[]} numbers
 */
function taken(z, numbers) {
  const values = new Float32Array(numbers.length);
  for (let i = 0; i < numbers.length; i++) values[i] = z[numbers[i]];
  return values;
}

/**
 * The stage, over a sigmoid that Plotly draws.
 * @type {import("./panels.js").Mount}
 */
export function mount({ session, focus, openTool, repaint }) {
  const root = find("#sigmoid");
  const plot = find(".stage-curve", root);
  const photo = el("canvas");
  /** @type {{layout: Layout, reach: number} | null} */
  let plotted = null;
  /** @type {{layout: Layout, reach: number} | null} */
  let asked = null;
  /** @type {{run: Run, frame: Frame, cast: ReturnType<typeof castOf>} | null} */
  let shown = null;
  /** @type {Partial<Pick<typeof focus, "picture" | "verdict">>} */
  let yours = {};

  const stage = new Stage(root, {
    onSide: repaint,
    onPick(example, open) {
      // A network shows the picture in its diagram first, and a second click opens it.
      const toDiagram = session.shown?.frame.network && example !== focus.example;
      focus.set({ example });
      if (open && !toDiagram) openTool("example");
    },
    addressOf: (number) => `/api/runs/${session.shown?.run.id}/pictures/${number}.png`,
    curve(layout, reach) {
      const fits = () => plotted?.layout === layout && plotted.reach === reach;
      if (reach && (asked?.layout !== layout || asked.reach !== reach)) {
        asked = { layout, reach };
        inTurn(plot, () => plotCurve(layout, reach));
      }
      plot.classList.toggle("stale", !fits());
      return fits();
    },
  });

  /** @type {(layout: Layout, reach: number) => void} */
  function plotCurve(layout, reach) {
    const { look, height } = stage.surface;
    const [band, side] = [
      layout.bottom - layout.top,
      layout.middle / (layout.middle - layout.margin),
    ];
    const line = { color: look.ink, width: look.stroke };
    Plotly.react(
      plot,
      [{ type: "scatter", mode: "lines", ...sigmoidCurve(reach), line }],
      {
        ...baseLayout(look, stage.surface),
        margin: { l: 0, r: 0, t: 0, b: 0 },
        xaxis: { visible: false, range: [-reach * side, reach * side] },
        yaxis: { visible: false, range: [(layout.bottom - height) / band, layout.bottom / band] },
      },
      { ...CONFIG, staticPlot: true },
    );
    plotted = { layout, reach };
    stage.repaint();
  }

  return ({ run, frame }) => {
    const test = stage.test && run.m_test > 0;
    const kept = shown?.run === run && shown.cast.test === test ? shown : null;
    if (kept?.frame !== frame) {
      const [cast, z] = [kept?.cast ?? castOf(run, test), floatsOf(frame.z)];
      shown = { run, frame, cast };
      const scene = {
        ...cast,
        playing: frame.status === "playing",
        marks: cast.numbers.map((numbers) => taken(z, numbers)),
        z: Float32Array.from(cast.sample, ({ number }) => z[number]),
        score: test ? frame.test : frame.train,
        copies: run.copies,
      };
      stage.show(scene, run.m_test > 0);
    }
    const { picture, verdict } = focus;
    if (picture !== yours.picture || verdict !== yours.verdict) {
      if (picture && picture !== yours.picture) drawPicture(photo, picture);
      stage.showYours(picture && verdict ? { image: photo, z: verdict.z } : null);
      yours = { picture, verdict };
    }
  };
}
