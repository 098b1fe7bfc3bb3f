import { base64Of } from "../lib/arrays.js";
import { api } from "./api.js";

/** @typedef {Awaited<ReturnType<typeof verdictOn>>} Votes */

/**
 * What the model on show makes of a picture.
 * @param {import("./session.js").Shown} shown
 * @param {Uint8Array} pixels
 */
export function verdictOn({ run, frame }, pixels) {
  return api("POST", `/runs/${run.id}/verdict?step=${frame.step}`, { pixels: base64Of(pixels) });
}
