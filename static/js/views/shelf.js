import { el, onSubmit, setText } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { justMoved, unlessBusy } from "../lib/presses.js";

/**
 * @typedef {object} Item
 * @property {string} id
 * @property {string} title
 * @property {string} [name] what renaming starts from, if not the title
 * @property {string[]} lines
 * @property {string} href opens it in the lab
 * @property {string} [cover] the address of six pictures, one above the other
 * @property {string} [model] the address of its model file
 * @property {() => unknown} [edit]
 * @property {(name: string) => unknown} [rename]
 * @property {() => unknown} [remove]
 */

/**
 * A kept dataset or run. It changes in place, so news takes neither the focus nor a typed name.
 * @param {Item} item
 */
function shelfRow(item) {
  /** @type {(text: string, click: () => unknown) => HTMLElement} */
  const button = (text, click) => el("button", { type: "button", click: unlessBusy(click) }, text);
  const heading = el("h2");
  const field = el("input", { maxlength: 80, required: true, "aria-label": t("Name") });
  /** @param {boolean} on */
  const editing = (on) => {
    if (on && form.hidden) field.value = item.name ?? item.title;
    [heading.hidden, form.hidden] = [on, !on];
    if (on) field.select();
    else renaming.focus();
  };
  const renaming = button(t("Rename"), () => editing(true));
  const form = el(
    "form",
    { class: "row", hidden: true },
    field,
    el("button", { class: "primary" }, t("Save")),
    button(t("Cancel"), () => editing(false)),
  );
  form.addEventListener("keydown", (event) => event.key === "Escape" && editing(false));
  const rename = async () => {
    await item.rename?.(field.value);
    editing(false);
  };
  onSubmit(form, unlessBusy(rename));

  const tiles = [0, 1, 2, 3, 4, 5].map((tile) => el("i", { style: `--tile: ${tile}` }));
  const about = item.lines.map(() => el("p", { class: "hint" }));
  const open = el("a", { class: "button primary" }, t("Open"));
  const model = el("a", { class: "button", download: true }, t("The model (.npz)"));
  const element = el(
    "li",
    { class: "card" },
    item.cover ? el("div", { class: "cover", style: `--cover: url(${item.cover})` }, ...tiles) : "",
    el("div", { class: "about stack" }, heading, form, ...about),
    el(
      "div",
      { class: "row" },
      open,
      item.model ? model : "",
      item.edit ? button(t("Edit a copy"), () => item.edit?.()) : "",
      item.rename ? renaming : "",
      item.remove ? button(t("Delete"), () => item.remove?.()) : "",
    ),
  );
  /** @param {Item} present */
  const update = (present) => {
    item = present;
    setText(heading, item.title);
    for (const [i, line] of about.entries()) setText(line, item.lines[i]);
    [open.href, model.href] = [item.href, item.model ?? ""];
  };
  return { element, update };
}

/**
 * A list of kept datasets or runs.
 * @param {HTMLElement} list
 * @returns {(items: Item[]) => void} shows these
 */
export function shelf(list) {
  /** @type {Map<string, ReturnType<typeof shelfRow>>} */
  let rows = new Map();
  return (items) => {
    const before = rows;
    rows = new Map(items.map((item) => [item.id, before.get(item.id) ?? shelfRow(item)]));
    for (const [id, { element }] of before) if (!rows.has(id)) element.remove();
    for (const [place, { element, update }] of [...rows.values()].entries()) {
      update(items[place]);
      if (list.children[place] !== element) list.insertBefore(element, list.children[place]);
    }
    if ([...before.keys()].some((id, place) => items[place]?.id !== id)) justMoved(list);
  };
}
