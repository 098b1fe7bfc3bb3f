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
import { cameFromFile, cameFromRun } from "../../net/sharp.js";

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
    .map((number) => {
      const src = `/api/runs/${run.id}/pictures/${number}.png`;
      async function load() {
        const pixels = await loadPixels(src).catch(() => null);
        if (pixels) cameFromRun(pixels, run, number);
        return pixels;
      }
      return { src, load };
    });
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
      const form = await pictureForm(file);
      const seen = await api("POST", `/runs/${session.run?.id}/classify`, form);
      const pixels = bytesOf(seen.pixels);
      cameFromFile(pixels, form);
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

  /** @param {ReturnType<typeof samplesOf>[number]} sample */
  async function pick({ src, load }) {
    wanted = src;
    const pixels = await load();
    if (wanted !== src) return;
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
    const buttons = samples.map((sample, i) => {
      const image = el("img", { src: sample.src, alt: t("Sample {number}", { number: i + 1 }) });
      return el("button", { type: "button", click: () => pick(sample) }, image);
    });
    find(".samples", root).replaceChildren(...buttons);
    const before = focus.picture;
    const chosen = recall("picture") || isFilmed();
    const sharp = run?.recipe.features === "pretrained";
    const loading = chosen ? (sharp ? samples : []) : samples.slice(0, 1);
    const loaded = await Promise.all(loading.map(({ load }) => load()));
    const same = loaded.find((each) => each && before && base64Of(each) === base64Of(before));
    const picture = chosen ? same : loaded[0];
    if (!picture || focus.picture !== before || session.run?.id !== run?.id) return;
    // The same sample again would wipe what has been painted on it.
    // Features need it as this run's own, which the server has at full size.
    if (!same || (sharp && !focus.photo)) focus.set({ picture });
  });
}
