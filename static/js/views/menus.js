import { find, findAll } from "../lib/dom.js";

/** Fold the open menu away. Returns whether there was one. */
export function closeMenu() {
  const [menu] = findAll(".menu[open]");
  if (!menu) return false;
  if (menu.contains(document.activeElement)) find("summary", menu).focus();
  menu.removeAttribute("open");
  return true;
}

/** A menu folds away when the pointer or the keyboard goes elsewhere. */
export function closeMenusOnLeaving() {
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      if (target instanceof Element && !target.closest(".menu[open]")) closeMenu();
    });
  }
}
