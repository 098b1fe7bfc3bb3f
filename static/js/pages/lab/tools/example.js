import { bytesOf, floatsOf } from "../../../lib/arrays.js";
import { find, show } from "../../../lib/dom.js";
import { fixed, significant, term } from "../../../lib/format.js";
import { classNames, t } from "../../../lib/i18n.js";
import { drawMap, drawPicture, tile } from "../../../lib/pixels.js";
import { positionOf } from "../../../lib/wording.js";
import { api } from "../../../net/api.js";

/** @import {PictureReport as Report} from "../../../state/types.js" */

/**
 * L and dz with the numbers put in.
 * @param {Report} report
 * @param {boolean} squared
 */
function lossAndSlope({ y, z, p, L, dz }, squared) {
  const [a, loss, slope] = [fixed(p, 4), significant(L, 4), significant(dz, 4)];
  if (squared) {
    return {
      L: `L = (ŷ − y)² / 2 = (${a} − ${y})² / 2 ≈ ${loss}`,
      dz: `dz = (ŷ − y)·ŷ·(1 − ŷ) = (${a} − ${y})·${a}·(1 − ${a}) ≈ ${slope}`,
    };
  }
  // A rounded ŷ near 0 or 1 could not be checked by hand, so there L comes from z.
  const fromZ = `ln(1 + exp(${fixed(y ? -z : z, 4)}))`;
  const fromP = y ? `−ln ${a}` : `−ln(1 − ${a})`;
  return {
    L: `L = ${y ? "−ln ŷ" : "−ln(1 − ŷ)"} = ${Math.abs(z) > 4 ? fromZ : fromP} ≈ ${loss}`,
    dz: `dz = ŷ − y = ${a} − ${y} ≈ ${fixed(dz, 4)}`,
  };
}

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root, focus }) {
  const field = find("[name=picture]", root, HTMLInputElement);
  field.addEventListener("input", () => {
    focus.set({ example: Math.max(0, Math.floor(field.valueAsNumber) || 0) });
  });

  return async ({ run, frame }) => {
    const last = run.m_train + run.m_test - 1;
    const picture = Math.min(focus.example, last);
    field.max = String(last);
    if (field !== document.activeElement) field.valueAsNumber = picture;
    /** @type {Report} */
    const report = await api("GET", `/runs/${run.id}/pictures/${picture}?step=${frame.step}`);
    const { y, z, b, p } = report;
    drawPicture(tile(root, "x"), bytesOf(report.pixels));
    drawMap(tile(root, "map"), floatsOf(report.map));
    const { L, dz } = lossAndSlope(report, run.recipe.loss === "squared");
    const neuron = run.model === "neuron";
    show(root, {
      map: positionOf(run) === "neuron" ? "x·w" : t("what each part adds to z"),
      first: neuron
        ? t("Multiply each number by its weight and add them up")
        : t("Multiply each answer a of the layer before by its weight and add them up"),
      about: `№ ${picture}, ${report.test ? t("test") : t("training")}\ny = ${y}: ${classNames(run.dataset.classes)[y]}`,
      sum: `Σ ${neuron ? "x" : "a"}·w = ${fixed(z - b, 4)}`,
      z: `z = ${fixed(z - b, 4)} + ${term(fixed(b, 4))} ≈ ${fixed(z, 4)}`,
      p: `ŷ = 1 / (1 + exp(${fixed(-z, 4)})) ≈ ${fixed(p, 4)}`,
      L,
      dz: report.test ? `${dz} (${t("a test picture never pulls")})` : dz,
    });
  };
}
