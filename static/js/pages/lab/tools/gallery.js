import { bytesOf } from "../../../lib/arrays.js";
import { act, find, findAll, show } from "../../../lib/dom.js";
import { fixed } from "../../../lib/format.js";
import { classNames, t } from "../../../lib/i18n.js";
import { drawPicture, tile } from "../../../lib/pixels.js";
import { positionOf } from "../../../lib/wording.js";
import { api } from "../../../net/api.js";
import { Thumbnails } from "../../../views/thumbnails.js";

/** @import {Example, Run} from "../../../state/types.js" */

/**
 * @param {HTMLElement} root
 * @param {Run} run
 */
async function showMeans(root, run) {
  /** @type {{counts: number[], means: string[], first_step: string}} */
  const { counts, means, first_step } = await api("GET", `/runs/${run.id}/means`);
  const names = classNames(run.dataset.classes);
  for (const y of [0, 1]) {
    drawPicture(tile(root, `mean${y}`), bytesOf(means[y]));
    show(root, { [`mean${y}`]: `μ${"₀₁"[y]}, ${t("the mean of “{name}”", { name: names[y] })}` });
  }
  drawPicture(tile(root, "first"), bytesOf(first_step));
  show(root, { first: `w = α·(${counts[1]}·μ₁ − ${counts[0]}·μ₀) / (2·${run.m_train})` });
}

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root, refresh, inspect }) {
  const thumbnails = new Thumbnails(find("[data-list=pictures]", root));
  const side = find("[name=side]", root, HTMLSelectElement);
  const slider = find("[name=threshold]", root, HTMLInputElement);
  let [cell, meansOf] = ["", ""];
  root.addEventListener("input", refresh);
  act(root, {
    cell(pressed) {
      cell = pressed.dataset.cell === cell ? "" : (pressed.dataset.cell ?? "");
      for (const button of findAll("[data-cell]", root)) {
        button.setAttribute("aria-pressed", String(button.dataset.cell === cell));
      }
      refresh();
    },
  });

  return async ({ run, frame }) => {
    const threshold = slider.valueAsNumber;
    const query = `step=${frame.step}&side=${side.value}&threshold=${threshold}`;
    /** @type {{confusion: number[][], matching: number, pictures: Example[]}} */
    const found = await api("GET", `/runs/${run.id}/gallery?${query}${cell && `&cell=${cell}`}`);
    const names = classNames(run.dataset.classes);
    show(root, {
      ...Object.fromEntries(found.confusion.flat().map((count, i) => [`cell${i}`, String(count)])),
      class0: names[0],
      class1: names[1],
      threshold: t("Say “{name}” when ŷ > {threshold}", {
        name: names[1],
        threshold: fixed(threshold, 2),
      }),
      matching: t("The highest losses first: {shown} of {total}.", {
        shown: found.pictures.length,
        total: found.matching,
      }),
    });
    thumbnails.show(
      found.pictures.map(({ picture, y, p, L }) => ({
        src: `/api/runs/${run.id}/pictures/${picture}.png`,
        y,
        caption: `L ${fixed(L, 2)}`,
        mistake: Number(p > threshold) !== y,
        pick: () => inspect(picture),
      })),
      names,
    );
    const plain = positionOf(run) === "neuron"; // the first step of any other model is no such sum
    find("[data-means]", root).hidden = !plain;
    if (!plain) return;
    if (meansOf !== run.id) await showMeans(root, run);
    meansOf = run.id;
  };
}
