import { bytesOf, floatsOf } from "../../../lib/arrays.js";
import { el, find, show } from "../../../lib/dom.js";
import { significant } from "../../../lib/format.js";
import { classNames, t } from "../../../lib/i18n.js";
import { drawPicture, drawSigned, SIDE, tile } from "../../../lib/pixels.js";
import {
  digitsFor,
  total,
  withBias,
  worked,
  workedSigmoid,
  workedUpdate,
} from "../../../lib/worked.js";
import { api } from "../../../net/api.js";
import { UNCHOSEN_UNIT } from "../../../state/focus.js";
import { Thumbnails } from "../../../views/thumbnails.js";

/** @type {Record<string, (z: number) => string>} */
const BENDS = {
  relu: (z) => `max(${significant(z, 4)}; 0) = ${significant(Math.max(z, 0), 4)}`,
  tanh: (z) => `tanh z = ${worked([z], Math.tanh, (x) => `tanh(${x})`)}`,
  sigmoid: (z) => `σ(z) = ${workedSigmoid(z)}`,
};

/** @type {(layer: number, input: number) => string} */
function inputName(layer, input) {
  if (layer) return t("unit {number}", { number: input + 1 });
  const pixel = Math.floor(input / 3);
  return `(${Math.floor(pixel / SIDE)}, ${pixel % SIDE}) ${"RGB"[input % 3]}`;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} labels
 * @param {number} chosen
 */
function offer(select, labels, chosen) {
  if (select.length !== labels.length) {
    select.replaceChildren(...labels.map((label) => el("option", {}, label)));
  }
  if (select.selectedIndex !== chosen) select.selectedIndex = chosen;
}

/** @param {number} count */
const numbered = (count) => Array.from({ length: count }, (_, i) => String(i + 1));

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root, focus }) {
  const layers = find("[name=layer]", root, HTMLSelectElement);
  const units = find("[name=unit]", root, HTMLSelectElement);
  const field = find("[name=unit-picture]", root, HTMLInputElement);
  const thumbnails = new Thumbnails(find("[data-list=favourites]", root));
  root.addEventListener("input", () =>
    focus.set({
      unit: { layer: layers.selectedIndex, index: units.selectedIndex },
      example: Math.max(0, Math.floor(field.valueAsNumber) || 0),
    }),
  );

  return async ({ run, frame }) => {
    // The choice outlives the run, whose network may have shrunk.
    const sizes = [...run.recipe.hidden, 1];
    const layer = Math.min(focus.unit.layer, sizes.length - 1);
    const living = Math.max(0, frame.network?.dead[0].indexOf(false) ?? 0);
    const chosen = focus.unit === UNCHOSEN_UNIT ? living : focus.unit.index;
    const index = Math.min(chosen, sizes[layer] - 1);
    const last = run.m_train + run.m_test - 1;
    const picture = Math.min(focus.example, last);
    offer(layers, [...numbered(sizes.length - 1), t("output")], layer);
    offer(units, numbered(sizes[layer]), index);
    field.max = String(last);
    if (field !== document.activeElement) field.valueAsNumber = picture;

    const query = `picture=${picture}&step=${frame.step}`;
    const report = await api("GET", `/runs/${run.id}/units/${layer}/${index}?${query}`);
    const { terms, others, z, b, db, alpha, favourites } = report;
    const [w, dw] = [floatsOf(report.w), floatsOf(report.dw)];
    drawPicture(tile(root, "x"), bytesOf(report.pixels));
    root.dataset.reads = layer ? "units" : "pixels";
    if (layer) {
      fill(
        "weights",
        [...w].map((weight, i) => [
          inputName(layer, i),
          significant(weight, 5),
          significant(dw[i], 5),
        ]),
      );
    } else {
      drawSigned(tile(root, "w"), w);
      drawSigned(tile(root, "dw"), dw);
      if (report.learnt) drawSigned(tile(root, "new-w"), floatsOf(report.learnt));
    }
    // Each row gives its product, and the products give the sum that the next line starts from.
    const products = [...terms.map(({ x, w }) => x * w), others];
    const sum = total(...products);
    const digits = digitsFor(products, total, digitsFor([sum, b], total, 4));
    fill("terms", [
      ...terms.map(({ input, x, w }) => {
        const count = digitsFor([x, w], (left, right) => left * right, digits);
        const factors = [x, w].map((value) => significant(value, count));
        return [inputName(layer, input), ...factors, significant(x * w, digits)];
      }),
      ...(w.length > terms.length
        ? [[t("all the others"), "", "", significant(others, digits)]]
        : []),
    ]);

    const output = layer === sizes.length - 1;
    show(root, {
      chosen: `№ ${picture}, ${picture < run.m_train ? t("training") : t("test")}`,
      z: `z = Σ x·w + b = ${withBias(sum, b)}`,
      a: `${output ? "ŷ" : "a"} = ${BENDS[output ? "sigmoid" : run.recipe.activation](z)}`,
      next_w: `w − α·dw = ${workedUpdate(terms[0].w, alpha, terms[0].dw)}`,
      next_b: `b − α·db = ${workedUpdate(b, alpha, db)}`,
      state: report.dead
        ? t("This unit is dead: its slope is zero on every training picture, so none can teach it.")
        : favourites.length
          ? t("Press a picture to follow it through this unit.")
          : t("It gives the same answer to every training picture."),
    });
    thumbnails.show(
      favourites.map(({ picture: example, y, a }) => ({
        src: `/api/runs/${run.id}/pictures/${example}.png`,
        y,
        caption: significant(a),
        pick: () => focus.set({ example }),
      })),
      classNames(run.dataset.classes),
    );
  };

  /** @type {(list: string, rows: string[][]) => void} */
  function fill(list, rows) {
    find(`[data-list=${list}]`, root).replaceChildren(
      ...rows.map(([name, ...cells]) =>
        el("tr", {}, el("th", { scope: "row" }, name), ...cells.map((text) => el("td", {}, text))),
      ),
    );
  }
}
