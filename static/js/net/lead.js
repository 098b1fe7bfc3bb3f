import { isHost, isShared } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { api, ignoreRefusal } from "./api.js";

/** @import {LeadState} from "../state/types.js" */

const [BUSY_POLL_MS, IDLE_POLL_MS] = [400, 2000];
const DOUBLE_PRESS_MS = 350;

/** The newest open class, if this visitor is its teacher. */
export async function openClass() {
  if (!isHost || !isShared) return null;
  /** @type {import("../state/types.js").Room[]} */
  const rooms = await api("GET", "/rooms");
  return rooms.at(-1) ?? null;
}

/** @type {string} This tab's name, which lasts from page to page. */
export const thisScreen = recall("screen") ?? Math.random().toString(36).slice(2);
// It is stored only between pages, or a duplicated tab would inherit it and both would lead.
remember("screen", null);
addEventListener("pageshow", () => remember("screen", null));
addEventListener("pagehide", () => remember("screen", thisScreen));

/** Who leads and where the plan is, kept up to date. */
export class Lead {
  /** @type {LeadState | null} */
  state = null;
  lost = false;
  #asked = 0;
  #answered = 0;
  #timer = 0;
  #pressed = -Infinity;
  #onChange;

  /** @param {(state: LeadState) => unknown} onChange called after each answer, and each failure */
  constructor(onChange) {
    this.#onChange = onChange;
    document.addEventListener("visibilitychange", () => this.refresh());
    addEventListener("pageshow", (event) => event.persisted && this.refresh());
    this.refresh();
  }

  /** @param {Promise<LeadState>} request its answer counts unless a later one's came first */
  async take(request) {
    const order = ++this.#asked;
    const state = await request;
    if (order < this.#answered) return;
    [this.#answered, this.state, this.lost] = [order, state, false];
    this.#onChange(state);
  }

  async refresh() {
    clearTimeout(this.#timer);
    if (document.hidden) return;
    try {
      await this.take(api("GET", "/lead"));
    } catch (error) {
      ignoreRefusal(error);
      this.lost = true;
      if (this.state) this.#onChange(this.state);
    }
    const busy = this.state?.step || this.state?.screen === thisScreen;
    clearTimeout(this.#timer);
    if (busy || isShared || this.lost)
      this.#timer = setTimeout(() => this.refresh(), busy ? BUSY_POLL_MS : IDLE_POLL_MS);
  }

  /** @param {1 | -1} by from the step that this device shows; a double press counts once */
  async press(by) {
    if (!this.state || performance.now() - this.#pressed < DOUBLE_PRESS_MS) return;
    this.#pressed = performance.now();
    await this.take(api("POST", "/lead/press", { by, turn: this.state.turn }));
  }
}
