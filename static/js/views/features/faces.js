import { patchesOf } from "./grid.js";

/** A network's units on features, each shown by a patch of the feature that it has gained most. */
export class Faces {
  /** @type {Map<string, HTMLImageElement>} */
  #images = new Map();
  /** @type {(HTMLImageElement | undefined)[]} */
  #shown = [];
  #run = "";

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
  }

  /**
   * A unit keeps its old face until the new one has loaded.
   * @param {string} run
   * @param {(number | null)[]} leads
   */
  of(run, leads) {
    if (run !== this.#run) [this.#run, this.#shown, this.#images] = [run, [], new Map()];
    this.#shown = leads.map((feature, unit) => {
      if (feature === null) return undefined;
      const src = patchesOf(run, feature);
      const image =
        this.#images.get(src) ?? Object.assign(new Image(), { src, onload: this.redraw });
      this.#images.set(src, image);
      return image.complete && image.naturalWidth ? image : this.#shown[unit];
    });
    return this.#shown;
  }
}
