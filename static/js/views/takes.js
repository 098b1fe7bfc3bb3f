import { el, find, setText } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

const STRIP_FRAMES = 4;

/** One class's card: its name, and a strip of film for each take. */
export class TakesCard {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.input = find(".thing-name", root, HTMLInputElement);
    this.hold = find(".hold", root);
    this.list = find(".takes", root);
  }

  get name() {
    return this.input.value.trim() || this.input.placeholder;
  }

  /**
   * A new strip, on top.
   * @param {number} heldOut one frame in this many is for the test
   * @param {() => void} onDrop
   */
  addStrip(heldOut, onDrop) {
    const [film, count] = [el("span", { class: "film" }), el("span", { class: "count" })];
    const label = t("Drop this take");
    const drop = () => {
      this.hold.focus({ preventScroll: true });
      strip.remove();
      onDrop();
    };
    const about = { type: "button", class: "icon quiet", title: label, "aria-label": label };
    const strip = el("li", {}, film, count, el("button", { ...about, click: drop }, "×"));
    this.list.prepend(strip);
    this.list.scrollTop = 0;

    /** @param {HTMLCanvasElement[]} photos all of the take so far */
    return (photos) => {
      const { length } = photos;
      const shown = Math.min(STRIP_FRAMES, length);
      const picked = Array.from({ length: shown }, (_, i) =>
        Math.round((i * (length - 1)) / (shown - 1 || 1)),
      );
      const learnt = length - Math.floor(length / heldOut);
      for (const i of picked) photos[i].classList.toggle("held-out", i >= learnt);
      film.replaceChildren(...picked.map((i) => photos[i]));
      setText(count, String(length));
      count.title = t("Frames: {count}", { count: length });
    };
  }
}
