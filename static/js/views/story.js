import { floatsOf } from "../lib/arrays.js";
import { significant } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { recipeInWords } from "../lib/wording.js";

/** @import {Frame, Run} from "../state/types.js" */

/**
 * The cost panel's sentence. Where real data departs from the simple story, it says why.
 * @param {Run} run
 * @param {Frame} frame
 */
export function story(run, frame) {
  if (frame.alpha > (run.safe_alpha ?? Infinity))
    return t("α is above the safe mark, so J can jump up.");
  const test = frame.curves.test && floatsOf(frame.curves.test.values);
  const climbing = test && frame.step === frame.reached && frame.step > 50 && !run.recipe.batch;
  if (climbing && (frame.test_J ?? 0) > 1.1 * Math.min(...test)) {
    return t("Test J rises while training J falls: that is overfitting.");
  }
  return (
    recipeInWords(run.recipe, run.loaded) ||
    t("How wrong the model is on average: lower is better.")
  );
}

/**
 * What has gone wrong with a run, if anything.
 * @param {Run} run
 * @param {Frame} frame
 */
export function troubleWith(run, frame) {
  if (frame.status === "overflowed") {
    return t(
      "The numbers overflowed after step {step}: with this α each step overshoots more than the last. Rewind and choose α under {safe}.",
      { step: frame.step, safe: significant(run.safe_alpha ?? run.default_alpha, 2) },
    );
  }
  return frame.unsaved ? t("This run cannot be saved: is the disk full? catlab keeps trying.") : "";
}
