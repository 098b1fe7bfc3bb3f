import { act, find, onSubmit, show } from "../../lib/dom.js";
import { datasetTitle, t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { api, ignoreRefusal } from "../../net/api.js";
import { awaitJob } from "../../net/jobs.js";
import { uploadFiles } from "../../net/upload.js";
import { Preview } from "../../views/preview.js";

/** @param {string} name */
export function labAddress(name) {
  return `/?${new URLSearchParams({ dataset: name })}`;
}

/** One import at a time, from its upload to its preview. */
export class Importer {
  /** @type {Set<string>} names that a new dataset cannot have */
  taken = new Set();
  #preview = new Preview(find("#preview", document, HTMLFormElement));
  #abort = new AbortController();
  #path = "";
  #saving = false;

  constructor() {
    act(find("main"), { cancel: () => this.#cancel("") });
    onSubmit(this.#preview.form, async () => {
      if (this.#saving) return;
      this.#saving = true;
      try {
        const { name } = await api("POST", `${this.#path}/save`, this.#preview.choices());
        this.#path = "";
        location.assign(labAddress(name));
      } catch (error) {
        this.#saving = false;
        throw error;
      }
    });
    addEventListener("beforeunload", (event) => this.#path && event.preventDefault());
    addEventListener("pagehide", () => {
      if (this.#path) fetch(`/api${this.#path}`, { method: "DELETE", keepalive: true });
    });
  }

  /**
   * @param {import("../../lib/drop.js").Found[]} files
   * @param {string} name to suggest
   * @param {string[]} [heaps] what the user calls the two heaps, y = 0 first
   */
  upload(files, name, heaps) {
    return this.#run({}, name, heaps, async (signal) => {
      await uploadFiles(this.#path, files, this.#reporter(t("Sending the files…")), signal);
      await api("POST", `${this.#path}/read`, undefined, signal);
    });
  }

  /** @param {import("../../state/types.js").Dataset} dataset */
  edit({ id, name }) {
    return this.#run({ dataset: id }, datasetTitle(name), undefined, async () => {});
  }

  /**
   * @param {object} source
   * @param {string} name
   * @param {string[] | undefined} heaps
   * @param {(signal: AbortSignal) => Promise<void>} fill
   */
  async #run(source, name, heaps, fill) {
    [this.#abort, this.#saving] = [new AbortController(), false];
    const { signal } = this.#abort;
    this.#stage("working", "");
    this.#reporter(t("Sending the files…"))(0, 0);
    try {
      this.#path = `/imports/${(await api("POST", "/imports", source, signal)).id}`;
      await fill(signal);
      await awaitJob(this.#path, this.#reporter(t("Reading the pictures…")), signal);
      const found = await api("GET", `${this.#path}/preview`, undefined, signal);
      if (heaps) {
        Object.assign(found, { positive: "heap1", class_names: [[heaps[1], heaps[0]], heaps] });
      }
      this.#preview.open(found, this.#free(name), `/api${this.#path}/pictures`);
      this.#stage("preview", "");
      this.#preview.name.focus();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!signal.aborted) this.#cancel(error.message);
    }
  }

  /** @param {string} wanted */
  #free(wanted) {
    const stem = wanted.slice(0, 70);
    let [name, number] = [stem, 1];
    while (this.taken.has(name)) name = `${stem} ${++number}`;
    return name;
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
    for (const id of ["choosing", "working", "preview"]) find(`#${id}`).hidden = id !== stage;
    Object.assign(find("#failure"), { textContent: failure, hidden: !failure });
    scrollTo(0, 0);
  }

  /** @param {string} failure */
  #cancel(failure) {
    this.#abort.abort();
    if (this.#path) api("DELETE", this.#path).catch(ignoreRefusal);
    this.#path = "";
    this.#stage("choosing", failure);
  }
}
