// The address holds the run's settings, and its entry in the history which run they became.

import { findAll, isHost } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { recall, remember } from "../../lib/memory.js";
import { notify, Refusal } from "../../lib/notice.js";
import { sleep } from "../../lib/timing.js";
import { api } from "../../net/api.js";
import { isBuiltIn, presentName } from "../../net/datasets.js";
import { openClass } from "../../net/lead.js";
import { readSettings, settingsOf, writeSettings } from "../../state/settings.js";

/** @import {Session, Shown} from "../../net/session.js" */

const ABOUT_THE_SCREEN = ["lang", "tool", "panel", "projector", "from", "class"];

/** @param {Shown} shown */
export function settingsShown({ run, frame }) {
  return settingsOf(run.dataset.name, run.recipe, frame.alphas, frame.steps);
}

/**
 * @param {URLSearchParams} query
 * @param {{run: string} | null} state
 */
function replaceQuery(query, state = history.state) {
  history.replaceState(state, "", `?${query}`);
  for (const link of findAll(".languages a")) {
    link.setAttribute(
      "href",
      `?${new URLSearchParams({ ...Object.fromEntries(query), lang: link.lang })}`,
    );
  }
}

/**
 * @param {string} name
 * @param {string | null} value null takes it out
 */
export function setInAddress(name, value) {
  const query = new URLSearchParams(location.search);
  if (query.get(name) === value) return;
  if (value === null) query.delete(name);
  else query.set(name, value);
  replaceQuery(query);
}

/**
 * @param {Session} session
 * @param {URLSearchParams} query
 */
async function openAsAsked(session, query) {
  const kept = query.get("run");
  if (kept) {
    const path = /** @type {const} */ (`/runs/${encodeURIComponent(kept)}`);
    return session.open(async () => {
      const run = await api("GET", path);
      if (run.status === "playing") return run;
      return api("POST", `${path}/control`, { action: "seek", step: run.reached });
    });
  }
  const settings = readSettings(query);
  if (settings.experiment || settings.step) return session.start(settings);

  const [asked, last] = [String(writeSettings(settings)), recall("run")];
  const same = last && (!asked || asked === last.settings) ? last.id : null;
  const resumed = history.state?.run ?? same ?? (asked ? null : (await openClass())?.run);
  if (resumed) {
    try {
      return await session.open(() => api("GET", `/runs/${resumed}`));
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 404)) throw error;
    }
  }
  return session.start(settings);
}

/**
 * Start a run like the one that has gone. Refused if its dataset has gone too.
 * @param {Session} session
 */
async function replaceGone(session) {
  if (!session.shown) return session.start({});
  const { run, frame } = session.shown;
  const settings = settingsShown(session.shown);
  if (isHost && !isBuiltIn(run.dataset)) settings.dataset = await presentName(run.dataset);
  await session.start(settings);
  if (run.loaded) {
    notify(t("That run is gone, and its loaded model with it. This one starts afresh."));
  } else if (frame.reached || run.name)
    notify(t("That run is gone, so here is a new one like it."));
}

/**
 * Open the run that the address asks for, and keep the address in step from then on.
 * @param {Session} session
 */
export async function openFromAddress(session) {
  let written = "";
  session.on("frame", () => {
    if (!session.shown) return;
    const query = writeSettings(settingsShown(session.shown));
    const run = { id: session.shown.run.id, settings: String(query) };
    if (written === JSON.stringify(run)) return;
    written = JSON.stringify(run);
    remember("run", run);
    for (const [name, value] of new URLSearchParams(location.search)) {
      if (ABOUT_THE_SCREEN.includes(name)) query.set(name, value);
    }
    replaceQuery(query, { run: run.id });
  });
  session.on("link", () => {
    if (session.link === "gone") openSomething(session, () => replaceGone(session));
  });
  // By the time that Back restores this page, the tab may have shown another run.
  addEventListener("pageshow", () => {
    written = "";
  });
  const open = () =>
    openSomething(session, () => openAsAsked(session, new URLSearchParams(location.search)));
  // A link within the page makes an entry too, and the run may have changed since.
  addEventListener("popstate", () => {
    if (!history.state) history.replaceState({ run: session.run?.id }, "");
    else if (history.state.run !== session.run?.id) open();
  });
  await open();
}

/**
 * The lab never stays empty: a refused run gives way to the default one, then to the drawn set.
 * @param {Session} session
 * @param {() => Promise<void>} open
 */
async function openSomething(session, open) {
  const attempts = [open, () => session.start({}), () => session.start({ dataset: "drawn" })];
  while (true) {
    try {
      return await attempts[0]();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify(error.message);
      const passing = error.status === 0 || error.status === 429;
      if (passing || attempts.length === 1) await sleep(3000);
      else attempts.shift();
    }
  }
}
