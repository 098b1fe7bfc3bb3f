import { facts } from "./facts.js";
import { parseCount, parseNumber, roughPercent, significant } from "./format.js";
import { classNames, t } from "./i18n.js";
import { Refusal } from "./notice.js";

/**
 * @param {number} p
 * @param {string[]} names of y = 0 and y = 1
 */
export function verdictInWords(p, names) {
  if (p === 0.5) return t("Don’t know");
  const name = names[Number(p > 0.5)];
  const sure = Math.max(p, 1 - p);
  if (sure < 0.55) return t("Not sure");
  if (sure >= 0.95) return t("Almost surely: {name}", { name });
  return sure >= 0.7 ? t("Probably: {name}", { name }) : t("Leaning to: {name}", { name });
}

/**
 * Where the lab's switch stands. On pretrained features it does so with or without hidden layers.
 * @param {import("../state/types.js").Run} run
 */
export function positionOf({ model, recipe }) {
  return recipe.features === "pretrained" ? "pretrained" : model;
}

/** @param {{right: number, total: number}} score */
export function accuracy({ right, total }) {
  return total ? roughPercent(right / total) : "—";
}

/**
 * What exact copies do to a dataset; empty if it has none that matter.
 * @param {import("../state/types.js").Copies} copies
 */
export function copiesInWords({ seen, disputed }) {
  const parts = [
    seen && t("Test pictures that are also training pictures: {count}.", { count: seen }),
    disputed && t("Pictures with an exact copy in the other class: {count}.", { count: disputed }),
  ];
  return parts.filter(Boolean).join(" ");
}

/**
 * @param {import("../state/types.js").Score} score on the test pictures
 * @param {readonly string[]} classes the dataset's
 * @param {import("../state/types.js").Copies} [copies]
 */
export function honestScore({ right, total, baseline, baseline_answer }, classes, copies) {
  const score = total
    ? t("Right on {right} of {total} test pictures; always answering “{name}” gets {baseline}.", {
        right,
        total,
        name: classNames(classes)[baseline_answer],
        baseline,
      })
    : t("This dataset has no test pictures, so there is no honest score.");
  return `${score} ${copies ? copiesInWords(copies) : ""}`.trim();
}

/** @param {[number, number][]} alphas */
export function alphasInWords(alphas) {
  const values = alphas.map(([, alpha]) => significant(alpha));
  return (values.length > 4 ? [values[0], "…", values.at(-1)] : values).join(" → ");
}

/**
 * How a run differs from the plain algorithm; empty if it does not.
 * @param {import("../state/types.js").Recipe} recipe
 * @param {boolean} loaded
 * @param {import("./facts.js").Option[]} [options] those to mention
 */
export function recipeInWords(recipe, loaded, options = facts.options) {
  const parts = options.map(({ name, kind, default: plain, ticked, label, words, named }) => {
    const given = recipe[name];
    if (String(given) === String(plain)) return "";
    if (ticked) return t(label);
    const value = kind === "number" ? significant(Number(given)) : String(given);
    return t(words, { label: t(label), value: t(named[value] ?? value) });
  });
  return [loaded && t("From a loaded model"), ...parts].filter(Boolean).join(" · ");
}

/**
 * The number in a field, or a refusal that names the field.
 * @param {unknown} text
 * @param {string} name
 */
export function numberIn(text, name, whole = false) {
  const value = (whole ? parseCount : parseNumber)(String(text));
  if (value === null) throw new Refusal(t("{name}: type a number.", { name }));
  if (whole && !Number.isSafeInteger(value)) {
    throw new Refusal(t("{name}: type a whole number.", { name }));
  }
  return value;
}
