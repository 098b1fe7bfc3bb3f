import { find, show } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { classNames, t } from "../../lib/i18n.js";
import { accuracy } from "../../lib/wording.js";
import { SigmoidChart } from "../../views/sigmoid.js";

/** @import {Score} from "../../state/types.js" */

/** @param {Score} score */
function baseline({ baseline, total }) {
  return t("one fixed answer: {share}", { share: percent(baseline / (total || 1)) });
}

/**
 * The pictures on the sigmoid.
 * @type {import("./panels.js").Mount}
 */
export function mount({ focus, openTool, canPlot }) {
  const root = find("#sigmoid");
  const chart = new SigmoidChart(root, (example, open) => {
    focus.set({ example });
    if (open) openTool("example");
  });
  return ({ run, frame }) => {
    if (canPlot()) chart.draw(run, frame, null);
    const [class0, class1] = classNames(run.dataset.classes);
    const [shown, total] = [run.dots.pictures.length, run.m_train + run.m_test];
    const { seen, disputed } = run.copies;
    const drawn = run.dataset.name === "drawn";
    show(root, {
      train: accuracy(frame.train),
      test: accuracy(frame.test),
      train_baseline: baseline(frame.train),
      test_baseline: baseline(frame.test),
      train_copies: disputed ? t("in both classes: {count}", { count: disputed }) : "",
      test_copies: seen ? t("also in training: {count}", { count: seen }) : "",
      class0,
      class1,
      sample:
        shown < total
          ? t("An even sample of {shown} of the {total} pictures: point at one.", { shown, total })
          : drawn
            ? t("Each dot is a drawn picture: point at one to see it.")
            : t("Each dot is a picture: point at one to see it."),
    });
    find("[data-test]", root).hidden = !run.m_test;
  };
}
