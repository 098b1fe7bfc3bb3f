import { facts } from "../lib/facts.js";
import { language, t } from "../lib/i18n.js";
import { Refusal } from "../lib/notice.js";
import { api } from "./api.js";

const BATCH_FILES = 200;
const BATCH_BYTES = 16e6;

/**
 * Send files to an import in batches, so that progress shows and no request is huge.
 * @param {import("../state/types.js").ImportPath} path of the import
 * @param {import("../lib/drop.js").Found[]} files
 * @param {(done: number, total: number) => void} onProgress in bytes
 * @param {AbortSignal} signal
 */
export async function uploadFiles(path, files, onProgress, signal) {
  const total = files.reduce((sum, { file }) => sum + file.size, 0);
  const { limits } = facts;
  if (files.length > limits.files || total > limits.total_bytes) {
    throw new Refusal(
      t("This is too much: the limits are {pictures} pictures and {total} GB.", {
        pictures: limits.pictures.toLocaleString(language),
        total: (limits.total_bytes / 1e9).toLocaleString(language),
      }),
    );
  }
  let [next, sent] = [0, 0];
  while (next < files.length) {
    onProgress(sent, total);
    const form = new FormData();
    const [lastFile, lastByte] = [Math.min(files.length, next + BATCH_FILES), sent + BATCH_BYTES];
    for (; next < lastFile && sent < lastByte; next++) {
      form.append("file", files[next].file, "file");
      form.append("path", files[next].path);
      sent += files[next].file.size;
    }
    await api("POST", `${path}/files`, form, signal);
  }
}
