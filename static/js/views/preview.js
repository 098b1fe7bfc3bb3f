import { clamp } from "../lib/arrays.js";
import { act, el, find, findAll, show } from "../lib/dom.js";
import { classNames, t } from "../lib/i18n.js";
import { copiesInWords } from "../lib/wording.js";

/** @import {Choices, Preview as Found} from "../state/types.js" */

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
  #untouched = "";
  /** @type {Set<number>} copies that are on both sides of the split, or in both classes */
  #clashing = new Set();
  /** @type {Set<number>} those that clashed at first: they keep their places through edits */
  #copied = new Set();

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
        this.#nameOptions();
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
    this.#edits = found.class_names.map((names) => ({
      names: classNames(names),
      flipped: new Set(),
    }));
    this.name.value = name;
    this.positive.replaceChildren(
      ...found.classes.map((value, i) => el("option", { value }, this.#edits[i].names[1])),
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
    this.#countCopies();
    this.#copied = new Set(this.#clashing);
    this.#draw();
    this.#untouched = this.#state();
  }

  /** Whether closing the preview would lose any of the user's work. */
  get edited() {
    return this.#state() !== this.#untouched;
  }

  #state() {
    const edits = this.#edits.map(({ names, flipped }) => [names, [...flipped]]);
    return JSON.stringify([this.choices(), edits]);
  }

  /** What the user has decided, as the body of the request that saves it. */
  /** @returns {Choices} */
  choices() {
    /** @type {[string, string]} */
    const typed = [this.names[0].value, this.names[1].value];
    // Names that were only translated for show are kept as they came, to suit either language.
    const given = this.#found?.class_names[this.positive.selectedIndex] ?? typed;
    const renamed = classNames(given).some((name, y) => name !== typed[y]);
    return {
      name: this.name.value,
      positive: this.positive.value,
      classes: renamed ? typed : given,
      removed: [...this.#removed],
      flipped: [...this.#flipped],
    };
  }

  #nameSides() {
    const { names, flipped } = this.#edits[this.positive.selectedIndex];
    this.#flipped = flipped;
    for (const [y, name] of names.entries()) this.names[y].value = name;
  }

  #nameOptions() {
    const { options, selectedIndex } = this.positive;
    options[selectedIndex].text = this.names[1].value;
    if (options.length === 2) options[1 - selectedIndex].text = this.names[0].value;
  }

  /** @param {number} i */
  #y(i) {
    return Number(
      (this.#found?.labels[i] === this.positive.selectedIndex) !== this.#flipped.has(i),
    );
  }

  /** As the server will count them once the edits are saved. */
  #countCopies() {
    const [test, counts] = [new Set(this.#found?.test), { seen: 0, disputed: 0 }];
    this.#clashing.clear();
    for (const all of this.#found?.copies ?? []) {
      const group = all.filter((i) => !this.#removed.has(i));
      const tested = group.filter((i) => test.has(i)).length;
      const seen = tested < group.length ? tested : 0;
      const disputed = new Set(group.map((i) => this.#y(i))).size > 1 ? group.length : 0;
      counts.seen += seen;
      counts.disputed += disputed;
      if (seen || disputed) for (const i of group) this.#clashing.add(i);
    }
    return counts;
  }

  #draw() {
    show(this.form, { copies: copiesInWords(this.#countCopies()) });
    // What needs a look comes first, or it would be lost among the pages.
    /** @param {number} i */
    const rank = (i) => (this.#flipped.has(i) ? 0 : this.#copied.has(i) ? 1 : 2);
    const all = [...(this.#found?.labels.keys() ?? [])].sort((i, j) => rank(i) - rank(j));
    for (const [y, side] of this.sides.entries()) {
      const here = all.filter((i) => this.#y(i) === y);
      const pages = Math.max(1, Math.ceil(here.length / PAGE));
      const page = clamp(this.#pages[y], 0, pages - 1);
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
    const moved = this.#flipped.has(i);
    const marks = [moved && t("moved"), this.#clashing.has(i) && t("copy")].filter(Boolean);
    return el(
      "figure",
      { class: removed ? "removed" : moved ? "moved" : "" },
      el("img", { src: `${this.#source}/${i}.png`, alt: file, title: file }),
      toggle(this.#flipped, "⇄", moved ? t("Move back") : t("Move to the other class")),
      removed ? toggle(this.#removed, "↩", t("Put back")) : toggle(this.#removed, "✕", t("Remove")),
      marks.length ? el("figcaption", {}, marks.join(", ")) : "",
    );
  }
}
