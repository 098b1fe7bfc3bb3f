import { base64Of, bytesOf } from "../../lib/arrays.js";
import { find } from "../../lib/dom.js";
import { onDrop } from "../../lib/drop.js";
import { recall } from "../../lib/memory.js";
import { Refusal } from "../../lib/notice.js";
import { loadPixels } from "../../lib/pixels.js";
import { onPicture, pictureForm } from "../../lib/shrink.js";
import { latestOnly } from "../../lib/timing.js";
import { api, ignoreRefusal } from "../../net/api.js";
import { verdictOn } from "../../net/verdict.js";
import { PicturePanel } from "../../views/picture.js";

/** @import {Frame, Run} from "../../state/types.js" */

/**
 * Two test pictures of each class, which the model has never trained on.
 * @param {Run} run
 */
function samplesOf(run) {
  const { pictures, labels } = run.dots;
  const first = run.m_test ? run.m_train : 0;
  return [1, 0]
    .flatMap((y) =>
      pictures.filter((picture, i) => picture >= first && labels[i] === y).slice(0, 2),
    )
    .map((picture) => `/api/runs/${run.id}/pictures/${picture}.png`);
}

/**
 * Every way of giving the lab a picture.
 * @type {import("./panels.js").Mount}
 */
export function mount({ session, focus, repaint }) {
  const root = find("#picture");
  const panel = new PicturePanel(root);

  /** @param {File} file */
  async function upload(file) {
    root.setAttribute("aria-busy", "true");
    try {
      const seen = await api("POST", `/runs/${session.run?.id}/classify`, await pictureForm(file));
      panel.complain("");
      focus.keep(bytesOf(seen.pixels));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      panel.complain(`${file.name}: ${error.message}`);
    } finally {
      root.removeAttribute("aria-busy");
    }
  }

  const take = latestOnly(upload);
  onPicture(root, take);
  onDrop(document.body, ({ files }) => take(files[0]));
  document.addEventListener("paste", ({ clipboardData }) => {
    if (clipboardData?.files.length) take(clipboardData.files[0]);
  });

  session.on("run", async () => {
    const samples = session.run ? samplesOf(session.run) : [];
    panel.offerSamples(samples, async (source) => {
      panel.complain("");
      focus.keep(await loadPixels(source));
    });
    const before = focus.picture;
    const picture = recall("picture") ? null : await loadPixels(samples[0]).catch(() => null);
    if (!picture || focus.picture !== before) return;
    // The same sample again would wipe what has been painted on it.
    if (!before || base64Of(before) !== base64Of(picture)) focus.set({ picture });
  });

  /** @type {{run: string, reached: number, pixels: Uint8Array}} */
  let traced = { run: "", reached: -1, pixels: new Uint8Array(0) };
  const fetchTrail = latestOnly(async () => {
    const { run, pixels } = traced;
    const trail = await api("POST", `/runs/${run}/trail`, { pixels: base64Of(pixels) }).catch(
      ignoreRefusal,
    );
    if (run !== traced.run || pixels !== traced.pixels) return;
    panel.trail = trail ?? null;
    repaint();
  }, 1000);

  /** @type {{run: string, pixels: Uint8Array, votes: import("../../net/verdict.js").Votes} | null} */
  let judged = null;
  /** @param {Run} run */
  const votesIn = (run) =>
    judged?.run === run.id && judged.pixels === focus.picture ? judged.votes : null;
  const fetchVotes = latestOnly(async () => {
    const [shown, pixels] = [session.shown, focus.picture];
    if (!shown || !pixels || votesIn(shown.run)?.step === shown.frame.step) return;
    const votes = await verdictOn(shown, pixels).catch(ignoreRefusal);
    if (!votes) return;
    judged = { run: shown.run.id, pixels, votes };
    // Repainting the charts between frames would double the cost of playing.
    if (session.shown?.frame.status === "playing") draw(session.shown.run, session.shown.frame);
    else repaint();
  }, 40);

  /**
   * @param {Run} run
   * @param {Frame} frame
   */
  function draw(run, frame) {
    const pixels = focus.picture;
    if (!pixels) return;
    if (run.id !== traced.run || pixels !== traced.pixels) panel.trail = null;
    if (run.id !== traced.run || pixels !== traced.pixels || frame.reached !== traced.reached) {
      traced = { run: run.id, reached: frame.reached, pixels };
      fetchTrail();
    }
    const votes = votesIn(run);
    if (votes?.step !== frame.step) fetchVotes();
    if (votes) panel.draw(run, frame, pixels, votes);
  }

  return ({ run, frame }) => draw(run, frame);
}
