import { find, isHost } from "../../lib/dom.js";
import { api } from "../../net/api.js";
import { downloadEncoder } from "../../net/encoder.js";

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
  button.onclick = async () => {
    await downloadEncoder(button);
    showWhatItSees(true);
    onArrival();
  };
}
