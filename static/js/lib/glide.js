export const still = matchMedia("(prefers-reduced-motion: reduce)");

/** Numbers on their way to new values, at an even pace. They arrive exactly. */
export class Glide {
  /** @type {Float32Array} */
  values = new Float32Array();
  /** @type {Float32Array} */
  #from = this.values;
  /** @type {Float32Array} */
  #to = this.values;
  #started = 0;
  #ms = 0;

  /**
   * @param {Float32Array} to if its length is new, each number starts from the same place in line
   * @param {number} ms
   */
  aim(to, ms) {
    const old = this.values.length ? this.values : to;
    const stride = old.length / to.length;
    this.#from = stride === 1 ? old.slice() : to.map((_, i) => old[Math.floor(i * stride)]);
    this.values = this.#from.slice();
    [this.#to, this.#started, this.#ms] = [to, performance.now(), still.matches ? 0 : ms];
  }

  /**
   * @param {number} now
   * @returns {boolean} whether there is still a way to go
   */
  advance(now) {
    const share = this.#ms ? (now - this.#started) / this.#ms : 1;
    const [values, from, to] = [this.values, this.#from, this.#to];
    if (share >= 1) values.set(to);
    else for (let i = 0; i < to.length; i++) values[i] = from[i] + (to[i] - from[i]) * share;
    return share < 1;
  }
}
