import { el, find, setText } from "../../lib/dom.js";
import { significant } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { patchesOf } from "./grid.js";

const PLACES = 4;
/** While the run plays the numbers follow it, but the order changes no more often than this. */
const REORDER_MS = 1500;

/**
 * @param {Float32Array} values
 * @param {number} sign
 */
function largest(values, sign) {
  const ofSign = [...values.keys()].filter((i) => sign * values[i] > 0);
  return ofSign.sort((i, j) => sign * (values[j] - values[i])).slice(0, PLACES);
}

/** The features with the highest and the lowest values, each gliding to its place. */
export class Ranking {
  /** @type {Map<number, {card: HTMLElement, value: HTMLElement, bar: HTMLElement}>[]} */
  #cards = [new Map(), new Map()];
  #run = "";
  #ordered = 0;

  /**
   * @param {HTMLElement} root
   * @param {string} symbol of the values
   */
  constructor(root, symbol) {
    this.root = root;
    this.symbol = symbol;
    this.lists = [find(".high ol", root), find(".low ol", root)];
  }

  /**
   * @param {import("../../net/session.js").Shown} shown
   * @param {Float32Array} values
   * @param {Float32Array | null} [x] a picture's features, whose votes the bars then show
   */
  draw({ run, frame }, values, x = null) {
    if (run.id !== this.#run) this.#reorder(run.id, [[], []]);
    const calm = frame.status === "playing" && performance.now() - this.#ordered < REORDER_MS;
    if (!calm || this.root.classList.contains("blank")) {
      this.#reorder(run.id, [largest(values, 1), largest(values, -1)]);
    }
    const cards = this.#cards.flatMap((side) => [...side]);
    const sizes = cards.map(([feature]) => values[feature] * (x?.[feature] ?? 0));
    const reach = Math.max(...sizes.map(Math.abs)) || 1;
    for (const [i, [feature, { value, bar }]] of cards.entries()) {
      setText(value, `${values[feature] > 0 ? "+" : ""}${significant(values[feature], 2)}`);
      bar.style.scale = `${(Math.abs(sizes[i]) / reach).toFixed(2)} 1`;
      bar.classList.toggle("against", sizes[i] < 0);
    }
  }

  /**
   * @param {string} run
   * @param {number[][]} sides
   */
  #reorder(run, sides) {
    [this.#run, this.#ordered] = [run, performance.now()];
    this.root.classList.toggle("blank", !sides.flat().length);
    for (const [side, features] of sides.entries()) {
      const cards = this.#cards[side];
      for (const [feature, { card }] of cards) {
        if (features.includes(feature)) continue;
        card.remove();
        cards.delete(feature);
      }
      for (const [place, feature] of features.entries()) {
        const parts = cards.get(feature) ?? this.#card(feature, this.lists[side]);
        cards.set(feature, parts);
        parts.card.dataset.place = String(place);
        parts.card.style.setProperty("--place", String(place));
      }
    }
  }

  /**
   * @param {number} feature
   * @param {HTMLElement} list
   */
  #card(feature, list) {
    const [value, bar] = [el("b"), el("i")];
    const alt = t("Feature {number}", { number: feature });
    const card = el(
      "li",
      { tabindex: 0, "data-feature": feature },
      el("img", { src: patchesOf(this.#run, feature), alt }),
      el("p", {}, el("span", {}, this.symbol), value, el("span", { class: "vote" }, bar)),
    );
    list.append(card);
    return { card, value, bar };
  }
}
