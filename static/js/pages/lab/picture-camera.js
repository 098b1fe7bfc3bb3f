import { bytesOf } from "../../lib/arrays.js";
import { Camera } from "../../lib/camera.js";
import { find } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { ignoreRepeats } from "../../lib/presses.js";
import { latestOnly } from "../../lib/timing.js";
import { api } from "../../net/api.js";
import { cameFromFile } from "../../net/sharp.js";
import { formOf, watcher } from "../../net/watch.js";

/** The other panels cost more to repaint than a verdict does, and the stage glides in between. */
const REPAINT_MS = 200;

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

  const tellOthers = latestOnly(() => focus.set({}), REPAINT_MS);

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
    if (!votes || run.id !== session.run?.id) return;
    return () => {
      const { z, p, step } = votes;
      filmed = bytesOf(votes.pixels);
      cameFromFile(filmed, formOf(file)); // so that the last frame keeps its verdict
      panel.draw({ picture: filmed, photo }, votes, run.classes);
      Object.assign(focus, { picture: filmed, photo, verdict: { z, p, step } });
      if (!playing) tellOthers(); // a playing lab repaints at every frame anyway
    };
  }

  const watch = watcher(
    () => camera.state === "on",
    judge,
    (problem) => panel.complain(problem),
  );

  ignoreRepeats(/** @type {HTMLElement} */ (button.parentElement));
  button.addEventListener("click", () => {
    if (camera.state !== "off") return camera.stop();
    filmed = null;
    return camera.start("environment");
  });
  // A tool has put its own picture there, which the next frame would wipe.
  focus.onChange(() => filmed && focus.picture !== filmed && camera.stop());
  return {
    stop: () => camera.stop(),
    isOn: () => camera.state === "on",
    gavePicture: () => filmed !== null && focus.picture === filmed,
  };
}
