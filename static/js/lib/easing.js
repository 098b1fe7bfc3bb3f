import { Glide, still } from "./glide.js";

const LONGEST_MS = 400;

/** Numbers that glide to each new target in the time that it took to come. */
export class Easing {
  #glide = new Glide();
  #started = 0;
  #request = 0;

  /** @param {(values: ArrayLike<number>) => void} paint called once a refresh while they move */
  constructor(paint) {
    this.paint = paint;
  }

  /**
   * @param {ArrayLike<number>} target
   * @param {boolean} glide otherwise the target shows at once, exactly
   */
  to(target, glide) {
    const time = performance.now();
    const smooth = glide && target.length === this.#glide.values.length && !still.matches;
    // A little longer than the last gap, so that a late target causes no halt.
    const ms = Math.min(LONGEST_MS, 1.2 * (time - this.#started));
    this.#started = time;
    this.#glide.aim(Float32Array.from(target), smooth ? ms : 0);
    if (smooth) {
      this.#request ||= requestAnimationFrame(this.#move);
    } else {
      cancelAnimationFrame(this.#request);
      this.#request = 0;
      this.#glide.advance(time);
      this.paint(target);
    }
  }

  #move = () => {
    this.#request = this.#glide.advance(performance.now()) ? requestAnimationFrame(this.#move) : 0;
    this.paint(this.#glide.values);
  };
}
