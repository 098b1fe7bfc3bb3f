import { el, find, setText } from "../lib/dom.js";
import { still } from "../lib/glide.js";

/** @typedef {{src: string, y: number, caption: string, mistake?: boolean, pick?: () => void}} Thumbnail */

/** A grid of pictures that glide to their new places when the order changes. */
export class Thumbnails {
  /** @type {Map<string, HTMLElement>} */
  #tiles = new Map();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
  }

  /**
   * @param {Thumbnail[]} thumbnails
   * @param {string[]} names of the classes
   */
  show(thumbnails, names) {
    const before = new Map([...this.#tiles.values()].map((t) => [t, [t.offsetLeft, t.offsetTop]]));
    const focused = document.activeElement;
    this.#tiles = new Map(
      thumbnails.map(({ src, y, caption, mistake = false, pick }) => {
        const parts = () => [el("img", { src, class: "pixels" }), el("span")];
        const tile =
          this.#tiles.get(src) ??
          (pick
            ? el("button", { type: "button", click: pick }, ...parts())
            : el("div", {}, ...parts()));
        tile.className = `thumb y${y}${mistake ? " mistake" : ""}`;
        tile.title = find("img", tile, HTMLImageElement).alt = names[y];
        setText(find("span", tile), `${y ? "●" : "■"} ${caption}`);
        return [src, tile];
      }),
    );
    const tiles = [...this.#tiles.values()];
    const { children } = this.root;
    if (tiles.length === children.length && tiles.every((tile, i) => tile === children[i])) return;
    this.root.replaceChildren(...tiles);
    if (focused instanceof HTMLElement && tiles.includes(focused))
      focused.focus({ preventScroll: true });
    if (still.matches) return;
    const moves = tiles.map((tile) => {
      const [left, top] = before.get(tile) ?? [tile.offsetLeft, tile.offsetTop];
      return `${left - tile.offsetLeft}px ${top - tile.offsetTop}px`;
    });
    for (const [i, tile] of tiles.entries()) {
      if (moves[i] !== "0px 0px") tile.animate({ translate: [moves[i], "0 0"] }, 300);
    }
  }
}
