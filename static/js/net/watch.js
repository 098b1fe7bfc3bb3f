import { Refusal } from "../lib/notice.js";
import { latestOnly, sleep } from "../lib/timing.js";

/** About 16 verdicts a second, which stays under the rate that a guest is allowed. */
const GAP_MS = 60;
const RETRY_MS = 1000;

/** @param {Blob[]} files */
export function formOf(...files) {
  const form = new FormData();
  for (const file of files) form.append("file", file, "frame");
  return form;
}

/**
 * Judge frame after frame. One is filmed while another is on its way, but no more than that, so a
 * slow link skips frames and never falls behind.
 * @param {() => boolean} wanted
 * @param {() => Promise<(() => void) | undefined>} judge gives the means to show its verdict
 * @param {(problem: string) => void} complain it is tried again all the same
 * @returns starts it, unless it is going
 */
export function watcher(wanted, judge, complain) {
  let [asked, shown] = [0, 0];

  async function once() {
    const turn = ++asked;
    try {
      const show = await judge();
      if (turn < shown || !wanted()) return;
      shown = turn;
      show?.();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (wanted()) complain(error.message);
      await sleep(RETRY_MS);
    }
  }

  return latestOnly(async () => {
    let earlier = Promise.resolve();
    while (wanted()) {
      const [pause, latest] = [sleep(GAP_MS), once()];
      await Promise.all([pause, earlier]);
      earlier = latest;
    }
  });
}
