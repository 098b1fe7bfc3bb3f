import { bytesOf, floatsOf } from "../../../lib/arrays.js";
import { find, show } from "../../../lib/dom.js";
import { significant } from "../../../lib/format.js";
import { classNames, t } from "../../../lib/i18n.js";
import { drawMap, drawPicture, tile } from "../../../lib/pixels.js";
import { positionOf } from "../../../lib/wording.js";
import { digitsFor, total, withBias, worked, workedSigmoid } from "../../../lib/worked.js";
import { api } from "../../../net/api.js";

/** @import {PictureReport as Report} from "../../../state/types.js" */

/**
 * L and dz with the numbers put in.
 * @param {Report} report
 * @param {boolean} squared
 */
function lossAndSlope({ y, z, p }, squared) {
  // Far from z = 0, ŷ is too near 0 or 1 to be typed into a calculator, so lines start from z.
  const far = Math.abs(z) > 4;
  const [sign, minus] = y ? [-1, "−"] : [1, ""];
  /** @type {(compute: (a: number) => number, write: (a: string) => string) => string} */
  const fromP = (compute, write) => worked([p], compute, write);
  const miss = far
    ? worked(
        [-sign * z],
        (power) => sign / (1 + Math.exp(power)),
        (power) => `${minus}1 / (1 + exp(${power}))`,
      )
    : fromP(
        (a) => a - y,
        (a) => `${a} − ${y}`,
      );
  if (squared) {
    const [gap, rest] = [sign / (1 + Math.exp(-sign * z)), 1 / (1 + Math.exp(z))];
    const loss = worked(
      [gap],
      (d) => d ** 2 / 2,
      (d) => `(${d})² / 2`,
    );
    const slope = worked(
      [gap, p, rest],
      (d, a, r) => d * a * r,
      (d, a, r) => `${d} · ${a} · ${r}`,
    );
    return { L: `L = (ŷ − y)² / 2 = ${loss}`, dz: `dz = (ŷ − y)·ŷ·(1 − ŷ) = ${slope}` };
  }
  const loss = far
    ? worked(
        [sign * z],
        (power) => Math.max(power, 0) + Math.log1p(Math.exp(-Math.abs(power))),
        // A calculator's 1 + tiny is just 1, but ln(1 + tiny) is that tiny number.
        (power) => `ln(1 + exp(${power}))${sign * z < -12 ? ` ≈ exp(${power})` : ""}`,
      )
    : fromP(
        (a) => -Math.log(y ? a : 1 - a),
        (a) => (y ? `−ln ${a}` : `−ln(1 − ${a})`),
      );
  return { L: `L = ${y ? "−ln ŷ" : "−ln(1 − ŷ)"} = ${loss}`, dz: `dz = ŷ − y = ${miss}` };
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
    const { y, z, b } = report;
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
      sum: `Σ ${neuron ? "x" : "a"}·w = ${significant(z - b, digitsFor([z - b, b], total, 4))}`,
      z: `z = ${withBias(z - b, b)}`,
      p: `ŷ = ${workedSigmoid(z)}`,
      L,
      dz: report.test ? `${dz} (${t("a test picture never pulls")})` : dz,
    });
  };
}
