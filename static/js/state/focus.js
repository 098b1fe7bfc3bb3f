import { base64Of, bytesOf } from "../lib/arrays.js";
import { recall, remember } from "../lib/memory.js";

/** What the user is looking at. It outlives any one run. */
export class Focus {
  /** @type {import("../lib/keys.js").Pixel} */
  pixel = { row: 32, column: 32 };
  /** A picture of the dataset, by number. */
  example = 0;
  /**
   * "Your picture", as the 64·64·3 bytes that the model sees.
   * @type {Uint8Array | null}
   */
  picture = recall("picture") && bytesOf(recall("picture"));
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {Partial<Pick<Focus, "pixel" | "example" | "picture">>} changes */
  set(changes) {
    Object.assign(this, changes);
    for (const listener of this.#listeners) listener();
  }

  /** @param {Uint8Array} picture one that the user chose, which a reload should bring back */
  keep(picture) {
    remember("picture", base64Of(picture));
    this.set({ picture });
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }
}
