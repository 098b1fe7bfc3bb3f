import { bytesOf } from "./arrays.js";
import { el } from "./dom.js";
import { t } from "./i18n.js";
import { squareOf } from "./photo.js";

const FRAME_SIDE = 224; // what the pretrained network looks at

/** @typedef {{photo: HTMLCanvasElement, file: Blob}} Frame */

/**
 * @param {CanvasImageSource} source
 * @param {number[]} size its width and height
 * @returns {Frame}
 */
export function frameOf(source, size) {
  const photo = squareOf(source, size, FRAME_SIDE);
  // toBlob waits for an idle moment, which a playing lab seldom has.
  const [, base64] = photo.toDataURL("image/jpeg", 0.9).split(",");
  return { photo, file: new Blob([bytesOf(base64)], { type: "image/jpeg" }) };
}

/** @param {unknown} error from getUserMedia */
function explain(error) {
  const name = error instanceof Error ? error.name : "";
  if (!isSecureContext) {
    return t("A live camera needs HTTPS or localhost. Choose a picture instead.");
  }
  if (name === "NotAllowedError" || name === "SecurityError") {
    return t("The camera was refused. Allow it in the address bar, or choose a picture.");
  }
  if (name === "NotReadableError" || name === "AbortError") {
    return t("The camera is in use. Close the other program, or choose a picture.");
  }
  return t("No camera was found. Connect one, or choose a picture.");
}

/** The device's camera. It is on only from `start` until `stop`, or until the page is out of sight. */
export class Camera {
  video = el("video", { class: "camera-video", playsinline: true, "aria-hidden": "true" });
  /** @type {"off" | "starting" | "on"} */
  state = "off";
  /** People expect a camera that faces them to act as a mirror. */
  mirrored = true;
  /** @type {MediaStream | null} */
  #stream = null;
  #turn = 0;
  #onChange;

  /** @param {(problem: string) => void} onChange of `state`; the problem is empty if there is none */
  constructor(onChange) {
    this.#onChange = onChange;
    this.video.muted = true;
    addEventListener("pagehide", () => this.stop());
    document.addEventListener("visibilitychange", () => document.hidden && this.stop());
  }

  /** @param {"user" | "environment"} facingMode preferred, where there are two cameras */
  async start(facingMode) {
    if (this.state !== "off") return;
    const turn = ++this.#turn;
    this.state = "starting";
    this.#onChange("");
    try {
      const video = { facingMode, width: { ideal: 640 }, height: { ideal: 480 } };
      const stream = await navigator.mediaDevices.getUserMedia({ video });
      const [track] = stream.getTracks();
      if (turn !== this.#turn) return track.stop(); // allowed only after the user had given up
      this.video.srcObject = this.#stream = stream;
      this.mirrored = track.getSettings().facingMode !== "environment";
      track.onended = () =>
        this.stop(t("The camera has stopped. Turn it on, or choose a picture."));
      await this.video.play();
      if (turn !== this.#turn) return;
      this.state = "on";
      this.#onChange("");
    } catch (error) {
      if (turn === this.#turn) this.stop(explain(error));
    }
  }

  stop(problem = "") {
    if (this.state === "off") return;
    this.#turn++;
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
    this.video.srcObject = this.#stream = null;
    this.state = "off";
    this.#onChange(problem);
  }

  frame() {
    return frameOf(this.video, [this.video.videoWidth, this.video.videoHeight]);
  }
}
