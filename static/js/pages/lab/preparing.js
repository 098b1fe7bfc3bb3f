// What stands between asking for pretrained features and their run: a download, then some work.

import { act, find, isHost, show } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { sleep } from "../../lib/timing.js";
import { api, ignoreRefusal } from "../../net/api.js";

/** @import {Settings} from "../../state/settings.js" */

const POLL_MS = isHost ? 250 : 1000;
const NOT_PASSING = 409; // so that nobody tries again unasked

const dialog = find("#preparing", document, HTMLDialogElement);
const bar = find("progress", dialog, HTMLProgressElement);
let leaving = new AbortController();
let opened = false;
let tried = false; // a failure from before this asking is no news

/**
 * @param {"offer" | "download" | "failed" | "features"} stage
 * @param {string} [status]
 * @param {number} [share] done so far
 */
function showStage(stage, status = "", share = 0) {
  if (opened && !dialog.open) leave();
  if (leaving.signal.aborted) return;
  const changed = dialog.dataset.stage !== stage || !dialog.open;
  dialog.dataset.stage = stage;
  bar.value = share;
  show(dialog, { status, download: stage === "failed" ? t("Try again") : t("Download 10 MB") });
  if (!dialog.open) dialog.showModal();
  opened = true;
  const action = stage === "offer" || stage === "failed" ? "download" : "leave";
  // Progress takes the focus itself, or a second Enter would cancel what the first began.
  if (changed) find(action === "leave" ? "h2" : "[data-do=download]", dialog).focus();
}

/** The report is asked for even before consent: another tab or the terminal may bring the file. */
async function awaitEncoder() {
  while (!leaving.signal.aborted) {
    const { present, download } = await api("GET", "/encoder");
    if (present) return;
    if (!isHost) {
      throw new Refusal(
        t("The pretrained network is not on this server yet. Only the host can download it."),
        NOT_PASSING,
      );
    }
    if (download?.state === "working") {
      const share = download.done / (download.total || 1);
      showStage("download", t("Downloading: {share}", { share: percent(share) }), share);
    } else if (download?.state === "failed" && dialog.open && tried) {
      const error = download.error ?? "";
      find("[data-offline]", dialog).hidden = error.includes("--from"); // said once is enough
      showStage("failed", error);
    } else showStage("offer");
    await sleep(POLL_MS);
  }
}

/**
 * Show the work on a dataset's features until `ended`, and stop that work if the user leaves.
 * @param {Settings} settings
 * @param {() => boolean} ended
 */
async function watchFeatures({ dataset }, ended) {
  const { signal } = leaving;
  await sleep(POLL_MS); // kept features need no dialog
  if (ended()) return;
  const datasets = await api("GET", "/datasets");
  const likely = datasets.filter(({ name, built_in }) => (dataset ? name === dataset : built_in));
  while (!ended()) {
    for (const { id } of likely) {
      const path = /** @type {const} */ (`/datasets/${id}/features`);
      const { job } = await api("GET", path);
      if (job?.state !== "working" || ended()) continue;
      if (isHost) signal.onabort = () => api("DELETE", path).catch(ignoreRefusal);
      const { done, total } = job;
      const status = total ? t("Pictures done: {done} of {total}", { done, total }) : "";
      showStage("features", status, done / (total || 1));
    }
    await sleep(POLL_MS);
  }
}

act(dialog, {
  async download() {
    await api("POST", "/encoder/download");
    tried = true;
  },
  leave: () => leave(),
});
function leave() {
  leaving.abort();
  dialog.close();
}
// Not "cancel", which a browser may skip, as when a link opened the dialog.
dialog.addEventListener("close", () => opened && !dialog.open && leave());
// The lab's keys would act behind it, and take Esc, once a click outside has moved the focus.
addEventListener("keydown", (event) => dialog.open && event.stopPropagation(), true);
addEventListener("popstate", () => dialog.open && leave());

/**
 * Start a run, first seeing to what pretrained features need. Leaving is a refusal.
 * @param {Settings} settings
 */
export async function startPrepared(settings) {
  if (settings.features !== "pretrained" || settings.experiment) {
    return api("POST", "/runs", settings);
  }
  [leaving, tried] = [new AbortController(), false];
  const { signal } = leaving;
  let ended = false;
  try {
    await awaitEncoder();
    if (dialog.open) showStage("features");
    watchFeatures(settings, () => ended).catch(ignoreRefusal);
    return await api("POST", "/runs", settings, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new Refusal(t("Cancelled: no run on pretrained features was started."), NOT_PASSING);
  } finally {
    [ended, opened] = [true, false];
    dialog.close();
  }
}
