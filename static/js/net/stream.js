import { Refusal } from "../lib/notice.js";
import { api } from "./api.js";

const FIRST_EVENT_MS = 4000;
const SILENCE_MS = 13_000; // two missed heartbeats
const POLL_MS = 1500;
const POLLS_BEFORE_RETRY = 80;

/** @import {Events, RoomPath, RunPath} from "../state/types.js" */
/** @typedef {"live" | "lost" | "gone"} Link */

/**
 * Follow a run or a room until the returned function is called.
 *
 * One stream, closed while the tab is hidden and reopened whenever it fails or falls silent.
 * If plain requests work where streams do not, as behind some proxies, it polls.
 * @param {RunPath | RoomPath} path of the run or room, after /api
 * @param {string} query for the stream
 * @param {{[Name in keyof Events]?: (message: Events[Name]) => void}} listeners by event name
 * @param {(link: Link) => void} onLink
 */
export function follow(path, query, listeners, onLink) {
  /** @type {Record<string, ((message: any) => void) | undefined>} */
  const handlers = listeners;
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0;
  let turn = 0; // answers to an earlier turn are ignored
  let muteStreams = 0; // streams in a row that said nothing while the server was up
  let failures = 0;
  /** @type {Map<string, string>} */
  const polled = new Map();

  function close() {
    turn++;
    clearTimeout(timer);
    source?.close();
  }

  function listen() {
    close();
    polled.clear();
    let heard = false;
    const fail = () => poll(heard ? "dropped" : "mute");
    source = new EventSource(`/api${path}/events${query}`);
    source.onerror = fail;
    timer = setTimeout(fail, FIRST_EVENT_MS);
    for (const name of [...Object.keys(handlers), "heartbeat"]) {
      source.addEventListener(name, (event) => {
        if (!heard) onLink("live");
        [heard, muteStreams, failures] = [true, 0, 0];
        clearTimeout(timer);
        timer = setTimeout(fail, SILENCE_MS);
        handlers[name]?.(JSON.parse(event.data));
      });
    }
  }

  /** @param {"dropped" | "mute" | "due"} reason */
  async function poll(reason) {
    close();
    const asked = turn;
    const answer = await api(
      "GET",
      `${path}/snapshot`,
      undefined,
      AbortSignal.timeout?.(8000),
    ).catch((error) => error);
    if (asked !== turn) return;
    if (answer instanceof Refusal) {
      if (answer.status === 404) return stop("gone");
      onLink("lost");
      // Jitter, so that a whole room does not come back in the same instant.
      timer = setTimeout(listen, Math.min(4000, 400 * 2 ** failures++) * (0.5 + Math.random()));
      return;
    }
    onLink("live");
    if (reason !== "dropped") muteStreams++;
    if (muteStreams > POLLS_BEFORE_RETRY) muteStreams = 1;
    timer = setTimeout(
      muteStreams < 2 ? listen : () => poll("due"),
      muteStreams < 2 ? 300 : POLL_MS,
    );
    for (const [name, message] of Object.entries(/** @type {Partial<Events>} */ (answer))) {
      const text = JSON.stringify(message);
      if (polled.get(name) !== text && asked === turn) handlers[name]?.(message);
      polled.set(name, text);
    }
  }

  function wake() {
    if (document.hidden) close();
    else listen();
  }

  /** @param {Link} [link] */
  function stop(link) {
    close();
    document.removeEventListener("visibilitychange", wake);
    removeEventListener("online", wake);
    if (link) onLink(link);
  }

  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  wake();
  return () => stop();
}
