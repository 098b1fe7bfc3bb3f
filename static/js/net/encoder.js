import { percent } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { Refusal } from "../lib/notice.js";
import { sleep } from "../lib/timing.js";
import { api } from "./api.js";

/**
 * Have the server download the pretrained network, with the progress on the button that asked.
 * @param {HTMLButtonElement} button
 */
export async function downloadEncoder(button) {
  const label = button.textContent;
  button.disabled = true;
  try {
    let { download } = await api("POST", "/encoder/download");
    while (download?.state === "working") {
      const share = percent(download.done / (download.total || 1));
      button.textContent = t("Downloading: {share}", { share });
      await sleep(150);
      ({ download } = await api("GET", "/encoder"));
    }
    if (download?.error) throw new Refusal(download.error);
  } finally {
    button.disabled = false;
    button.textContent = label;
  }
}
