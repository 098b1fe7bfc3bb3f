import { act, find, isHost, onFiles } from "./dom.js";
import { facts } from "./facts.js";
import { t } from "./i18n.js";
import { Refusal } from "./notice.js";
import { decodeImage, squareOf } from "./photo.js";

/** Twice the 224 that the server needs, so that its resampling decides and not the browser's. */
const SENT_SIDE = 448;
const LIGHT_BYTES = 60_000;

/**
 * The centred square, upright and on white, at 448 pixels or fewer: about 40 kB in place of 3 MB.
 * @param {Blob} file
 * @returns {Promise<Blob>}
 */
async function shrink(file) {
  const image = await decodeImage(file);
  if (!image) return file; // the server reads more formats than browsers do, and explains bad files
  const size = [image.naturalWidth, image.naturalHeight];
  if (Math.min(...size) <= SENT_SIDE && file.size <= LIGHT_BYTES) return file;
  const canvas = squareOf(image, size, Math.min(SENT_SIDE, ...size));
  // A smaller square is hardly shrunk again, so the faults of JPEG would show in it.
  const quality = canvas.width < SENT_SIDE ? 0.92 : 0.8;
  return new Promise((resolve) =>
    canvas.toBlob((blob) => resolve(blob ?? file), "image/jpeg", quality),
  );
}

/**
 * A picture as the form to upload. The host's goes whole; a guest's is shrunk first.
 * @param {Blob} file
 */
export async function pictureForm(file, whole = isHost) {
  const sent = whole ? file : await shrink(file);
  const limit = isHost ? facts.limits.photo_bytes : facts.limits.guest_photo_bytes;
  if (sent.size > limit) {
    throw new Refusal(t("The file is larger than {limit} MB.", { limit: limit / 1e6 }), 413);
  }
  const form = new FormData();
  form.append("file", sent, "picture");
  return form;
}

/**
 * Wire up the buttons in `root` that choose a picture or open the camera.
 * @param {HTMLElement} root
 * @param {(file: File) => unknown} handle
 */
export function onPicture(root, handle) {
  for (const [action, name] of Object.entries({ choose: "picture", camera: "camera" })) {
    const input = find(`[name=${name}]`, root, HTMLInputElement);
    act(root, { [action]: () => input.click() });
    onFiles(input, ([file]) => handle(file));
  }
}
