const LONGEST_MS = 400;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Numbers that glide to each new target in the time that it took to come. */
export class Easing {
  #from = new Float32Array();
  #now = new Float32Array();
  /** @type {ArrayLike<number>} */
  #target = [];
  #started = 0;
  #duration = 0;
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
    const smooth = glide && target.length === this.#now.length && !reducedMotion.matches;
    // A little longer than the last gap, so that a late target causes no halt.
    this.#duration = Math.min(LONGEST_MS, 1.2 * (time - this.#started));
    [this.#target, this.#started] = [target, time];
    if (smooth) {
      this.#from = this.#now.slice();
      this.#request ||= requestAnimationFrame(this.#move);
    } else {
      cancelAnimationFrame(this.#request);
      [this.#request, this.#now] = [0, Float32Array.from(target)];
      this.paint(target);
    }
  }

  #move = () => {
    const share = Math.min(1, (performance.now() - this.#started) / this.#duration || 0);
    const [from, now, target] = [this.#from, this.#now, this.#target];
    for (let i = 0; i < now.length; i++) now[i] = from[i] + (target[i] - from[i]) * share;
    this.#request = share < 1 ? requestAnimationFrame(this.#move) : 0;
    this.paint(now);
  };
}
