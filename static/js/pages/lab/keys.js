/**
 * Whether the focused element needs this key for itself.
 * @param {Element} target
 * @param {string} code
 * @param {boolean} clicked it got the focus from a pointer
 */
function usesKey(target, code, clicked) {
  if (code === "Escape") return Boolean(target.closest("dialog"));
  if (code.startsWith("Page")) return false;
  if (target.matches("input:not([type=range], [type=checkbox])")) return true;
  if (code === "Space") return !clicked && target.matches("button, select, [type=checkbox]");
  if (!code.startsWith("Arrow")) return false;
  return target.matches("select")
    ? !clicked
    : Boolean(target.closest("[data-own-keys], [type=range]"));
}

/**
 * The keyboard, and a presenter's clicker, which sends PageUp, PageDown and B or a full stop.
 * @param {import("../../net/session.js").Session} session
 * @param {import("./screen.js").Screen} screen
 */
export function bindKeys(session, screen) {
  const toggle = () => session.control("toggle");
  const back = () => session.control("back");
  const forward = () => session.control("step");

  /** @type {Record<string, () => unknown>} by physical key, so that a Russian layout works too */
  const always = {
    Space: toggle,
    ArrowLeft: back,
    ArrowRight: forward,
    KeyP: () => screen.project(!screen.projecting),
    Escape: () => (screen.expanded ? screen.expand(null) : screen.project(false)),
    ...Object.fromEntries(
      screen.panels.map(({ id }, i) => [`Digit${i + 1}`, () => screen.toggle(id)]),
    ),
  };
  /** @type {Record<string, () => unknown>} */
  const projecting = {
    PageUp: back,
    PageDown: forward,
    KeyB: toggle,
    Period: toggle,
    KeyR: () => session.control("reset"),
    KeyC: () => document.getElementById("start-class")?.click(),
  };

  let working = false;
  // A clicked control keeps the focus, but Space and the arrows must go on steering the run.
  let clicked = /** @type {Element | null} */ (null);
  document.addEventListener("pointerdown", ({ target }) => {
    if (!(target instanceof Element)) return;
    clicked = target.closest("button, select") ?? target.closest("label")?.control ?? null;
  });
  // So does the button that gets the focus back from a dialog.
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", () => {
      clicked = document.activeElement;
    });
  }
  document.addEventListener("keydown", async (event) => {
    const { target, code } = event;
    if (code === "Tab") clicked = null;
    if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
    const action = always[code] ?? (screen.projecting ? projecting[code] : undefined);
    if (!action || usesKey(target, code, target === clicked) || !session.run) return;
    event.preventDefault();
    if (event.repeat && (working || action === toggle)) return;
    working = true;
    try {
      await action();
    } finally {
      working = false;
    }
  });
}
