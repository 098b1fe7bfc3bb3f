import { base64Of, bytesOf } from "../../lib/arrays.js";
import { act, find, onFiles, show } from "../../lib/dom.js";
import { onDrop } from "../../lib/drop.js";
import { datasetTitle, t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { sharpPhoto } from "../../lib/photo.js";
import { pictureForm } from "../../lib/shrink.js";
import { latestOnly } from "../../lib/timing.js";
import { api } from "../../net/api.js";
import { TeachView } from "../../views/teach.js";

/** @import {Face, Taught} from "../../views/teach.js" */
/** @typedef {Face & {file?: Blob | null, held?: string}} Offer */

const AT_ONCE = 50;
const PLAYING_REST_MS = 500;

/** @param {Blob} file */
async function hold(file) {
  return api("POST", "/pictures", await pictureForm(file));
}

/**
 * A request about a picture. One that the server has let go is sent again.
 * @template T
 * @param {Offer[]} offers
 * @param {(pictures: {held?: string, pixels?: string}[]) => Promise<T>} ask
 */
async function about(offers, ask) {
  async function attempt() {
    for (const offer of offers) if (offer.file) offer.held ??= (await hold(offer.file)).id;
    return ask(offers.map(({ held, pixels }) => (held ? { held } : { pixels: base64Of(pixels) })));
  }
  return attempt().catch((error) => {
    if (error.status !== 410) throw error;
    for (const offer of offers) offer.held = undefined;
    return attempt();
  });
}

/**
 * "Teach it": the right answer for the picture on show, or for several. Returns what opens it.
 * @param {import("../../net/session.js").Session} session
 * @param {import("../../state/focus.js").Focus} focus
 */
export function mountTeach(session, focus) {
  const dialog = find("#teach", document, HTMLDialogElement);
  const [view, input] = [new TeachView(dialog), find("input", dialog, HTMLInputElement)];
  /** @type {Offer[]} */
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

  /** @param {Offer[]} chosen */
  function offer(chosen) {
    [offers, given] = [chosen, null];
    if (session.run) view.drawPictures(offers, session.run);
  }

  const drawResult = latestOnly(async () => {
    const [{ shown }, answer, asked] = [session, given, offers];
    if (!dialog.open || !answer || shown?.run.id !== answer.before.run.id) return;
    const { step, test } = shown.frame;
    const path = /** @type {const} */ (`/runs/${shown.run.id}/verdict?step=${step}`);
    const votes = await about(asked, (all) =>
      Promise.all(all.map((one) => api("POST", path, one))),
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
      const path = /** @type {const} */ (`/runs/${session.run?.id}/teaching`);
      const before = await about(offers, (pictures) =>
        api("POST", path, { pictures, label, name }),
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
    const [chosen, problems] = [/** @type {Offer[]} */ ([]), /** @type {string[]} */ ([])];
    for (const file of files) {
      try {
        const seen = await hold(file);
        const pixels = bytesOf(seen.pixels);
        chosen.push({ file, pixels, held: seen.id, photo: await sharpPhoto(file, pixels) });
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
    /** @type {Blob | null} */
    const file = photo && (await new Promise((resolve) => photo.toBlob(resolve)));
    offer(picture ? [{ pixels: picture, photo, file }] : []);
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
