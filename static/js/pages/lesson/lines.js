/** Chapter 13: a line that is dragged, or moved by descent. */

import { sigmoid } from "../../lib/arrays.js";
import { act, el } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { Shading } from "../../views/lesson/shading.js";
import { writeField } from "./fields.js";
import { Film, frameTitle } from "./film.js";

/** @import {Chart} from "../../state/types.js" */

/**
 * @param {Chart} chart
 * @param {string} strip every picture, side by side
 * @param {number[][]} pictures x₁, x₂ and y of each
 */
function thumbnails({ x, y }, strip, pictures) {
  const layer = el("div", { class: "thumbnails" });
  layer.style.setProperty("--strip", `url(${strip})`);
  pictures.forEach(([x1, x2, label], i) => {
    const picture = el("span", {
      class: `tone-y${label}`,
      role: "img",
      "aria-label": label ? t("cat") : t("not cat"),
    });
    picture.style.left = `${(100 * (x1 - x.low)) / (x.high - x.low)}%`;
    picture.style.bottom = `${(100 * (x2 - y.low)) / (y.high - y.low)}%`;
    picture.style.backgroundPositionX = `${(100 * i) / (pictures.length - 1)}%`;
    layer.append(picture);
  });
  return layer;
}

/** @param {import("./figure.js").Figure} figure */
export function line(figure) {
  const [film, shading] = [new Film(figure), new Shading(48)];
  /** @type {Chart | undefined} */
  let chart;
  let [descend, hasPictures] = [false, false];
  /** @type {Record<string, any> | undefined} the last edit: an answer to an older one is late */
  let asked;

  /** @param {Record<string, number>} weights */
  function shade({ w1, w2, b }) {
    if (chart) shading.paint(chart, (x1, x2) => 2 * sigmoid(w1 * x1 + w2 * x2 + b) - 1);
  }

  /**
   * @param {Chart} chart
   * @param {Record<string, number>} frame
   * @param {number} all
   */
  function drawFrame(chart, frame, all) {
    const { step, w1, w2, b, J, right } = frame;
    const [boundary, ...points] = chart.marks.filter((mark) => mark.kind !== "ring");
    const marks = [{ ...boundary, points: [[w1, w2, b]] }, ...points];
    figure.charts[0].draw({ ...chart, marks, title: frameTitle(step, J, right, all) });
    shade(frame);
    for (const name of ["w1", "w2", "b"]) {
      writeField(figure.field(name), Number(frame[name].toFixed(2)));
    }
  }

  figure.root.classList.add("plane");
  figure.requests = (values) => {
    film.stop();
    shade(values);
    asked = { ...values, descend: Number(descend), ...(hasPictures && { thumbnails: 0 }) };
    descend = false;
    return [asked];
  };
  figure.onShown = ({ charts: [shown], data }, values) => {
    const { ground } = figure.charts[0];
    if (!chart) ground.append(shading.canvas);
    chart = shown;
    shade(asked ?? values);
    if (data.strip && !hasPictures) ground.after(thumbnails(shown, data.strip, data.pictures));
    hasPictures ||= Boolean(data.strip);
    if (data.frames && values === asked) {
      film.play(0, data.frames.length - 1, (i) => drawFrame(shown, data.frames[i], data.all));
    }
  };
  // A line that is being typed must not be overwritten by the next frame.
  figure.form.addEventListener("beforeinput", () => film.stop());
  act(figure.root, {
    play: () => {
      descend = !film.playing;
      figure.refresh();
    },
  });
}
