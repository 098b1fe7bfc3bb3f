import { isHost } from "../lib/dom.js";
import { latestOnly } from "../lib/timing.js";
import { keepOriginal, originalOf } from "../state/originals.js";
import { settingsOf } from "../state/settings.js";
import { api, ignoreRefusal } from "./api.js";
import { follow } from "./stream.js";

/** @import {Frame, Run, RunPath} from "../state/types.js" */
/** @typedef {{run: Run, frame: Frame}} Shown a frame, with the run that it belongs to */

// Over a network, frames of 160 kB would queue up in the stream. There the page follows the
// light stream and fetches the newest full frame whenever it is ready for one.
const onThisMachine = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) && isHost;
const FETCH_REST_MS = isHost ? 20 : 700;

/** The run that this tab shows: its commands, in order, and its frames. */
export class Session {
  /** @type {Run | null} */
  run = null;
  /** @type {Shown | null} */
  shown = null;
  /** @type {import("../state/originals.js").Original | null} the run that this one branched from */
  original = null;
  /** @type {import("./stream.js").Link} */
  link = "live";
  /** Makes a run. The lab first sees to what the run needs. */
  create = (/** @type {import("../state/settings.js").Settings} */ settings) =>
    api("POST", "/runs", settings);
  #queue = Promise.resolve();
  #unfollow = () => {};
  /** @type {Record<"run" | "frame" | "link", (() => void)[]>} */
  #listeners = { run: [], frame: [], link: [] };

  /**
   * @param {"run" | "frame" | "link"} event
   * @param {() => void} listener
   */
  on(event, listener) {
    this.#listeners[event].push(listener);
  }

  /** @param {"run" | "frame" | "link"} event */
  #tell(event) {
    for (const listener of this.#listeners[event]) listener();
  }

  /**
   * Commands wait for one another, because any of them may answer with a new run.
   * @param {(path: RunPath) => Promise<Run>} send
   */
  #command(send) {
    const done = this.#queue.then(async () => {
      this.#adopt(await send(`/runs/${this.run?.id}`));
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {Run} run */
  #adopt(run) {
    const left = this.run;
    this.run = run;
    if (run.id === left?.id) return;
    // Otherwise it would train on unwatched, and be kept at a step that nobody chose.
    if (left && this.shown?.frame.status === "playing") {
      api("POST", `/runs/${left.id}/control`, { action: "pause" }).catch(ignoreRefusal);
    }
    const path = /** @type {const} */ (`/runs/${run.id}`);
    /** @param {Frame} frame */
    const show = (frame) => {
      if (run.id !== this.run?.id) return;
      this.shown = { run: this.run, frame };
      this.original = originalOf(run.id);
      this.#tell("frame");
    };
    const fetchFrame = latestOnly(
      () => api("GET", `${path}/frame`).then(show, ignoreRefusal),
      FETCH_REST_MS,
    );
    this.#unfollow();
    this.#unfollow = follow(
      path,
      onThisMachine ? "" : "?light=true",
      {
        frame: (frame) => ("z" in frame ? show(frame) : fetchFrame()),
      },
      (link) => {
        this.link = link;
        this.#tell("link");
      },
    );
    this.#tell("run");
  }

  /** @param {Pick<Run, "name" | "dataset">} names as another tab has changed them */
  relabel({ name, dataset }) {
    if (!this.run) return;
    this.run = { ...this.run, name, dataset };
    if (this.shown?.run.id !== this.run.id) return;
    this.shown = { ...this.shown, run: this.run };
    this.#tell("frame");
  }

  /** @param {() => Promise<Run>} find makes or fetches the run to show */
  open(find) {
    return this.#command(find);
  }

  /** @param {import("../state/settings.js").Settings} settings */
  start(settings) {
    return this.#command(async () => {
      const [run, speed] = [await this.create(settings), this.run?.speed ?? "auto"];
      return speed === "auto" ? run : api("PATCH", `/runs/${run.id}`, { speed });
    });
  }

  /** @param {{alpha?: number, steps?: number, speed?: import("../state/types.js").Speed}} changes */
  change(changes) {
    return this.#command(async (path) => {
      const [left, run] = [this.run, await api("PATCH", path, changes)];
      if (left && run.id !== left.id && this.shown?.run.id === left.id) {
        const { curves, alphas, steps, reached } = this.shown.frame;
        const settings = {
          ...settingsOf(left.dataset.name, left.recipe, alphas, steps),
          step: reached,
        };
        keepOriginal(run.id, { id: left.id, step: run.step, curves, settings });
      }
      return run;
    });
  }

  /** @param {"play" | "pause" | "toggle" | "step" | "back" | "reset"} action */
  control(action) {
    return this.#command((path) => api("POST", `${path}/control`, { action, onward: true }));
  }

  seek = latestOnly((/** @type {number} */ step) =>
    this.#command((path) => api("POST", `${path}/control`, { action: "seek", step })),
  );
}
