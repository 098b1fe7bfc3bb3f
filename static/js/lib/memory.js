// What this tab remembers across a reload. Where storage is blocked or full, it just forgets.

/**
 * @param {string} key
 * @returns {any} null if there is nothing
 */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`catlab.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    sessionStorage.setItem(`catlab.${key}`, JSON.stringify(value));
  } catch {}
}
