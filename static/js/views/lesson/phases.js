import { findAll, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";

/** Lights the parts of a figure that are marked `data-phase`, one phase at a time. */
export class Phases {
  current = 0;
  /** @type {((by: number) => void) | null} set for a loop, whose last phase leads to its first */
  onWrap = null;
  #count = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
  }

  get last() {
    return Math.max(this.#count - 1, 0);
  }

  /** @param {number} by */
  #wraps(by) {
    return by > 0 && this.onWrap !== null;
  }

  /** @param {number} phase */
  has(phase) {
    return phase >= 0 && phase < this.#count;
  }

  /** @param {number} by */
  move(by) {
    const next = this.current + by;
    if (this.has(next)) return this.go(next);
    if (!this.#wraps(by)) return;
    this.go(0);
    this.onWrap?.(by);
  }

  /** @param {number} phase */
  go(phase) {
    this.current = phase;
    for (const part of findAll("[data-phase]", this.root)) {
      const own = Number(part.dataset.phase);
      this.#count = Math.max(this.#count, own + 1);
      part.classList.toggle("now", own === phase);
      part.classList.toggle("later", own > phase);
    }
    for (const [name, by] of Object.entries({ back: -1, forward: 1 })) {
      // Not `disabled`, which would throw the keyboard's focus away.
      for (const button of findAll(`[data-do=${name}]`, this.root)) {
        button.ariaDisabled = String(!this.#wraps(by) && !this.has(phase + by));
      }
    }
    const counts = { number: phase + 1, all: this.#count };
    show(this.root, { phase: t("Phase {number} of {all}", counts) });
  }
}
