/**
 * Make an element take dropped files. It has the class "dropping" while some hover over it.
 * @param {HTMLElement} element
 * @param {(dropped: DataTransfer) => unknown} handle
 */
export function onDrop(element, handle) {
  element.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    element.classList.add("dropping");
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", (event) => {
    element.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    handle(event.dataTransfer);
  });
}

/** @typedef {{path: string, file: File}} Found */

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Found[]>}
 */
async function walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => {
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject);
    });
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  while (true) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found.flat();
    found.push(...(await Promise.all(batch.map(walk))));
  }
}

/**
 * Every dropped file, those inside folders too, with its relative path.
 * @param {DataTransfer} dropped
 */
export async function droppedFiles(dropped) {
  const files = [...dropped.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? walk(entry) : chosenFiles(file ? [file] : []);
  });
  return (await Promise.all(files)).flat();
}

/**
 * @param {File[]} files from an input
 * @returns {Found[]}
 */
export function chosenFiles(files) {
  return files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}
