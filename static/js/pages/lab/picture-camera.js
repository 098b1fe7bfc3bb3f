import { bytesOf } from "../../lib/arrays.js";
import { Camera } from "../../lib/camera.js";
import { find } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { ignoreRepeats } from "../../lib/presses.js";
import { api } from "../../net/api.js";
import { formOf, watcher } from "../../net/watch.js";

/**
 * The live camera as "Your picture". Its last frame stays in `focus`, and is never remembered.
 * @param {import("../../views/picture.js").PicturePanel} panel
 * @param {import("../../net/session.js").Session} session
 * @param {import("../../state/focus.js").Focus} focus
 * @param {(problem: string) => void} report how starting or stopping ended; empty if well
 */
export function offerCamera(panel, session, focus, report) {
  const button = find("[data-do=live]", panel.root);
  /** @type {Uint8Array | null} */
  let filmed = null;

  const camera = new Camera((problem) => {
    const off = camera.state === "off";
    button.ariaPressed = String(!off);
    button.title = off ? t("Turn on the camera") : t("Turn off the camera");
    panel.votes.film(camera);
    report(problem);
    watch();
  });

  async function judge() {
    if (!session.shown) return;
    const [{ run, frame }, { photo, file }] = [session.shown, camera.frame()];
    const playing = frame.status === "playing";
    const query = playing ? "" : `step=${frame.step}`;
    const votes = await api("POST", `/runs/${run.id}/look?${query}`, formOf(file)).catch(
      (error) => {
        if (run.id === session.run?.id) throw error;
      },
    );
    if (!votes || camera.state !== "on" || run.id !== session.run?.id) return;
    const { z, p, step } = votes;
    filmed = bytesOf(votes.pixels);
    panel.draw({ picture: filmed, photo }, votes, run.classes);
    const seen = { picture: filmed, photo, verdict: { z, p, step } };
    // A playing lab repaints at every frame anyway.
    if (playing) Object.assign(focus, seen);
    else focus.set(seen);
  }

  const watch = watcher(
    () => camera.state === "on",
    judge,
    (problem) => panel.complain(problem),
  );

  ignoreRepeats(/** @type {HTMLElement} */ (button.parentElement));
  button.addEventListener("click", () => camera.toggle());
  return {
    stop: () => camera.stop(),
    isOn: () => camera.state === "on",
    gavePicture: () => filmed !== null && focus.picture === filmed,
  };
}
