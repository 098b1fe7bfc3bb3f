// The page knows a picture by its 64×64 bytes. Pretrained features need it at 224×224.

import { base64Of } from "../lib/arrays.js";
import { Refusal } from "../lib/notice.js";
import { api } from "./api.js";

/** @import {PictureBody, Run} from "../state/types.js" */

const LAPSED = 410;

/** @type {WeakMap<Uint8Array, {form: () => Promise<FormData>, held?: Promise<string>}>} */
const files = new WeakMap();
/** @type {WeakMap<Uint8Array, {among: string, number: number}>} */
const examples = new WeakMap();

/** Runs that agree in this number their pictures alike. @param {Run} run */
function numbering({ dataset, m_train, recipe }) {
  return [dataset.id, m_train, recipe.pictures && recipe.seed].join();
}

/**
 * @param {Uint8Array} pixels
 * @param {FormData} form with the file that they were made from
 * @param {string} [held] its id, if the server holds it already
 */
export function cameFromFile(pixels, form, held) {
  files.set(pixels, { form: async () => form, held: held ? Promise.resolve(held) : undefined });
}

/**
 * A photo stands in where there is no file: after a reload, or from the camera.
 * @param {Uint8Array} pixels
 * @param {HTMLCanvasElement} photo
 */
export function cameFromPhoto(pixels, photo) {
  if (files.has(pixels)) return;
  files.set(pixels, {
    async form() {
      const form = new FormData();
      /** @type {Blob | null} */
      const file = await new Promise((done) => photo.toBlob(done, "image/jpeg", 0.95));
      form.set("file", file ?? "");
      return form;
    },
  });
}

/**
 * @param {Uint8Array} pixels
 * @param {Run} run
 * @param {number} number of the run's picture that they are
 */
export function cameFromRun(pixels, run, number) {
  examples.set(pixels, { among: numbering(run), number });
}

/**
 * Ask the server about a picture, in the best form that the run's model can use.
 * @template T
 * @param {Run} run
 * @param {Uint8Array} pixels
 * @param {(body: PictureBody) => Promise<T>} ask
 * @returns {Promise<T>}
 */
export function askAbout(run, pixels, ask) {
  const sharp = run.recipe.features === "pretrained";
  if (!sharp) return ask({ pixels: base64Of(pixels) });
  return askAboutSharp(run, [pixels], ([body]) => ask(body));
}

/**
 * The same for several pictures, each at its sharpest whatever the model.
 * @template T
 * @param {Run} run
 * @param {Uint8Array[]} pictures
 * @param {(bodies: PictureBody[]) => Promise<T>} ask
 * @returns {Promise<T>}
 */
export async function askAboutSharp(run, pictures, ask, retry = true) {
  const sent = pictures.map((pixels) => {
    const [file, example] = [files.get(pixels), examples.get(pixels)];
    if (example?.among === numbering(run)) return { body: { number: example.number } };
    if (!file) return { body: { pixels: base64Of(pixels) } };
    file.held ??= file.form().then(async (form) => (await api("POST", "/pictures", form)).id);
    return { file, held: file.held, body: file.held.then((held) => ({ held })) };
  });
  /** @type {PictureBody[] | null} */
  let bodies = null;
  try {
    bodies = await Promise.all(sent.map(({ body }) => body));
    return await ask(bodies);
  } catch (error) {
    const lapsed = error instanceof Refusal && error.status === LAPSED;
    for (const { file, held } of sent) {
      if (file && (lapsed || !bodies) && file.held === held) file.held = undefined;
    }
    if (lapsed && retry) return askAboutSharp(run, pictures, ask, false);
    throw error;
  }
}
