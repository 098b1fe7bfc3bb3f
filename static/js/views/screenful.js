import { el, setText } from "../lib/dom.js";
import { classNames, t } from "../lib/i18n.js";
import { justMoved } from "../lib/presses.js";

/** @import {PhotoInfo} from "../state/types.js" */

/** A photo counts as seen after this long in view, so a press already on its way cannot take it. */
const SEEN_MS = 700;
const IN_VIEW = 0.95;

class Tile {
  inView = false;
  seen = false;
  #timer = 0;

  /**
   * @param {PhotoInfo} photo
   * @param {string} src
   * @param {Screenful} owner
   */
  constructor(photo, src, owner) {
    this.photo = photo;
    this.owner = owner;
    const alt = t("A student’s photo");
    const load = () => this.look();
    this.image = el("img", { loading: "lazy", src, alt, class: "pixels", load });
    const cross = () => {
      this.cross.ariaPressed = String(!this.crossed);
      owner.onChange();
    };
    const flip = () => {
      this.show({ ...this.photo, label: 1 - this.photo.label });
      owner.onLabel(photo.id, this.photo.label);
    };
    const title = t("Cross out");
    this.cross = el("button", { type: "button", title, click: cross }, this.image);
    this.cross.ariaPressed = "false";
    this.label = el("button", { type: "button", click: flip });
    this.element = el("div", { class: "snap" }, this.cross, this.label);
  }

  /** @returns {boolean} */
  get crossed() {
    return this.cross.ariaPressed === "true";
  }

  /** @param {PhotoInfo} photo */
  show(photo) {
    this.photo = photo;
    const names = classNames(photo.classes);
    setText(this.label, names[photo.label]);
    this.label.className = `y${photo.label}`;
    this.label.title = t("It is “{name}”", { name: names[1 - photo.label] });
  }

  /** Starts the wait anew. */
  look() {
    clearTimeout(this.#timer);
    this.#mark(false);
    if (this.inView && this.image.naturalWidth) {
      this.#timer = setTimeout(() => this.#mark(true), SEEN_MS);
    }
  }

  /** @param {boolean} seen */
  #mark(seen) {
    if (seen === this.seen) return;
    this.seen = seen;
    this.element.classList.toggle("seen", seen);
    this.owner.onChange();
  }
}

/** Photos to cross out or relabel. It knows which of them are before the teacher's eyes. */
export class Screenful {
  /** @type {Map<string, Tile>} */
  #tiles = new Map();
  #observer = new IntersectionObserver(
    (entries) => {
      const ratios = new Map(entries.map((entry) => [entry.target, entry.intersectionRatio]));
      for (const tile of this.#tiles.values()) {
        const ratio = ratios.get(tile.image);
        if (ratio === undefined) continue;
        tile.inView = ratio >= IN_VIEW;
        tile.look();
      }
    },
    { threshold: IN_VIEW },
  );

  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange of `seen` or `crossed`
   * @param {(id: string, label: number) => unknown} onLabel
   */
  constructor(root, onChange, onLabel) {
    this.root = root;
    this.onChange = onChange;
    this.onLabel = onLabel;
  }

  /** The labels of the photos that are on the screen and not crossed out, by id. */
  seen() {
    const tiles = [...this.#tiles.values()].filter((tile) => tile.seen && !tile.crossed);
    return Object.fromEntries(tiles.map(({ photo }) => [photo.id, photo.label]));
  }

  crossed() {
    return [...this.#tiles].filter(([, tile]) => tile.crossed).map(([id]) => id);
  }

  /**
   * Newcomers go to the end, so that nothing moves under a finger.
   * @param {PhotoInfo[]} photos
   * @param {string} folder the address of their pictures
   */
  show(photos, folder) {
    const wanted = new Set(photos.map(({ id }) => id));
    const gone = [...this.#tiles].filter(([id]) => !wanted.has(id));
    for (const [id, tile] of gone) {
      this.#observer.unobserve(tile.image);
      tile.element.remove();
      this.#tiles.delete(id);
    }
    if (gone.length) justMoved(this.root);
    for (const photo of photos) {
      const tile = this.#tiles.get(photo.id) ?? new Tile(photo, `${folder}/${photo.id}.png`, this);
      tile.show(photo);
      if (this.#tiles.has(photo.id)) continue;
      this.#tiles.set(photo.id, tile);
      this.root.append(tile.element);
      this.#observer.observe(tile.image);
    }
    this.onChange();
  }
}
