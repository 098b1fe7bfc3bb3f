import { find, show } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { CostChart } from "../../views/cost.js";
import { story } from "../../views/story.js";

/**
 * The cost curve.
 * @type {import("./panels.js").Mount}
 */
export function mount({ session }) {
  const root = find("#cost");
  const chart = new CostChart(root, session.seek);
  return ({ run, frame }) => {
    chart.draw({ id: run.id, frame, original: session.original });
    show(root, {
      J: fixed(frame.J, frame.J < 100 ? 4 : 1),
      test_J: fixed(frame.test_J ?? 0),
      story: story(run, frame),
    });
    root.dataset.diagnosis = frame.diagnosis;
    find("[data-test]", root).hidden = !run.m_test;
  };
}
