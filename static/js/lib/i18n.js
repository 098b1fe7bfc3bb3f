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
 * @param {string} name
 */
export function datasetTitle(name) {
  const [drawn, classic] = [t("Drawn cats"), t("Real photos")];
  if (name === "drawn") return drawn;
  if (name === "classic") return classic;
  return name === drawn || name === classic ? t("{name} (yours)", { name }) : name;
}
