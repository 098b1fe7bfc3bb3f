import { floatsOf } from "../../lib/arrays.js";
import { find, show } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { Heatmaps } from "../../views/heatmaps.js";

/**
 * The gradient as pictures.
 * @type {import("./panels.js").Mount}
 */
export function mount({ focus, openTool, canPlot }) {
  const root = find("#gradient");
  const maps = new Heatmaps(root, (pixel, open) => {
    focus.set({ pixel });
    if (open) openTool("weight");
  });
  return ({ frame }) => {
    if (canPlot()) maps.draw(floatsOf(frame.dw), focus.pixel);
    show(root, {
      db: fixed(frame.db, Math.abs(frame.db) < 1 ? 5 : 3),
    });
  };
}
