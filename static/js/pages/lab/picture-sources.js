import { base64Of, bytesOf } from "../../lib/arrays.js";
import { el, find } from "../../lib/dom.js";
import { onDrop } from "../../lib/drop.js";
import { t } from "../../lib/i18n.js";
import { recall } from "../../lib/memory.js";
import { Refusal } from "../../lib/notice.js";
import { sharpPhoto } from "../../lib/photo.js";
import { loadPixels } from "../../lib/pixels.js";
import { onPicture, pictureForm } from "../../lib/shrink.js";
import { latestOnly } from "../../lib/timing.js";
import { api } from "../../net/api.js";

/**
 * Two test pictures of each class, which the model has never trained on.
 * @param {import("../../state/types.js").Run} run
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
 * Every way of giving the lab a picture: a file, a drop, a paste, a sample. Each ends in `focus`.
 * @param {HTMLElement} root
 * @param {import("../../net/session.js").Session} session
 * @param {import("../../state/focus.js").Focus} focus
 * @param {(problem: string) => void} report how a choice ended; empty if well
 * @param {() => boolean} isFilmed whether the picture on show came from the camera
 */
export function offerSources(root, session, focus, report, isFilmed) {
  /** @type {File | string} the last choice, which a slower, earlier one must not replace */
  let wanted = "";

  const upload = latestOnly(async (/** @type {File} */ file) => {
    root.setAttribute("aria-busy", "true");
    try {
      const seen = await api("POST", `/runs/${session.run?.id}/classify`, await pictureForm(file));
      const pixels = bytesOf(seen.pixels);
      const photo = await sharpPhoto(file, pixels);
      if (wanted !== file) return;
      focus.keep(pixels, photo);
      report("");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (wanted === file) report(`${file.name}: ${error.message}`);
    } finally {
      root.removeAttribute("aria-busy");
    }
  });

  /** @param {File} file */
  function take(file) {
    wanted = file;
    upload(file);
  }

  /** @param {string} sample */
  async function pick(sample) {
    wanted = sample;
    const pixels = await loadPixels(sample).catch(() => null);
    if (wanted !== sample) return;
    if (pixels) focus.keep(pixels);
    report(pixels ? "" : t("The sample did not load. Check the connection."));
  }

  onPicture(root, take);
  onDrop(document.body, ({ files }) => take(files[0]));
  document.addEventListener("paste", ({ clipboardData }) => {
    if (clipboardData?.files.length) take(clipboardData.files[0]);
  });

  session.on("run", async () => {
    const { run } = session;
    const samples = run ? samplesOf(run) : [];
    const buttons = samples.map((src, i) => {
      const image = el("img", { src, alt: t("Sample {number}", { number: i + 1 }) });
      return el("button", { type: "button", click: () => pick(src) }, image);
    });
    find(".samples", root).replaceChildren(...buttons);
    const before = focus.picture;
    const chosen = recall("picture") || isFilmed();
    const picture = chosen ? null : await loadPixels(samples[0]).catch(() => null);
    if (!picture || focus.picture !== before || session.run?.id !== run?.id) return;
    // The same sample again would wipe what has been painted on it.
    if (!before || base64Of(before) !== base64Of(picture)) focus.set({ picture });
  });
}
