import { floatsOf } from "../lib/arrays.js";
import { el, find, show } from "../lib/dom.js";
import { fixed, term } from "../lib/format.js";
import { classNames, t } from "../lib/i18n.js";
import { drawMap, drawPicture, drawSigned, tile } from "../lib/pixels.js";
import { roundUp, Sketch, sigmoidCurve } from "../lib/sketch.js";
import { honestScore, verdictInWords } from "../lib/wording.js";

/** @import {Frame, Run, Series} from "../state/types.js" */

/**
 * @param {Run} run
 * @param {Frame} frame
 */
function honesty(run, frame) {
  if (run.classes.join() !== run.dataset.classes.join()) {
    return t("This loaded model has other classes than the dataset, so the scores mean little.");
  }
  const limit =
    run.dataset.name === "drawn" && !run.loaded
      ? t("It has seen only drawings, and does worse on photos.")
      : t("It sees colour and position, not shape.");
  return `${honestScore(frame.test, run.copies)} ${limit}`;
}

/** The user's picture on its way from x to a verdict. */
export class PicturePanel {
  /** @type {Series | null} */
  trail = null;

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.panel = panel;
    this.place = new Sketch(find("[data-chart=sigmoid]", panel));
    this.history = new Sketch(find("[data-chart=trail]", panel));
  }

  /**
   * @param {string[]} sources
   * @param {(source: string) => unknown} onPick
   */
  offerSamples(sources, onPick) {
    const buttons = sources.map((src, i) =>
      el(
        "button",
        { type: "button", click: () => onPick(src) },
        el("img", { src, alt: t("Sample {number}", { number: i + 1 }) }),
      ),
    );
    find(".samples", this.panel).replaceChildren(...buttons);
  }

  /** @param {string} message empty for none */
  complain(message) {
    Object.assign(find(".problem", this.panel), { textContent: message, hidden: !message });
  }

  /**
   * @param {Run} run
   * @param {Frame} frame
   * @param {Uint8Array} pixels
   * @param {import("../net/verdict.js").Votes} votes
   */
  draw(run, frame, pixels, votes) {
    const w = floatsOf(frame.w);
    const { z, p, step } = votes;
    drawPicture(tile(this.panel, "x"), pixels);
    drawSigned(tile(this.panel, "w"), w);
    drawMap(tile(this.panel, "map"), floatsOf(votes.map));
    show(this.panel, {
      sum: `${fixed(votes.votes_for + votes.votes_against)} + ${term(fixed(votes.bias))}`,
      z: fixed(z),
      p: fixed(p),
      verdict: verdictInWords(p, classNames(run.classes)),
      honest: honesty(run, frame),
    });
    Object.assign(find(".verdict", this.panel).dataset, {
      step,
      p,
      y: p === 0.5 ? "" : Number(p > 0.5),
    });

    const reach = roundUp(Math.max(6, Math.abs(z)));
    this.place.show((look) => ({
      x: [-reach, 0, reach],
      y: [0, 0.5, 1],
      lines: [{ ...sigmoidCurve(reach), color: look.muted }],
      dots: [{ x: z, y: p, color: look.ink, size: 5 }],
    }));
    const steps = this.trail ? [...floatsOf(this.trail.steps)] : [];
    const values = this.trail ? [...floatsOf(this.trail.values)] : [];
    const ahead = step > (steps.at(-1) ?? 0); // the trail is fetched less often than frames
    this.history.show((look) => ({
      x: [0, Math.max(1, frame.reached)],
      y: [0, 0.5, 1],
      lines: [{ x: ahead ? [...steps, step] : steps, y: [...values, p], color: look.muted }],
      dots: [{ x: step, y: p, color: look.ink, size: 5 }],
    }));
  }
}
