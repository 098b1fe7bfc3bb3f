import { floatsOf } from "../../lib/arrays.js";
import { find, show } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { classNames, t } from "../../lib/i18n.js";
import { Heatmaps } from "../heatmaps.js";
import { PixelCursor } from "../pixel-cursor.js";

/** @import {Mount} from "../../pages/lab/model-panel.js" */

/**
 * @param {Parameters<Mount>[0]} part
 * @param {Parameters<Mount>[1]} lab
 * @param {"w" | "dw"} name
 * @returns {ReturnType<Mount>}
 */
function pictures(part, { focus, openTool }, name) {
  const root = find(".heatmaps", part);
  const maps = new Heatmaps(root);
  const cursor = new PixelCursor(root, (pixel, open) => {
    focus.set({ pixel });
    if (open) openTool("weight");
  });
  return ({ frame }) => {
    const array = frame[name];
    if (!array) return;
    const values = floatsOf(array);
    maps.draw(values, frame.status === "playing");
    cursor.draw(values, focus.pixel);
  };
}

/** @param {import("../../net/session.js").Shown["frame"]} frame */
function whyBlank({ diagnosis, step }) {
  if (diagnosis === "stuck") return t("Blank: the pictures’ pulls cancel, so w stays at zero.");
  return step
    ? t("Blank, because every weight is zero at this step.")
    : t("Blank, because every weight starts at zero. Press Play.");
}

/** @type {Mount} */
export function weights(part, lab) {
  const draw = pictures(part, lab, "w");
  return ({ run, frame }) => {
    draw({ run, frame });
    show(part, {
      b: fixed(frame.b, 4),
      favoured: t("for “{name}”", { name: classNames(run.classes)[1] }),
      meaning:
        run.dataset.name === "classic" && !run.loaded && frame.step > 300
          ? t("No face: real cats never line up.")
          : t("Each pixel has three weights."),
      blank: whyBlank(frame),
    });
  };
}

/** @type {Mount} */
export function gradient(part, lab) {
  const draw = pictures(part, lab, "dw");
  return ({ run, frame }) => {
    draw({ run, frame });
    show(part, {
      db: fixed(frame.db, Math.abs(frame.db) < 1 ? 5 : 3),
      blank: t("Blank: every slope is zero, so w stays put."),
    });
  };
}
