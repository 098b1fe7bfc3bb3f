import { find } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";

const FRAME_MS = 40;

/**
 * @param {number} step
 * @param {number} J
 * @param {number} right
 * @param {number} all
 */
export function frameTitle(step, J, right, all) {
  return t("Step {step}: J ≈ {J}, {right} of {all} right", { step, J: fixed(J), right, all });
}

/** Plays back a run that the server sent whole, so that motion needs no network. */
export class Film {
  #request = 0;

  /** @param {import("./figure.js").Figure} figure */
  constructor(figure) {
    this.figure = figure;
  }

  get playing() {
    return this.#request > 0;
  }

  /**
   * At the end the figure asks for the arithmetic of the last frame.
   * @param {number} first
   * @param {number} last
   * @param {(frame: number) => void} draw
   */
  play(first, last, draw) {
    this.stop();
    const began = performance.now();
    let drawn = -1;
    const tick = () => {
      const frame = Math.min(first + Math.floor((performance.now() - began) / FRAME_MS), last);
      if (frame !== drawn) draw(frame);
      drawn = frame;
      if (frame < last) this.#keep(requestAnimationFrame(tick));
      else this.figure.refresh();
    };
    tick();
  }

  stop() {
    cancelAnimationFrame(this.#request);
    this.#keep(0);
  }

  /** @param {number} request */
  #keep(request) {
    this.#request = request;
    this.figure.root.classList.toggle("playing", this.playing);
    find("[data-do=play]", this.figure.form).ariaPressed = String(this.playing);
  }
}
