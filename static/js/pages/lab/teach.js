import { bytesOf } from "../../lib/arrays.js";
import { act, find, onFiles, show } from "../../lib/dom.js";
import { onDrop } from "../../lib/drop.js";
import { datasetTitle, t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { sharpPhoto } from "../../lib/photo.js";
import { pictureForm } from "../../lib/shrink.js";
import { latestOnly } from "../../lib/timing.js";
import { api } from "../../net/api.js";
import { askAbout, askAboutSharp, cameFromFile } from "../../net/sharp.js";
import { TeachView } from "../../views/teach.js";

/** @import {Face, Taught} from "../../views/teach.js" */

const AT_ONCE = 50;
const PLAYING_REST_MS = 500;

/**
 * "Teach it": the right answer for the picture on show, or for several. Returns what opens it.
 * @param {import("../../net/session.js").Session} session
 * @param {import("../../state/focus.js").Focus} focus
 */
export function mountTeach(session, focus) {
  const dialog = find("#teach", document, HTMLDialogElement);
  const [view, input] = [new TeachView(dialog), find("input", dialog, HTMLInputElement)];
  /** @type {Face[]} */
  let offers = [];
  /** @type {{before: Taught, label: number} | null} the answer whose result is on show */
  let given = null;

  /** @param {() => Promise<unknown>} work one at a time, so that a double click counts once */
  async function alone(work) {
    if (dialog.ariaBusy) return;
    dialog.ariaBusy = "true";
    show(dialog, { problem: "" });
    try {
      await work();
      const { run } = session;
      if (run) view.drawSeen(run, await api("GET", `/runs/${run.id}/teaching`));
    } catch (error) {
      if (!(error instanceof Refusal) || !dialog.open) throw error;
      view.say();
      show(dialog, { problem: error.message });
    } finally {
      dialog.ariaBusy = null;
    }
  }

  /** @param {Face[]} chosen */
  function offer(chosen) {
    [offers, given] = [chosen, null];
    if (session.run) view.drawPictures(offers, session.run);
  }

  const drawResult = latestOnly(async () => {
    const [{ shown }, answer, asked] = [session, given, offers];
    if (!dialog.open || !answer || shown?.run.id !== answer.before.run.id) return;
    const { step, test } = shown.frame;
    const path = /** @type {const} */ (`/runs/${shown.run.id}/verdict?step=${step}`);
    const votes = await Promise.all(
      asked.map(({ pixels }) => askAbout(shown.run, pixels, (body) => api("POST", path, body))),
    );
    const after = votes.map(({ p }) => p);
    if (given === answer) view.drawPictures(asked, shown.run, { ...answer, after, step, test });
  }, PLAYING_REST_MS);

  /** @param {0 | 1} label */
  async function teach(label) {
    if (!session.run || !offers.length) return;
    const title = [...datasetTitle(session.run.dataset)].slice(0, 50).join("");
    const name = t("{name} + my pictures", { name: title });
    offer(offers);
    view.say(t("Training…"));
    await session.open(async () => {
      const run = /** @type {import("../../state/types.js").Run} */ (session.run);
      const before = await askAboutSharp(
        run,
        offers.map(({ pixels }) => pixels),
        (pictures) => api("POST", `/runs/${run.id}/teaching`, { pictures, label, name }),
      );
      given = { before, label };
      return before.run;
    });
    drawResult();
  }

  async function undo() {
    offer(offers);
    view.say(t("Training…"));
    await session.open(() => api("POST", `/runs/${session.run?.id}/teaching/undo`));
    view.say(t("Undone. The model has trained again, without that answer."));
  }

  /** @param {File[]} files a bad one is named, and the others go on */
  async function take(files) {
    if (files.length > AT_ONCE) {
      throw new Refusal(t("Teach up to {most} pictures at once.", { most: AT_ONCE }));
    }
    const [chosen, problems] = [/** @type {Face[]} */ ([]), /** @type {string[]} */ ([])];
    for (const file of files) {
      try {
        const form = await pictureForm(file);
        const seen = await api("POST", "/pictures", form);
        const pixels = bytesOf(seen.pixels);
        cameFromFile(pixels, form, seen.id);
        chosen.push({ pixels, photo: await sharpPhoto(file, pixels) });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        problems.push(`${file.name}: ${error.message}`);
      }
    }
    if (chosen.length) offer(chosen);
    show(dialog, { problem: problems.join(" ") });
  }

  async function takeFocus() {
    const { picture, photo } = focus;
    offer(picture ? [{ pixels: picture, photo }] : []);
  }

  act(dialog, {
    close: () => dialog.close(),
    pick: () => input.click(),
    answer: (button) => alone(() => teach(button.getAttribute("value") === "1" ? 1 : 0)),
    undo: () => alone(undo),
  });
  // The second half of a double click would take back an earlier answer too.
  dialog.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  onFiles(input, (files) => alone(() => take(files)));
  onDrop(dialog, ({ files }) => alone(() => take([...files])));
  for (const name of ["dragover", "drop"]) {
    dialog.addEventListener(name, (event) => event.stopPropagation());
  }
  session.on("frame", () => given && drawResult());

  return () => {
    dialog.showModal();
    alone(takeFocus);
  };
}
