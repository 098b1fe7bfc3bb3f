import { base64Of, bytesOf, floatsOf, reachOf, sigmoid, weigh } from "../../../lib/arrays.js";
import { find, show } from "../../../lib/dom.js";
import { fixed, significant } from "../../../lib/format.js";
import { classNames, t } from "../../../lib/i18n.js";
import { drawPicture, drawSigned, tile } from "../../../lib/pixels.js";
import { verdictInWords } from "../../../lib/wording.js";
import { api } from "../../../net/api.js";
import { Easel } from "../../../views/easel.js";

/** @import {Shown} from "../../../net/session.js" */

/**
 * @param {Shown} shown
 * @param {Uint8Array} pixels
 */
function judge({ run, frame }, pixels) {
  const z = weigh(pixels, floatsOf(frame.w)).sum + frame.b;
  const names = classNames(run.classes);
  const caption = `z = ${significant(z)}\n${z ? names[Number(z > 0)] : t("Don’t know")}`;
  return { z: fixed(z), verdict: verdictInWords(sigmoid(z), names), caption };
}

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root, session, focus }) {
  const easel = new Easel(root, () => session.shown && showPainted(session.shown));

  /** @param {Shown} shown */
  function showPainted(shown) {
    const { z, verdict } = judge(shown, easel.pixels);
    const before = t("Untouched, it has z = {z}.", { z: judge(shown, easel.original).z });
    show(root, { z, verdict, before });
  }

  return async (shown) => {
    const original = focus.picture;
    if (!original) return;
    easel.offer(original);
    showPainted(shown);

    const path = /** @type {const} */ (`/runs/${shown.run.id}/flip?step=${shown.frame.step}`);
    const { pixels } = await api("POST", path, { pixels: base64Of(original) });
    find("[data-flip]", root).hidden = !pixels;
    if (!pixels)
      return show(root, { flip: t("At this step no change can flip it. Train a little.") });
    const flipped = bytesOf(pixels);
    const change = Array.from(flipped, (byte, i) => byte - original[i]);
    drawPicture(tile(root, "original"), original);
    drawSigned(tile(root, "change"), change);
    drawPicture(tile(root, "flipped"), flipped);
    const mean = change.reduce((sum, value) => sum + Math.abs(value), 0) / change.length;
    show(root, {
      original: judge(shown, original).caption,
      flipped: judge(shown, flipped).caption,
      flip: t(
        "Each number moved along its weight: by {mean} of 255 on average, and {most} at most. Thousands of small nudges add up.",
        { mean: fixed(mean, 1), most: reachOf(change) },
      ),
    });
  };
}
