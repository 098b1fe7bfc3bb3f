import { floatsOf } from "../lib/arrays.js";
import { findAll, show } from "../lib/dom.js";
import { fixed, percent, significant } from "../lib/format.js";
import { classNames, t } from "../lib/i18n.js";
import { accuracy, recipeInWords } from "../lib/wording.js";

/** @import {Frame, Run, Score} from "../state/types.js" */

/**
 * The cost panel's sentence. Where real data departs from the simple story, it says why.
 * @param {Run} run
 * @param {Frame} frame
 */
function story(run, frame) {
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

/** @param {Score} score */
function baseline({ baseline, total }) {
  return t("one fixed answer: {share}", { share: percent(baseline / (total || 1)) });
}

/**
 * The large numbers and the sentences of the first screen.
 * @param {HTMLElement} root
 * @param {Run} run
 * @param {Frame} frame
 */
export function showReadouts(root, run, frame) {
  const [class0, class1] = classNames(run.dataset.classes);
  const [shown, total] = [run.dots.pictures.length, run.m_train + run.m_test];
  const { seen, disputed } = run.copies;
  const drawn = run.dataset.name === "drawn";
  show(root, {
    J: fixed(frame.J, frame.J < 100 ? 4 : 1),
    test_J: fixed(frame.test_J ?? 0),
    b: fixed(frame.b, 4),
    db: fixed(frame.db, Math.abs(frame.db) < 1 ? 5 : 3),
    train: accuracy(frame.train),
    test: accuracy(frame.test),
    train_baseline: baseline(frame.train),
    test_baseline: baseline(frame.test),
    train_copies: disputed ? t("in both classes: {count}", { count: disputed }) : "",
    test_copies: seen ? t("also in training: {count}", { count: seen }) : "",
    class0,
    class1,
    story: story(run, frame),
    meaning:
      run.dataset.name === "classic" && frame.step > 300
        ? t("Orange votes “cat”. No face shows: real cats never line up.")
        : t("Orange pixels vote for “{name}”, blue ones against.", {
            name: classNames(run.classes)[1],
          }),
    sample:
      shown < total
        ? t("An even sample of {shown} of the {total} pictures: point at one.", { shown, total })
        : drawn
          ? t("Each dot is a drawn picture: point at one to see it.")
          : t("Each dot is a picture: point at one to see it."),
  });
  for (const part of findAll("[data-test]", root)) part.hidden = !run.m_test;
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
