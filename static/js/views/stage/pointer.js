import { sigmoid } from "../../lib/arrays.js";
import { setText } from "../../lib/dom.js";
import { fixed, significant } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";

/** @import {Hooks, Scene, Standing} from "./stage.js" */
/** @import {Painter} from "./painter.js" */
/** @typedef {{y: number, index: number, mark: boolean}} Choice of the sample, or of y's marks */

/**
 * Three decimals, but never 0 or 1 for what is only near them.
 * @param {number} value
 */
function nearly(value) {
  const size = Math.abs(value);
  const near = size < 0.0005 || size > 0.9995;
  return `${near ? "≈" : "="} ${size < 0.0005 ? significant(value, 2) : fixed(value)}`;
}

/** Choosing one picture on the stage by mouse, touch or keys, and showing it large. */
export class Pointer {
  /** @type {Choice | null} */
  #choice = null;
  /** @type {{painter: Painter, scene: Scene, standing: Standing[]} | null} as last drawn */
  #seen = null;
  #image = new Image();

  /**
   * @param {import("../../lib/surface.js").Surface} surface
   * @param {HTMLElement} told the choice in words
   * @param {Hooks} hooks
   * @param {() => void} repaint
   */
  constructor(surface, told, hooks, repaint) {
    this.told = told;
    this.hooks = hooks;
    this.repaint = repaint;
    this.#image.onload = repaint;
    const field = surface.element;
    this.field = field;
    let mouse = true;
    field.addEventListener("pointerdown", (event) => {
      mouse = event.pointerType === "mouse";
    });
    field.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse") this.#choose(this.#at(surface.locate(event)));
    });
    field.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "mouse") this.#choose(null);
    });
    // A finger cannot hover: its first tap enlarges, and its second opens.
    field.addEventListener("click", (event) => {
      const choice = mouse ? this.#choice : this.#at(surface.locate(event));
      const again = JSON.stringify(choice) === JSON.stringify(this.#choice);
      this.#choose(again && !mouse && !hooks.onPick ? null : choice);
      this.#pick(again);
    });
    field.addEventListener("blur", () => this.#choose(null));
    field.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.#pick(true);
      else if (event.key === "Escape" && this.#choice) this.#choose(null);
      else if (event.key.startsWith("Arrow")) this.#move(event.key);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
    // A click leaves the focus alone, so that the arrows go on steering the run.
    field.addEventListener("mousedown", (event) => event.preventDefault());
  }

  clear() {
    this.#choose(null);
  }

  /** @param {Choice | null} choice */
  #choose(choice) {
    if (JSON.stringify(choice) === JSON.stringify(this.#choice)) return;
    this.#choice = choice;
    setText(this.told, "");
    this.field.toggleAttribute("data-pointing", Boolean(choice && this.hooks.onPick));
    this.repaint();
  }

  #number() {
    if (!this.#choice || !this.#seen) return undefined;
    const [{ y, index, mark }, { scene }] = [this.#choice, this.#seen];
    return mark ? scene.numbers?.[y][index] : scene.sample[index].number;
  }

  /** @param {boolean} open */
  #pick(open) {
    const number = this.#number();
    if (number !== undefined) this.hooks.onPick?.(number, open);
  }

  /**
   * The thumbnail at a point, or else the nearest mark.
   * @param {{x: number, y: number}} point
   * @returns {Choice | null}
   */
  #at(point) {
    if (!this.#seen) return null;
    const { painter, scene, standing } = this.#seen;
    const { layout, reach } = painter;
    const hit = standing.find(
      ({ x, top }) => Math.max(Math.abs(x - point.x), Math.abs(top - point.y)) <= layout.cell / 2,
    );
    if (hit) return { y: hit.y, index: hit.index, mark: false };
    const y = Number(point.y < layout.up(0.5));
    if (!scene.numbers || Math.abs(point.y - layout.up(y)) > 2.5 * layout.rug) return null;
    let [index, least] = [-1, 2 * layout.rug];
    for (const [i, z] of scene.marks[y].entries()) {
      const distance = Math.abs(layout.across(z, reach) - point.x);
      if (distance < least) [index, least] = [i, distance];
    }
    return index < 0 ? null : { y, index, mark: true };
  }

  /**
   * Left and right go through a class's thumbnails by z; up and down change the class.
   * @param {string} key
   */
  #move(key) {
    if (!this.#seen) return;
    const { scene, standing } = this.#seen;
    const now = this.#choice;
    const y = { ArrowUp: 1, ArrowDown: 0 }[key] ?? now?.y ?? 1;
    const order = standing
      .filter((place) => place.y === y)
      .map(({ index }) => index)
      .sort((a, b) => scene.z[a] - scene.z[b]);
    const place = now && !now.mark ? order.indexOf(now.index) : -1;
    const turn = { ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0;
    const index = order[place < 0 ? order.length >> 1 : place + turn];
    if (index === undefined) return;
    this.#choose({ y, index, mark: false });
    this.#pick(false);
  }

  /**
   * @param {Painter} painter
   * @param {Scene} scene
   * @param {Standing[]} standing
   * @param {HTMLImageElement | null} sheet
   */
  draw(painter, scene, standing, sheet) {
    this.#seen = { painter, scene, standing };
    if (!this.#choice) return;
    const { y, index, mark } = this.#choice;
    const z = mark ? scene.marks[y][index] : scene.z[index];
    const number = this.#number();
    const address = mark && number !== undefined && this.hooks.addressOf?.(number);
    if (address && this.#image.getAttribute("src") !== address) this.#image.src = address;
    const image = mark ? this.#image.complete && this.#image.naturalWidth && this.#image : sheet;
    const { layout, reach } = painter;
    const place = (!mark && standing.find((each) => each.index === index)) || {
      x: layout.across(z, reach),
      top: layout.up(y),
    };
    const lines = [
      `z = ${significant(z)},  ŷ ${nearly(sigmoid(z))}`,
      `${scene.squared ? "" : "dz = "}ŷ − y ${nearly(y ? -sigmoid(-z) : sigmoid(z))}`,
    ];
    const cell = mark ? 0 : scene.sample[index].cell;
    painter.peek(image ? { image, cell } : null, { ...place, z, y }, lines);
    if (scene.playing && this.told.textContent) return; // or a screen reader would never stop
    const [truth, said] = [y, Number(z > 0)].map((label) => ({ name: scene.names[label] }));
    const words = [t("really “{name}”", truth), t("says “{name}”", said), ...lines];
    setText(this.told, words.join("; "));
  }
}
