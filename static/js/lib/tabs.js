import { find, findAll } from "./dom.js";

/**
 * Wire up the tab list in `root`.
 * @param {HTMLElement} root
 * @param {(name: string) => void} onSelect
 * @returns {(name: string) => void} selects a tab; an unknown name selects the first
 */
export function tabList(root, onSelect) {
  const tabs = findAll("[role=tab]", root);

  /** @param {string} name */
  function select(name) {
    const chosen = tabs.find((tab) => tab.dataset.tab === name) ?? tabs[0];
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", String(tab === chosen));
      tab.tabIndex = tab === chosen ? 0 : -1;
      tab.autofocus = tab === chosen && root instanceof HTMLDialogElement;
      find(`#${tab.getAttribute("aria-controls")}`).hidden = tab !== chosen;
    }
    onSelect(chosen.dataset.tab ?? "");
  }

  for (const tab of tabs) {
    tab.addEventListener("click", () => select(tab.dataset.tab ?? ""));
    tab.addEventListener("keydown", (event) => {
      const turn = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!turn || event.defaultPrevented) return;
      const visible = tabs.filter(({ hidden }) => !hidden);
      const next = visible[(visible.indexOf(tab) + turn + visible.length) % visible.length];
      next.focus();
      next.click();
    });
  }
  return select;
}
