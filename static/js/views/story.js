import { significant } from "../lib/format.js";
import { t } from "../lib/i18n.js";

/** @import {Frame, Run} from "../state/types.js" */

/**
 * A sentence for each finding of core/diagnosis.py.
 * @type {Record<Frame["diagnosis"], string>}
 */
const SENTENCES = {
  stuck: t("J cannot fall: the pictures’ pulls cancel exactly, so dw is zero."),
  dead: t("Every unit of a layer is dead, so all pictures get the same answer."),
  alike: t("The units began as zeros, so they stay alike: a layer learns no more than one unit."),
  start: t("How wrong the model is on average: lower is better."),
  changed: t("α has just changed. The next steps will show what that does to J."),
  spikes: t("The steps are far too long: J leaps high above where it began."),
  ragged: t("Each step sees only some of the pictures, so J wobbles."),
  jump: t("A step overshot the bottom of the valley, and J went up."),
  zigzag: t("The steps overshoot the bottom of the valley, so J zigzags."),
  crawling: t("J falls, but only just: with so small an α, the steps are tiny."),
  level: t("J has levelled off: the steps hardly change it."),
  gentle: t(
    "α is above the safe mark, yet J falls: the mark is for the steepest place, and here it is gentler.",
  ),
  settled: t("J is falling again: here the valley is gentle enough for this α."),
  overfitting: t("Test J rises while training J falls: that is overfitting."),
  "test-rises": t(
    "Training J falls, but test J rises: what it is learning now does not help on the test.",
  ),
  learning: t("J falls on the training pictures and on the test ones too: the model is learning."),
  falling: t("J falls: the model is getting less wrong on its training pictures."),
};

/**
 * The cost panel's sentence, true of the curve up to the step on show.
 * @param {Run} _run
 * @param {Frame} frame
 */
export function story(_run, frame) {
  return SENTENCES[frame.diagnosis];
}

/**
 * What has gone wrong with a run, if anything.
 * @param {Run} run
 * @param {Frame} frame
 */
export function troubleWith(run, frame) {
  if (frame.status === "overflowed") {
    if (run.safe_alpha === null) {
      return t(
        "The numbers overflowed after step {step}. Rewind and try a smaller α: for this model, no α is sure to be safe.",
        { step: frame.step },
      );
    }
    return t(
      "The numbers overflowed after step {step}: with this α each step overshoots more than the last. Rewind and choose α under {safe}.",
      { step: frame.step, safe: significant(run.safe_alpha, 2) },
    );
  }
  return frame.unsaved ? t("This run cannot be saved: is the disk full? catlab keeps trying.") : "";
}
