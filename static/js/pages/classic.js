import { find } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { api } from "../net/api.js";
import { awaitJob } from "../net/jobs.js";

/**
 * Show the button that downloads the real photos, for as long as they are missing.
 * @param {import("../state/types.js").Dataset[]} datasets
 * @param {() => unknown} onArrival
 */
export function offerClassic(datasets, onArrival) {
  const button = find("#get-photos", document, HTMLButtonElement);
  button.hidden = datasets.some(({ name }) => name === "classic");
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
