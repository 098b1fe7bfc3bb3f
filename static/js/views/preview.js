import { act, el, find, findAll, show } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

/**
 * @typedef {object} Found what an import has read
 * @property {string[]} classes
 * @property {string} positive
 * @property {string[][]} class_names
 * @property {string[]} files
 * @property {number[]} labels
 * @property {boolean} split_given
 * @property {{file: string, reason: string}[]} skipped
 */

const PAGE = 30;
const SKIPPED_LISTED = 2000;

/** The last look at a dataset before it is saved: names, sides, and pictures to move or drop. */
export class Preview {
  /** @type {Found | null} */
  #found = null;
  #source = "";
  #removed = new Set();
  #flipped = new Set();
  #pages = [0, 0];
  /** @type {{names: string[], flipped: Set<number>}[]} the edits under each choice of y = 1 */
  #edits = [];

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.name = find("[name=name]", form, HTMLInputElement);
    this.positive = find("[name=positive]", form, HTMLSelectElement);
    this.names = [0, 1].map((y) => find(`[name=class${y}]`, form, HTMLInputElement));
    this.sides = [0, 1].map((y) => find(`[data-side="${y}"]`, form));
    this.positive.addEventListener("change", () => {
      // With two classes the sides just swap, and edits go with them.
      if (this.#found?.classes.length === 2) {
        [this.names[0].value, this.names[1].value] = [this.names[1].value, this.names[0].value];
      } else this.#nameSides();
      this.#pages = [0, 0];
      this.#draw();
    });
    for (const [y, field] of this.names.entries()) {
      field.addEventListener("input", () => {
        this.#edits[this.positive.selectedIndex].names[y] = field.value;
      });
      // Enter ends a name, and not the whole preview.
      field.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    }
    for (const [y, side] of this.sides.entries()) {
      /** @param {number} by */
      const turn = (by) => () => {
        this.#pages[y] += by;
        this.#draw();
      };
      act(side, { earlier: turn(-1), later: turn(1) });
    }
  }

  /**
   * @param {Found} found
   * @param {string} name to suggest
   * @param {string} source the address that its pictures are under
   */
  open(found, name, source) {
    [this.#found, this.#source, this.#pages] = [found, source, [0, 0]];
    this.#removed.clear();
    this.#edits = found.class_names.map((names) => ({ names: [...names], flipped: new Set() }));
    this.name.value = name;
    this.positive.replaceChildren(
      ...found.classes.map((value, i) => el("option", { value }, found.class_names[i][1])),
    );
    this.positive.value = found.positive;
    const skipped = find("[data-skipped]", this.form);
    skipped.hidden = !found.skipped.length;
    find("ul", skipped).replaceChildren(
      ...found.skipped
        .slice(0, SKIPPED_LISTED)
        .map(({ file, reason }) => el("li", {}, `${file}: ${reason}`)),
    );
    show(this.form, {
      skipped: t("Files skipped: {count}", { count: found.skipped.length }),
      split: found.split_given
        ? t("The split into training and test pictures is kept as it came.")
        : t("A fifth of each class is set aside for the test; copies of a picture stay together."),
    });
    this.#nameSides();
    this.#draw();
  }

  /** What the user has decided, as the body of the request that saves it. */
  choices() {
    return {
      name: this.name.value,
      positive: this.positive.value,
      classes: this.names.map((field) => field.value),
      removed: [...this.#removed],
      flipped: [...this.#flipped],
    };
  }

  #nameSides() {
    const { names, flipped } = this.#edits[this.positive.selectedIndex];
    this.#flipped = flipped;
    for (const [y, name] of names.entries()) this.names[y].value = name;
  }

  #draw() {
    const labels = this.#found?.labels ?? [];
    const positive = this.positive.selectedIndex;
    for (const [y, side] of this.sides.entries()) {
      const here = [...labels.keys()].filter(
        (i) => Number((labels[i] === positive) !== this.#flipped.has(i)) === y,
      );
      const pages = Math.max(1, Math.ceil(here.length / PAGE));
      const page = Math.max(0, Math.min(this.#pages[y], pages - 1));
      this.#pages[y] = page;
      const count = here.filter((i) => !this.#removed.has(i)).length;
      show(side, { count: t("Pictures: {count}", { count }), page: `${page + 1} / ${pages}` });
      find("[data-do=later]", side)
        .closest("div")
        ?.toggleAttribute("hidden", pages === 1);

      const grid = find(".photos", side);
      const focused = findAll("button", grid).indexOf(
        /** @type {HTMLElement} */ (document.activeElement),
      );
      grid.replaceChildren(...here.slice(page * PAGE, (page + 1) * PAGE).map((i) => this.#tile(i)));
      findAll("button", grid)[focused]?.focus();
    }
  }

  /** @param {number} i */
  #tile(i) {
    const [file, removed] = [this.#found?.files[i] ?? "", this.#removed.has(i)];
    /** @type {(set: Set<number>, sign: string, title: string) => HTMLElement} */
    const toggle = (set, sign, title) => {
      const click = () => {
        if (!set.delete(i)) set.add(i);
        this.#draw();
      };
      return el(
        "button",
        { type: "button", title, "aria-label": `${title}: ${file}`, click },
        sign,
      );
    };
    return el(
      "figure",
      { class: removed ? "removed" : "" },
      el("img", { src: `${this.#source}/${i}.png`, alt: file, title: file }),
      toggle(this.#flipped, "⇄", t("Move to the other class")),
      removed ? toggle(this.#removed, "↩", t("Put back")) : toggle(this.#removed, "✕", t("Remove")),
    );
  }
}
