export const language = document.documentElement.lang;

/**
 * English text in the page's language, with its {placeholders} filled in.
 * @param {string} text
 * @param {Record<string, string | number>} [values]
 */
export function t(text, values = {}) {
  const template = globalThis.catalog?.[text] ?? text;
  return template.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/**
 * The names of y = 0 and y = 1. Only catlab's own pair is translated: users' names stay theirs.
 * @param {readonly string[]} classes
 */
export function classNames(classes) {
  if (!classes.includes("non-cat") || !classes.includes("cat")) return [...classes];
  return classes.map((name) => (name === "cat" ? t("cat") : t("not cat")));
}

/**
 * A user's dataset never passes for a built-in one, whatever it is named.
 * @param {{name: string, built_in: string | null}} dataset
 */
export function datasetTitle({ name, built_in }) {
  /** @type {Record<string, string>} */
  const titles = {
    drawn: t("Drawn cats"),
    classic: t("Real photos"),
    negatives: t("Cats and their negatives"),
  };
  if (built_in) return titles[built_in] ?? name;
  return Object.values(titles).includes(name) ? t("{name} (yours)", { name }) : name;
}
