import { still } from "../../lib/glide.js";
import { classNames } from "../../lib/i18n.js";
import { api } from "../../net/api.js";
import { NOTHING, phasesOf, updateInWords } from "../../views/network/phases.js";

/** @import {Phase} from "../../views/network/phases.js" */

const PHASE_MS = 5000;

/** One step of a network, phase by phase. It goes on by itself until the user takes over. */
export class SlowStep {
  /** @type {{run: string, step: number, picture: number, phases: Phase[], at: number,
   *   before?: {alpha: number, J: number}, taken?: boolean} | null} */
  #show = null;
  #timer = 0;
  #starting = false;

  /**
   * @param {import("./panels.js").Lab} lab
   * @param {import("./flow.js").Flowing} flowing
   */
  constructor(lab, flowing) {
    this.lab = lab;
    this.flowing = flowing;
  }

  async start() {
    if (this.#starting) return;
    this.#starting = true;
    try {
      const { session, focus } = this.lab;
      await session.control("pause");
      if (!session.run) return;
      const { id, step, classes } = session.run;
      const back = await api("GET", `/runs/${id}/backflow?step=${step}&picture=${focus.example}`);
      const phases = phasesOf(back, classNames(classes));
      this.#show = { run: id, step, picture: back.picture, phases, at: 0 };
      this.flowing.yours = false;
      focus.set({ example: back.picture });
      if (!still.matches) this.#goOn();
    } finally {
      this.#starting = false;
    }
  }

  #goOn() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      if (!this.#show || this.#show.before) return;
      this.next();
      this.#goOn();
    }, PHASE_MS);
  }

  async next() {
    clearTimeout(this.#timer);
    const [show, { session, repaint }] = [this.#show, this.lab];
    if (!show || !session.shown) return;
    if (show.before) return this.stop();
    if (show.at + 1 < show.phases.length) {
      show.at++;
      return repaint();
    }
    show.before = session.shown.frame;
    await session.control("step");
  }

  stop() {
    clearTimeout(this.#timer);
    this.#show = null;
    this.lab.repaint();
  }

  /**
   * What to show, or null. A run that has moved on, or another picture, ends the show.
   * @param {import("../../net/session.js").Shown} shown
   * @returns {(Phase & {at: number, total: number}) | null}
   */
  phase({ run, frame }) {
    const show = this.#show;
    if (!show) return null;
    const total = show.phases.length + 1;
    const same = show.picture === this.lab.focus.example && !this.flowing.yours;
    if (same && run.id === show.run && frame.status !== "playing") {
      if (frame.step === show.step && !show.taken)
        return { ...show.phases[show.at], at: show.at + 1, total };
      if (show.before && frame.step === show.step + 1) {
        show.taken = true;
        const words = updateInWords(show.before.alpha, show.before.J, frame.J);
        return { ...NOTHING, words, at: total, total };
      }
    }
    // Over a network, the frame of the pause may still be on its way.
    const late = frame.status === "playing" && this.lab.session.run?.status !== "playing";
    if (!late || frame.step > show.step) this.stop();
    return null;
  }
}
