import { act, find, onFiles, onSubmit, show } from "../../lib/dom.js";
import { chosenFiles, droppedFiles, onDrop } from "../../lib/drop.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { heapFiles } from "./heaps.js";

/** @import {Found} from "../../lib/drop.js" */

/**
 * The one folder or archive that the files came in, if there is one.
 * @param {Found[]} files
 */
function nameOf(files) {
  const tops = new Set(files.map(({ path }) => path.split("/")[0]));
  return tops.size === 1 ? [...tops][0].replace(/\.(zip|tm)$/i, "") : t("My pictures");
}

/** @param {import("./importer.js").Importer} importer */
function mountWhole(importer) {
  const box = find("#whole");
  /** @param {Found[]} files */
  const take = (files) => importer.upload(files, nameOf(files));
  onDrop(box, async (dropped) => take(await droppedFiles(dropped)));
  for (const name of ["folder", "files"]) {
    const input = find(`[name=${name}]`, box, HTMLInputElement);
    act(box, { [name]: () => input.click() });
    onFiles(input, (files) => take(chosenFiles(files)));
  }
}

/** @param {import("./importer.js").Importer} importer */
function mountHeaps(importer) {
  const form = find("#heaps", document, HTMLFormElement);
  const boxes = [0, 1].map((y) => find(`[data-heap="${y}"]`, form));
  /** @type {Found[][]} */
  const heaps = [[], []];
  /** @type {(y: number, files: Found[]) => void} */
  const fill = (y, files) => {
    heaps[y] = files;
    show(boxes[y], { count: t("Files: {count}", { count: files.length }) });
  };
  for (const [y, box] of boxes.entries()) {
    const input = find("[type=file]", box, HTMLInputElement);
    act(box, { add: () => input.click() });
    onFiles(input, (files) => fill(y, heaps[y].concat(chosenFiles(files))));
    onDrop(box, async (dropped) => fill(y, heaps[y].concat(await droppedFiles(dropped))));
    form.addEventListener("reset", () => fill(y, []));
    fill(y, []);
  }
  importer.onSaved = () => form.reset();
  onSubmit(form, async (fields) => {
    if (heaps.some((heap) => !heap.length)) throw new Refusal(t("Put pictures in both boxes."));
    const names = [0, 1].map((y) => String(fields.get(`class${y}`)).trim());
    const files = heapFiles(heaps);
    await importer.upload(files, `${names[1]} — ${names[0]}`, names);
  });
}

/**
 * The boxes that take a folder, a zip, or two heaps of pictures.
 * @param {import("./importer.js").Importer} importer
 */
export function mountChoosing(importer) {
  mountWhole(importer);
  mountHeaps(importer);
  // A drop that misses a box must not make the browser leave the page for that file.
  for (const name of ["dragover", "drop"])
    addEventListener(name, (event) => event.preventDefault());
}
