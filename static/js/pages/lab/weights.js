import { floatsOf } from "../../lib/arrays.js";
import { find, show } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { classNames, t } from "../../lib/i18n.js";
import { Heatmaps } from "../../views/heatmaps.js";

/**
 * The weights as pictures.
 * @type {import("./panels.js").Mount}
 */
export function mount({ focus, openTool, canPlot }) {
  const root = find("#weights");
  const maps = new Heatmaps(root, (pixel, open) => {
    focus.set({ pixel });
    if (open) openTool("weight");
  });
  return ({ run, frame }) => {
    if (canPlot()) maps.draw(floatsOf(frame.w), focus.pixel);
    show(root, {
      b: fixed(frame.b, 4),
      meaning:
        run.dataset.name === "classic" && frame.step > 300
          ? t("Orange votes “cat”. No face shows: real cats never line up.")
          : t("Orange pixels vote for “{name}”, blue ones against.", {
              name: classNames(run.classes)[1],
            }),
    });
  };
}
