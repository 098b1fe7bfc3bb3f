import { api } from "./api.js";
import { askAbout } from "./sharp.js";

/** @import {Shown} from "./session.js" */
/** @typedef {Awaited<ReturnType<typeof verdictOn>>} Votes */

/**
 * What the model on show makes of a picture.
 * @param {Shown} shown
 * @param {Uint8Array} pixels
 */
export function verdictOn({ run, frame }, pixels) {
  return askAbout(run, pixels, (body) =>
    api("POST", `/runs/${run.id}/verdict?step=${frame.step}`, body),
  );
}

/**
 * The same, but a playing run answers for the step that it is at, and need not replay an older one.
 * @param {Shown} shown
 * @param {Uint8Array} pixels
 */
export function freshVerdictOn(shown, pixels) {
  if (shown.frame.status !== "playing") return verdictOn(shown, pixels);
  return askAbout(shown.run, pixels, (body) => api("POST", `/runs/${shown.run.id}/verdict`, body));
}

/**
 * A verdict with its reasons, all of one step.
 * @param {Shown} shown
 * @param {Uint8Array} pixels
 */
export async function reasonsFor(shown, pixels) {
  const { run, frame } = shown;
  const [votes, trail, influences] = await Promise.all([
    verdictOn(shown, pixels),
    askAbout(run, pixels, (body) => api("POST", `/runs/${run.id}/trail`, body)),
    askAbout(run, pixels, (body) =>
      api("POST", `/runs/${run.id}/influences?step=${frame.step}`, body),
    ).catch((error) => {
      if (error.status !== 409) throw error;
      return null; // this kind of model is no sum of pictures
    }),
  ]);
  return { votes, trail, influences };
}
