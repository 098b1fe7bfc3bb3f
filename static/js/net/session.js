import { isHost } from "../lib/dom.js";
import { latestOnly } from "../lib/timing.js";
import { api, ignoreRefusal } from "./api.js";
import { follow } from "./stream.js";

/** @import {Frame, LightFrame, Progress, Run} from "../state/types.js" */
/** @typedef {{run: Run, frame: Frame}} Shown a frame, with the run that it belongs to */

// Over a network, frames of 160 kB would queue up in the stream. There the page follows the
// light stream and fetches the newest full frame whenever it is ready for one.
const onThisMachine = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) && isHost;
const FETCH_REST_MS = isHost ? 20 : 700;
const ECHO_MS = 400; // how long frames from before a command may still arrive
const MORE_STEPS = 1000;

/** The run that this tab shows: its commands, in order, and its frames. */
export class Session {
  /** @type {Run | null} */
  run = null;
  /** @type {Shown | null} */
  shown = null;
  /** @type {import("./stream.js").Link} */
  link = "live";
  /** @type {Progress | null} the freshest word on where the run is */
  #progress = null;
  #commandedAt = -ECHO_MS;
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
   * @param {(path: string, at: Progress) => Promise<Run> | null} send
   */
  #command(send) {
    const done = this.#queue.then(async () => {
      const run = await send(`/runs/${this.run?.id}`, /** @type {Progress} */ (this.#progress));
      if (run) this.#adopt(run);
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {Run} run */
  #adopt(run) {
    const isNew = run.id !== this.run?.id;
    [this.run, this.#progress, this.#commandedAt] = [run, run, performance.now()];
    if (!isNew) return;
    const path = `/runs/${run.id}`;
    /** @param {Frame} frame */
    const show = (frame) => {
      if (run.id !== this.run?.id) return;
      this.shown = { run: this.run, frame };
      const echo = performance.now() - this.#commandedAt < ECHO_MS;
      if (!echo || (this.#progress?.status === "playing" && frame.status !== "paused")) {
        this.#progress = frame;
      }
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
        frame: (/** @type {Frame | LightFrame} */ frame) =>
          "w" in frame ? show(frame) : fetchFrame(),
      },
      (link) => {
        this.link = link;
        this.#tell("link");
      },
    );
    this.#tell("run");
  }

  /** @param {() => Promise<Run>} find makes or fetches the run to show */
  open(find) {
    return this.#command(find);
  }

  /** @param {import("../state/settings.js").Settings} settings */
  start(settings) {
    return this.#command(async () => {
      const [run, speed] = [await api("POST", "/runs", settings), this.run?.speed ?? "auto"];
      return speed === "auto" ? run : api("PATCH", `/runs/${run.id}`, { speed });
    });
  }

  /** @param {{alpha?: number, steps?: number, speed?: import("../state/types.js").Speed}} changes */
  change(changes) {
    return this.#command((path) => api("PATCH", path, changes));
  }

  /** @param {"play" | "pause" | "reset"} action */
  control(action) {
    return this.#command((path) => api("POST", `${path}/control`, { action }));
  }

  /** Play or pause. At the end of a run, play adds more steps. */
  toggle() {
    return this.#command(async (path, at) => {
      if (at.status === "finished") await this.#extend(path, at, MORE_STEPS);
      return api("POST", `${path}/control`, { action: at.status === "playing" ? "pause" : "play" });
    });
  }

  forward() {
    return this.#command(async (path, at) => {
      if (at.status === "finished") await this.#extend(path, at, 1);
      return api("POST", `${path}/control`, { action: "step" });
    });
  }

  back() {
    return this.#command((path, at) =>
      api("POST", `${path}/control`, { action: "seek", step: Math.max(0, at.step - 1) }),
    );
  }

  seek = latestOnly((/** @type {number} */ step) =>
    this.#command((path) => api("POST", `${path}/control`, { action: "seek", step })),
  );

  /**
   * @param {string} path
   * @param {Progress} at
   * @param {number} count
   */
  #extend(path, at, count) {
    return api("PATCH", path, { steps: Math.min(at.steps + count, this.run?.max_steps ?? 0) });
  }
}
