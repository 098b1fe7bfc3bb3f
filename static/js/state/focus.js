import { base64Of, bytesOf } from "../lib/arrays.js";
import { recall, remember } from "../lib/memory.js";
import { sharpPhoto } from "../lib/photo.js";

export const UNCHOSEN_UNIT = { layer: 0, index: 0 };

/** What the user is looking at. It outlives any one run. */
export class Focus {
  /** @type {import("../lib/keys.js").Pixel} */
  pixel = { row: 32, column: 32 };
  /** A picture of the dataset, by number. */
  example = 0;
  /** A hidden unit of a network, counted from 0. The run on show may lack it. */
  unit = UNCHOSEN_UNIT;
  /**
   * "Your picture", as the 64·64·3 bytes that the model sees.
   * @type {Uint8Array | null}
   */
  picture = recall("picture") && bytesOf(recall("picture"));
  /**
   * The same square as people see it, if there is a sharper one.
   * @type {HTMLCanvasElement | null}
   */
  photo = null;
  /**
   * The model's answer on the picture. While the run plays it changes without telling listeners,
   * who draw at every frame anyway, and its step may be a little off the frame's.
   * @type {{z: number, p: number, step: number} | null}
   */
  verdict = null;
  /** @type {(() => void)[]} */
  #listeners = [];

  constructor() {
    const [picture, stored] = [this.picture, recall("photo")];
    if (!picture || !stored) return;
    sharpPhoto(stored, picture).then((photo) => picture === this.picture && this.set({ photo }));
  }

  /** @param {Partial<Pick<Focus, "pixel" | "example" | "unit" | "picture" | "photo" | "verdict">>} changes */
  set(changes) {
    if ("picture" in changes) this.photo = null;
    Object.assign(this, changes);
    for (const listener of this.#listeners) listener();
  }

  /**
   * A picture that the user chose, which a reload should bring back.
   * @param {Uint8Array} picture
   * @param {Focus["photo"]} [photo]
   */
  keep(picture, photo = null) {
    remember("picture", base64Of(picture));
    remember("photo", photo?.toDataURL("image/jpeg", 0.85) ?? null);
    this.set({ picture, photo });
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }
}
