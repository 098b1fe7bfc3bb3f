import { Refusal } from "../lib/notice.js";
import { api } from "./api.js";
import { formOf } from "./watch.js";

/** @typedef {{number: number, y: number, frames: Blob[]}} Take */

/** @param {unknown} error */
const isGone = (error) => error instanceof Refusal && error.status === 404;

/** The page's takes, and the server's copy of them, which is sent again whenever it has gone. */
export class Reel {
  /** @type {Take[]} */
  takes = [];
  pretrained = false;
  #id = "";
  /** @type {Set<number>} */
  #sent = new Set();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  constructor() {
    addEventListener("pagehide", () => this.forget());
  }

  get complete() {
    return new Set(this.takes.map(({ y }) => y)).size === 2;
  }

  /** Take the server's copy away. */
  forget() {
    const options = { method: "DELETE", keepalive: true };
    if (this.#id) fetch(`/api/reels/${this.#id}`, options).catch(() => null);
    this.#id = "";
  }

  /** Bring the server up to date. Null while a class has no take. */
  train() {
    const attempt = () => this.#train();
    const training = this.#queue.then(attempt).catch((error) => {
      if (!isGone(error)) throw error;
      this.#id = "";
      return attempt();
    });
    this.#queue = training.catch(() => null);
    return training;
  }

  async #train() {
    const [takes, complete] = [[...this.takes], this.complete];
    if (!this.#id) {
      if (!takes.length) return null;
      ({ id: this.#id, pretrained: this.pretrained } = await api("POST", "/reels"));
      this.#sent.clear();
    }
    const id = this.#id;
    for (const number of this.#sent) {
      if (takes.some((take) => take.number === number)) continue;
      await api("DELETE", `/reels/${id}/takes/${number}`);
      this.#sent.delete(number);
    }
    for (const { number, y, frames } of takes) {
      if (this.#sent.has(number)) continue;
      const form = formOf(...frames);
      form.append("y", String(y));
      await api("POST", `/reels/${id}/takes/${number}`, form);
      this.#sent.add(number);
    }
    return complete ? api("POST", `/reels/${id}/train`) : null;
  }

  /**
   * @param {Blob} frame
   * @returns null if the server has no model of these takes just now
   */
  async judge(frame) {
    if (!this.#id) return null;
    return api("POST", `/reels/${this.#id}/look`, formOf(frame)).catch((error) => {
      if (isGone(error) || error.status === 409) return null;
      throw error;
    });
  }

  /**
   * @param {string} name
   * @param {[string, string]} classes
   */
  async save(name, classes) {
    await this.train();
    return api("POST", `/reels/${this.#id}/save`, { name, classes });
  }
}
