import { findAll } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { api } from "../net/api.js";
import { awaitJob } from "../net/jobs.js";

/**
 * Show the buttons that download the real photos, for as long as they are missing.
 * @param {import("../state/types.js").Dataset[]} datasets
 * @param {() => unknown} onArrival
 */
export function offerClassic(datasets, onArrival) {
  const present = datasets.some(({ name }) => name === "classic");
  for (const part of findAll("#get-photos, [data-needs-photos]")) part.hidden = present;
  for (const button of findAll("#get-photos, [data-get-photos]")) {
    downloadOnPress(/** @type {HTMLButtonElement} */ (button), onArrival);
  }
}

/**
 * @param {HTMLButtonElement} button
 * @param {() => unknown} onArrival
 */
function downloadOnPress(button, onArrival) {
  button.title = t("Downloads 259 photos (3 MB) from GitHub");
  button.onclick = async () => {
    button.disabled = true;
    try {
      await api("POST", "/datasets/classic/download");
      await awaitJob("/datasets/classic/download", (done, total) => {
        button.textContent = t("Downloading: {share}", { share: percent(done / (total || 1)) });
      });
      await onArrival();
    } finally {
      button.disabled = false;
      button.textContent = t("Get real photos");
    }
  };
}
