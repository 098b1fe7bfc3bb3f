import { el, onSubmit } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

/**
 * @typedef {object} Item
 * @property {string} title
 * @property {string[]} lines
 * @property {string} href opens it in the lab
 * @property {string} [cover] the address of six pictures, one above the other
 * @property {HTMLElement[]} [extras] more buttons or links
 * @property {(name: string) => unknown} [rename]
 * @property {() => unknown} [remove]
 */

/**
 * A kept dataset or run, as a row of a list.
 * @param {Item} item
 */
export function shelfItem({ title, lines, href, cover, extras = [], rename, remove }) {
  const heading = el("h2", {}, title);
  const field = el("input", {
    value: title,
    maxlength: 80,
    required: true,
    "aria-label": t("Name"),
  });
  /** @param {boolean} on */
  const editing = (on) => {
    [heading.hidden, form.hidden] = [on, !on];
    if (on) field.select();
    else renaming.focus();
  };
  const renaming = el("button", { type: "button", click: () => editing(true) }, t("Rename"));
  const form = el(
    "form",
    { class: "row", hidden: true },
    field,
    el("button", { class: "primary" }, t("Save")),
    el("button", { type: "button", click: () => editing(false) }, t("Cancel")),
  );
  form.addEventListener("keydown", (event) => event.key === "Escape" && editing(false));
  onSubmit(form, async () => {
    const item = form.closest("li");
    const list = item?.parentElement;
    const place = [...(list?.children ?? [])].indexOf(/** @type {Element} */ (item));
    await rename?.(field.value); // which draws the list anew
    list?.children[place]?.querySelector("a")?.focus();
  });

  const tiles = [0, 1, 2, 3, 4, 5].map((tile) => el("i", { style: `--tile: ${tile}` }));
  const about = lines.map((text) => el("p", { class: "hint" }, text));
  return el(
    "li",
    { class: "card" },
    cover ? el("div", { class: "cover", style: `--cover: url(${cover})` }, ...tiles) : "",
    el("div", { class: "about stack" }, heading, form, ...about),
    el(
      "div",
      { class: "row" },
      el("a", { class: "button primary", href }, t("Open")),
      ...extras,
      rename ? renaming : "",
      remove ? el("button", { type: "button", click: remove }, t("Delete")) : "",
    ),
  );
}
