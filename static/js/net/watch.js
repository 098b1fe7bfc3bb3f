import { Refusal } from "../lib/notice.js";
import { latestOnly, sleep } from "../lib/timing.js";

/** At most 20 verdicts a second, which stays under the rate that a guest is allowed. */
const GAP_MS = 50;
const RETRY_MS = 1000;

/** @param {Blob[]} files */
export function formOf(...files) {
  const form = new FormData();
  for (const file of files) form.append("file", file, "frame");
  return form;
}

/**
 * Judge frame after frame, one at a time, so that a slow link skips frames and never lags.
 * @param {() => boolean} wanted
 * @param {() => Promise<unknown>} judge
 * @param {(problem: string) => void} complain it is tried again all the same
 * @returns starts it, unless it is going
 */
export function watcher(wanted, judge, complain) {
  return latestOnly(async () => {
    while (wanted()) {
      try {
        await Promise.all([sleep(GAP_MS), judge()]);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (wanted()) complain(error.message);
        await sleep(RETRY_MS);
      }
    }
  });
}
