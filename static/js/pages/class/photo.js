import { bytesOf } from "../../lib/arrays.js";
import { act, find, show } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { classNames, t } from "../../lib/i18n.js";
import { dismiss, notify } from "../../lib/notice.js";
import { decodeImage, squareOf } from "../../lib/photo.js";
import { drawPicture, tile } from "../../lib/pixels.js";
import { ignoreRepeats } from "../../lib/presses.js";
import { onPicture, pictureForm } from "../../lib/shrink.js";
import { verdictInWords } from "../../lib/wording.js";
import { api } from "../../net/api.js";
import { WhyView } from "../../views/why.js";
import { mountSending } from "./sending.js";

/** @import {Explanation, RoomNews, Verdict} from "../../state/types.js" */

const SHARP_SIDE = 224;

/**
 * A student's photos: the verdict of the model on their screen, why, and sending them to the class.
 * @param {import("../../state/types.js").RoomPath} room its path
 * @returns {(news: RoomNews, own: string | null) => void} to be told of the class and the own run
 */
export function mountPhoto(room) {
  const root = find("#photo");
  const sending = mountSending(find("#sending"), room);
  const [offer, reasons] = [find("[data-offer]", root), find("#reasons")];
  const why = new WhyView(find(".why", reasons));
  /** @type {FormData | null} */
  let photo = null;
  /** @type {{own: string | null, hidden: boolean, classes: string[]}} */
  let now = { own: null, hidden: false, classes: [] };
  let asked = 0;

  /** @param {Verdict} verdict */
  function showVerdict({ step, z, p, classes }) {
    const numbers = t("At step {step}: z = {z}, ŷ = {p}", { step, z: fixed(z, 2), p: fixed(p, 2) });
    show(root, {
      judge: now.own ? t("Your own model") : t("The teacher’s model"),
      verdict: verdictInWords(p, classNames(classes)),
      numbers: numbers.replaceAll(" = ", "\u00a0=\u00a0"),
    });
  }

  /**
   * @param {Explanation} explanation
   * @param {HTMLImageElement | null} image
   */
  function showReasons(explanation, image) {
    const { verdict, labels, thumbnails } = explanation;
    const onFeatures = explanation.features === "pretrained";
    const sharp = image && squareOf(image, [image.naturalWidth, image.naturalHeight], SHARP_SIDE);
    reasons.hidden = false;
    why.draw({ picture: bytesOf(verdict.pixels), photo: sharp }, explanation, {
      classes: verdict.classes,
      labels,
      thumbnail: (number) => `data:image/png;base64,${thumbnails[number]}`,
      onFeatures,
      caution: onFeatures
        ? t("It knows only its two classes, and gives one of them to anything.")
        : t("It sees colour and position, not shape."),
    });
  }

  /**
   * Only the latest asking is shown, whichever answer comes last.
   * @param {FormData | null} form
   * @param {boolean} explained
   */
  async function ask(form, explained) {
    if (!form) return;
    const [turn, reading] = [++asked, find("[data-reading]", root)];
    const query = now.own ? `own=${now.own}` : "";
    reading.hidden = false;
    try {
      const explanation =
        explained && !now.hidden ? await api("POST", `${room}/why?${query}`, form) : null;
      const image = explanation && (await decodeImage(fileOf(form)));
      const verdict = now.hidden
        ? null
        : (explanation?.verdict ?? (await api("POST", `${room}/classify?${query}`, form)));
      const { pixels } = verdict ?? (await api("POST", "/lesson/picture", form));
      if (turn !== asked) return;
      if (form !== photo) offer.hidden = false;
      photo = form;
      find("[data-result]", root).hidden = false;
      drawPicture(tile(root, "x"), bytesOf(pixels));
      if (verdict) showVerdict(verdict);
      else forget();
      if (explanation) showReasons(explanation, image);
      else reasons.hidden = true;
    } finally {
      if (turn === asked) reading.hidden = true;
    }
  }

  function forget() {
    reasons.hidden = true;
    const verdict = now.hidden ? t("No verdict: the model is private.") : "";
    show(root, { judge: "", verdict, numbers: "" });
  }

  ignoreRepeats(root);
  onPicture(root, async (file) => {
    dismiss(); // the last photo's notice would cover this one's buttons
    await ask(await pictureForm(file, false), false);
    offer.scrollIntoView({ block: "nearest" });
  });
  act(root, {
    again: () => ask(photo, !reasons.hidden),
    async why() {
      await ask(photo, true);
      reasons.scrollIntoView();
    },
    async offer({ dataset }) {
      const offered = photo;
      if (!offered) return;
      offer.inert = true; // on slow Wi-Fi, a second tap would change the label
      try {
        const label = Number(dataset.label);
        await sending.send({ file: fileOf(offered), label, classes: now.classes });
      } finally {
        offer.inert = false;
      }
      offer.hidden = offered === photo;
      notify(t("Sent. It appears on the wall once the teacher approves it."));
    },
  });

  return (news, own) => {
    const before = now;
    now = { own, hidden: news.private && !own, classes: news.photos.classes };
    const [name0, name1] = classNames(now.classes);
    for (const card of [root, find("#sending")]) show(card, { name0, name1 });
    sending.show(news.photos);
    find("[data-do=why]", root).hidden = now.hidden;
    if (now.own === before.own && now.hidden === before.hidden) return;
    asked++; // the verdict on show, or on its way, is another model's
    find("[data-reading]", root).hidden = true;
    forget();
  };
}

/** @param {FormData} form */
function fileOf(form) {
  return /** @type {Blob} */ (form.get("file"));
}
