import { act, find, onSubmit, show } from "../../lib/dom.js";
import { datasetTitle, t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { api } from "../../net/api.js";
import { awaitJob } from "../../net/jobs.js";
import { uploadFiles } from "../../net/upload.js";
import { Preview } from "../../views/preview.js";
import { namedHeaps, withHeapNames } from "./heaps.js";

/** @import {ImportPath, NewImport} from "../../state/types.js" */

/** @param {string} name */
export function labAddress(name) {
  return `/?${new URLSearchParams({ dataset: name })}`;
}

/**
 * It works from a page that is closing too. If it fails, the server forgets the import in time.
 * @param {string} path
 */
function drop(path) {
  fetch(`/api${path}`, { method: "DELETE", keepalive: true }).catch(() => {});
}

/** One import at a time, from its upload to its preview. */
export class Importer {
  onSaved = () => {};
  #preview = new Preview(find("#preview", document, HTMLFormElement));
  #abort = new AbortController();
  /** @type {ImportPath | ""} */
  #path = "";
  #saving = false;

  constructor() {
    act(find("#working"), { cancel: () => this.#close("") });
    act(this.#preview.form, {
      cancel: () => {
        if (this.#saving) return;
        if (!this.#preview.edited || confirm(t("Discard your changes?"))) this.#close("");
      },
    });
    onSubmit(this.#preview.form, async () => {
      if (this.#saving || !this.#path) return;
      this.#saving = true;
      try {
        const { name } = await api("POST", `${this.#path}/save`, this.#preview.choices());
        this.#path = "";
        this.onSaved();
        location.assign(labAddress(name));
      } catch (error) {
        this.#saving = false;
        throw error;
      }
    });
    addEventListener("beforeunload", (event) => this.#path && event.preventDefault());
    // Back may bring this very page again, and by then its import is saved or dropped.
    addEventListener("pagehide", () => this.#close(""));
  }

  /**
   * @param {import("../../lib/drop.js").Found[]} files
   * @param {string} name to suggest
   * @param {string[]} [heaps] what the user calls the two heaps, y = 0 first
   */
  upload(files, name, heaps) {
    return this.#run({}, name, heaps, async (path, signal) => {
      await uploadFiles(path, files, this.#reporter(t("Sending the files…")), signal);
      await api("POST", `${path}/read`, undefined, signal);
    });
  }

  /** @param {import("../../state/types.js").Dataset} dataset */
  edit(dataset) {
    const copy = t("{name} (copy)", { name: datasetTitle(dataset).slice(0, 60) });
    return this.#run({ dataset: dataset.id }, copy, undefined, async () => {});
  }

  /**
   * @param {NewImport} source
   * @param {string} name
   * @param {string[] | undefined} heaps
   * @param {(path: ImportPath, signal: AbortSignal) => Promise<void>} fill
   */
  async #run(source, name, heaps, fill) {
    [this.#abort, this.#saving] = [new AbortController(), false];
    const { signal } = this.#abort;
    this.#stage("working", "");
    this.#reporter(t("Sending the files…"))(0, 0);
    try {
      const path = /** @type {const} */ (`/imports/${(await api("POST", "/imports", source)).id}`);
      if (signal.aborted) return drop(path);
      this.#path = path;
      await fill(path, signal);
      await awaitJob(path, this.#reporter(t("Reading the pictures…")), signal);
      const query = new URLSearchParams({ name });
      const found = await api("GET", `${path}/preview?${query}`, undefined, signal);
      const named = heaps ? namedHeaps(found, heaps) : found;
      this.#preview.open(named, found.name, `/api${path}/pictures`);
      this.#stage("preview", "");
      this.#preview.name.focus();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!signal.aborted) this.#close(heaps ? withHeapNames(error.message, heaps) : error.message);
    }
  }

  /**
   * @param {string} stage
   * @returns {(done: number, total: number) => void}
   */
  #reporter(stage) {
    const bar = find("progress", document, HTMLProgressElement);
    return (done, total) => {
      show(find("#working"), { stage });
      if (done) bar.value = done / total;
      else bar.removeAttribute("value");
    };
  }

  /**
   * @param {"choosing" | "working" | "preview"} stage
   * @param {string} failure
   */
  #stage(stage, failure) {
    if (find(`#${stage}`).hidden) scrollTo(0, 0);
    for (const id of ["choosing", "working", "preview"]) find(`#${id}`).hidden = id !== stage;
    Object.assign(find("#failure"), { textContent: failure, hidden: !failure });
  }

  /** @param {string} failure */
  #close(failure) {
    this.#abort.abort();
    if (this.#path) drop(this.#path);
    this.#path = "";
    this.#stage("choosing", failure);
  }
}
