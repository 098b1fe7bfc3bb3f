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
  return classes[0] === "non-cat" && classes[1] === "cat" ? [t("not cat"), t("cat")] : [...classes];
}

/** @param {string} name */
export function datasetTitle(name) {
  if (name === "drawn") return t("Drawn cats");
  return name === "classic" ? t("Real photos") : name;
}
