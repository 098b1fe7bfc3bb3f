import { act, find, isHost } from "../../lib/dom.js";
import { Refusal } from "../../lib/notice.js";
import { latestOnly, sleep } from "../../lib/timing.js";
import { freshVerdictOn } from "../../net/verdict.js";
import { PicturePanel } from "../../views/picture.js";
import { offerCamera } from "./picture-camera.js";
import { offerSources } from "./picture-sources.js";
import { mountTeach } from "./teach.js";
import { mountWhy } from "./why.js";

const PLAYING_REST_MS = 70;

/**
 * Keeps the server's verdict on `focus.picture` up with the run, one request at a time.
 * @type {import("./panels.js").Mount}
 */
export function mount({ session, focus }) {
  const root = find("#picture");
  const panel = new PicturePanel(root);
  const why = mountWhy(session, focus);
  const openTeach = isHost ? mountTeach(session, focus) : null;
  const playing = () => session.shown?.frame.status === "playing";
  /** @type {unknown[]} what the verdict on show is about */
  let judged = [];
  let badFile = false;

  /** @param {string} problem */
  function withdraw(problem) {
    judged = [];
    why.close();
    panel.complain(problem);
    if (focus.verdict) focus.set({ verdict: null });
  }

  const judge = latestOnly(async () => {
    const [{ shown }, { picture, photo }] = [session, focus];
    if (!shown || !picture || badFile || camera.isOn()) return;
    const { run, frame } = shown;
    if ([run.id, picture, photo, frame.step].every((part, i) => part === judged[i])) return;
    try {
      const votes = await freshVerdictOn(shown, picture);
      if (badFile || camera.isOn() || run.id !== session.run?.id) return;
      const { z, p, step } = votes;
      judged = [run.id, picture, photo, step];
      panel.draw({ picture, photo }, votes, run.classes);
      why.refresh();
      // Repainting the other panels between frames would double the cost of playing.
      if (playing()) focus.verdict = { z, p, step };
      else focus.set({ verdict: { z, p, step } });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!badFile && run.id === session.run?.id) withdraw(error.message);
    }
    if (playing()) await sleep(PLAYING_REST_MS);
  });

  /** @param {string} problem with the file or camera just chosen; empty for none */
  function report(problem) {
    badFile = Boolean(problem);
    if (badFile) withdraw(problem);
    else judge();
  }

  /** @param {string} problem */
  function leaveCamera(problem) {
    camera.stop();
    report(problem);
  }

  const camera = offerCamera(panel, session, focus, report);
  offerSources(root, session, focus, leaveCamera, camera.gavePicture);
  act(root, {
    why() {
      camera.stop(); // the reasons are about one frame
      why.open();
    },
    teach() {
      camera.stop();
      openTeach?.();
    },
    "last-picture": () => leaveCamera(""),
  });
  session.on("run", () => focus.verdict && focus.set({ verdict: null }));
  return () => {
    judge();
  };
}
