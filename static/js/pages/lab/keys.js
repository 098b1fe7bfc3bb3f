import { find } from "../../lib/dom.js";
import { closeMenu } from "../../views/menus.js";

/** The panels that the keys 1 to 5 enlarge. */
const PANELS = ["cost", "sigmoid", "weights", "gradient", "picture"];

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
  if (code === "Space")
    return !clicked && target.matches("button, select, summary, [type=checkbox]");
  if (!code.startsWith("Arrow")) return false;
  if (target.closest("dialog [role=tab]")) return true;
  if (target.matches("select, [type=range], [role=tab]")) return !clicked;
  return Boolean(target.closest("[data-own-keys]"));
}

/**
 * The keyboard, and a presenter's clicker, which sends PageUp, PageDown and B or a full stop.
 * @param {import("../../net/session.js").Session} session
 * @param {import("./screen.js").Screen} screen
 * @param {import("./transport.js").Transport} transport
 */
export function bindKeys(session, screen, { toggle, back, forward, reset }) {
  /** @type {Record<string, () => unknown>} by physical key, so that a Russian layout works too */
  const always = {
    Space: toggle,
    ArrowLeft: back,
    ArrowRight: forward,
    KeyP: () => screen.project(!screen.projecting),
    Escape: () => closeMenu() || (screen.expanded ? screen.expand(null) : screen.project(false)),
    ...Object.fromEntries(PANELS.map((id, i) => [`Digit${i + 1}`, () => screen.toggle(id)])),
  };
  /** @type {Record<string, () => unknown>} */
  const projecting = {
    PageUp: back,
    PageDown: forward,
    KeyB: toggle,
    Period: toggle,
    KeyR: reset,
    KeyC: () => document.getElementById("start-class")?.click(),
  };

  let working = false;
  // A clicked control keeps the focus, but Space and the arrows must go on steering the run.
  let clicked = /** @type {Element | null} */ (null);
  document.addEventListener("pointerdown", ({ target }) => {
    if (!(target instanceof Element)) return;
    clicked =
      target.closest("button, select, summary, input") ?? target.closest("label")?.control ?? null;
    // A choice from a menu hands the focus to the menu's button.
    if (target.matches("[size] option")) clicked = find("#dataset-menu summary");
  });
  // So does the button that gets the focus back from a dialog.
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", () => {
      clicked = document.activeElement;
    });
  }
  /** @param {KeyboardEvent} event */
  async function press(event) {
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
  }
  document.addEventListener("keydown", press, { capture: true });
}
