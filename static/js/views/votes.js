import { floatsOf } from "../lib/arrays.js";
import { el, setText } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { classNames, t } from "../lib/i18n.js";
import { drawPicture, SCALE, SIDE } from "../lib/pixels.js";

/** @typedef {{picture: Uint8Array, photo: HTMLCanvasElement | null}} Subject what is judged */

/** A vote this many times the typical one gets the full colour: one outlier cannot fade the rest. */
const FULL_COLOUR = 2.5;

/**
 * Write a verdict such as "98% cat". No model is certain, so it never says 100%.
 * @param {HTMLElement} element
 * @param {number} p
 * @param {readonly string[]} classes
 */
export function showVerdict(element, p, classes) {
  const sure = Math.round(100 * Math.max(p, 1 - p));
  const y = Number(p > 0.5);
  const share = sure === 100 ? `>${percent(0.99)}` : percent(sure / 100);
  const text = sure === 50 ? t("Not sure") : `${share} ${classNames(classes)[y]}`;
  setText(element, text);
  element.title = text;
  element.dataset.y = sure === 50 ? "" : String(y);
}

/** A photo with a square map of votes over it, and in a corner what the model sees. */
export class VotesView {
  #photo = el("canvas", { class: "votes-photo" });
  #map = el("canvas", { class: "votes-map" });
  #seen = el("canvas", { class: "votes-seen", "data-picture": "x" });
  /** @type {Subject | undefined} */
  #subject;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.#seen.title = t("What the model sees");
    root.role = "img";
    root.ariaLabel = t("Your picture, with its votes: orange for, blue against");
    root.append(this.#photo, this.#map, this.#seen);
  }

  /**
   * While the camera is on, its video takes the photo's place and moves at its own pace.
   * @param {import("../lib/camera.js").Camera} camera
   */
  film({ video, state, mirrored }) {
    if (!video.isConnected) this.#photo.after(video);
    this.root.classList.toggle("filming", state === "on");
    this.root.classList.toggle("mirrored", state === "on" && mirrored);
  }

  /**
   * @param {Subject} subject
   * @param {import("../state/types.js").Typed} map
   */
  draw(subject, map) {
    const { picture, photo } = subject;
    if (picture !== this.#subject?.picture || photo !== this.#subject.photo) {
      this.#subject = subject;
      drawPicture(this.#seen, picture);
      const sharpest = photo ?? this.#seen;
      this.#photo.width = this.#photo.height = sharpest.width;
      this.#photo.getContext("2d")?.drawImage(sharpest, 0, 0);
    }
    const votes = floatsOf(map);
    const side = Math.sqrt(votes.length);
    const typical = Math.sqrt(votes.reduce((sum, vote) => sum + vote * vote, 0)) / side;
    const image = new ImageData(side, side);
    for (let i = 0; i < votes.length; i++) {
      image.data.set(SCALE[votes[i] < 0 ? 0 : 2], 4 * i);
      image.data[4 * i + 3] = 215 * Math.min(1, Math.abs(votes[i]) / (FULL_COLOUR * typical));
    }
    if (this.#map.width !== side) this.#map.width = this.#map.height = side;
    this.#map.getContext("2d")?.putImageData(image, 0, 0);
    this.root.classList.toggle("cells", side < SIDE);
    this.root.classList.toggle("voted", typical > 0);
  }
}
