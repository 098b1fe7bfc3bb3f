import { classNames, t } from "./i18n.js";

/**
 * What a model on pretrained features has been shown, which is all that it can tell apart.
 * @param {import("../state/types.js").Run} run
 */
export function whatItHasSeen({ dataset, dots, m_train, loaded, recipe }) {
  if (loaded) return t("A loaded model knows only the pictures that it was trained on.");
  const ones = dots.all_labels.slice(0, m_train).replaceAll("0", "").length;
  const [no, yes] = classNames(dataset.classes);
  const counts = { yes, no, ones, zeros: m_train - ones };
  const seen = t("Its examples: “{yes}” {ones}, “{no}” {zeros}.", counts);
  if (dataset.built_in === "classic" && !recipe.shuffle_labels) {
    return `${seen} ${t("It is never shown a dog, so it learns to call nearly every dog a cat.")}`;
  }
  const limit = ["drawn", "negatives"].includes(dataset.built_in ?? "")
    ? t("All are drawings, so photos may fool it.")
    : t("Anything unlike them still gets one of these two answers.");
  return `${seen} ${limit}`;
}
