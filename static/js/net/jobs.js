import { Refusal } from "../lib/notice.js";
import { sleep } from "../lib/timing.js";
import { api } from "./api.js";

/**
 * Wait for work on the server to end. Throws its error, if it fails.
 * @param {import("../state/types.js").ImportPath | "/datasets/classic/download"} path
 * @param {(done: number, total: number) => void} onProgress
 * @param {AbortSignal} [signal]
 */
export async function awaitJob(path, onProgress, signal) {
  while (true) {
    const job = await api("GET", path, undefined, signal);
    if (job.state === "failed") throw new Refusal(job.error ?? "");
    if (job.state === "done") return;
    onProgress(job.done, job.total);
    await sleep(150);
  }
}
