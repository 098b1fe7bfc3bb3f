import { bytesOf } from "../../lib/arrays.js";
import { act, find, show } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { classNames, t } from "../../lib/i18n.js";
import { dismiss, notify } from "../../lib/notice.js";
import { drawPicture, tile } from "../../lib/pixels.js";
import { onPicture, pictureForm } from "../../lib/shrink.js";
import { verdictInWords } from "../../lib/wording.js";
import { api } from "../../net/api.js";

/**
 * A student's photo: the class model's verdict, and offering it to the wall.
 * @param {import("../../state/types.js").RoomPath} room its path
 */
export function mountPhoto(room) {
  const root = find("#photo");
  let hidden = false;
  const offer = find("[data-offer]", root);
  let photo = new FormData();

  /** @param {FormData} form */
  async function classify(form) {
    const seen = hidden
      ? { ...(await api("POST", "/lesson/picture", form)), classes: null }
      : await api("POST", `${room}/classify`, form);
    find("[data-result]", root).hidden = false;
    drawPicture(tile(root, "x"), bytesOf(seen.pixels));
    photo = form;
    if (!seen.classes)
      return show(root, { verdict: t("No verdict: the model is private."), numbers: "" });
    const { step, z, p, classes } = seen;
    const numbers = t("At step {step}: z = {z}, ŷ = {p}", { step, z: fixed(z, 2), p: fixed(p, 2) });
    show(root, {
      verdict: verdictInWords(p, classNames(classes)),
      numbers: numbers.replaceAll(" = ", "\u00a0=\u00a0"),
    });
  }

  onPicture(root, async (file) => {
    dismiss(); // the last photo's notice would cover this one's buttons
    const reading = find("[data-reading]", root);
    reading.hidden = false;
    try {
      await classify(await pictureForm(file, false));
    } finally {
      reading.hidden = true;
    }
    offer.hidden = false;
    offer.scrollIntoView({ block: "nearest" });
  });
  act(root, {
    again: () => classify(photo),
    async offer(button) {
      photo.set("label", button.dataset.label ?? "");
      offer.inert = true; // a second tap on slow Wi-Fi must not send it twice
      try {
        await api("POST", `${room}/offers`, photo);
      } finally {
        offer.inert = false;
      }
      offer.hidden = true;
      notify(t("Sent. It appears on the wall once the teacher approves it."));
    },
  });
  /** @type {(news: {private: boolean}, own: string | null) => void} */
  return (news) => {
    hidden = news.private;
  };
}
