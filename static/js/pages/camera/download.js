import { find, isHost } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { sleep } from "../../lib/timing.js";
import { api } from "../../net/api.js";

/** @param {boolean} pretrained */
export function showWhatItSees(pretrained) {
  find("#sees-features").hidden = !pretrained;
  find("#sees-pixels").hidden = pretrained;
}

/** @param {() => unknown} onArrival of the pretrained network */
export async function offerEncoder(onArrival) {
  showWhatItSees((await api("GET", "/encoder")).present);
  if (!isHost) return;
  const button = find("#get-encoder", document, HTMLButtonElement);
  const label = button.textContent;
  button.onclick = async () => {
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
      showWhatItSees(true);
      onArrival();
    } finally {
      button.disabled = false;
      button.textContent = label;
    }
  };
}
