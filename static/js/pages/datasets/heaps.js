// The two boxes say what is what, so nothing in them may be read as a layout: not their folders,
// not a table of labels, not the typed names. Each heap goes up as one flat folder under a
// stand-in name, and the typed name takes its place in all that the server answers.

const FOLDERS = ["heap0x7c1e", "heap1x7c1e"];
const TABLE = /\.(csv|tsv|txt)$/i;

/** @param {import("../../lib/drop.js").Found[][]} heaps y = 0 first */
export function heapFiles(heaps) {
  return heaps.flatMap((heap, y) =>
    heap
      .filter(({ path }) => !TABLE.test(path))
      .map(({ path, file }) => ({ path: `${FOLDERS[y]}/${path.split("/").at(-1)}`, file })),
  );
}

/**
 * @param {string} text from the server
 * @param {string[]} names of the heaps
 */
export function withHeapNames(text, names) {
  return text.replace(new RegExp(FOLDERS.join("|"), "g"), (found) => names[FOLDERS.indexOf(found)]);
}

/**
 * @param {import("../../state/types.js").Preview} found
 * @param {string[]} names of the heaps
 * @returns {import("../../state/types.js").Preview}
 */
export function namedHeaps(found, names) {
  /** @param {string} text */
  const named = (text) => withHeapNames(text, names);
  return {
    ...found,
    positive: FOLDERS[1],
    class_names: found.class_names.map(([zero, one]) => [named(zero), named(one)]),
    files: found.files.map(named),
    skipped: found.skipped.map(({ file, reason }) => ({
      file: named(file),
      reason: named(reason),
    })),
  };
}
