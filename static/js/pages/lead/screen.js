// A page that can lead: it says whether it does, opens the plan's steps, and tells what it shows.

import { act, find, isHost, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { recall, remember } from "../../lib/memory.js";
import { ARROWS, CLICKER } from "../../lib/slide-keys.js";
import { api, ignoreRefusal } from "../../net/api.js";
import { Lead, thisScreen } from "../../net/lead.js";

/** @import {LeadState} from "../../state/types.js" */
/**
 * @typedef {object} Page
 * @property {() => {run?: string, chapter?: number, slide?: string}} [showing] for phones to follow
 * @property {() => {current: number, last: number, go(phase: number): void} | null | undefined} [phases]
 * @property {(state: LeadState) => void} [draw]
 */

/** @type {Lead | null} */
let lead = null;

/** Take the lead without leaving this page. */
export async function leadFromHere() {
  remember("arrival", (await api("GET", "/lead")).arrival);
  await changeLead(api("PUT", "/lead/screen", { screen: thisScreen }));
}

/** @param {Promise<LeadState>} request */
export async function changeLead(request) {
  await lead?.take(request);
  lead?.refresh(); // an idle page was asking seldom, or not at all
}

/**
 * @param {string} address
 * @returns {boolean} whether this page is going away
 */
function open(address) {
  const wanted = new URL(address, location.href);
  const turning =
    wanted.hash && wanted.pathname === location.pathname && document.body.matches(".presenting");
  if (turning) location.replace(wanted.hash);
  else location.replace(wanted);
  return !turning;
}

/**
 * @param {HTMLElement} bar
 * @param {LeadState} state
 * @param {boolean} lost
 */
function drawBar(bar, { screen, room, step }, lost) {
  const leads = screen === thisScreen;
  const holder =
    document.querySelector("dialog.classroom[open]") ??
    document.querySelector(".presenting .slide-bar") ??
    document.body;
  if (bar.parentElement !== holder) holder.append(bar);
  bar.hidden = !room && !step;
  bar.classList.toggle("leads", leads && !lost);
  document.body.classList.toggle("planned", leads && Boolean(step));
  find("[data-do=take-lead]", bar).hidden = leads || lost;
  find("[data-steps]", bar).hidden = !leads || !step;
  const others = screen ? t("Another screen leads") : t("No screen leads");
  show(bar, {
    leader: lost ? t("No connection. Trying again…") : leads ? t("This screen leads") : others,
    place: step ? `${step.position + 1} / ${step.count}` : "",
  });
}

/**
 * @param {Page} page
 * @returns {() => void} call it when what the page shows has changed
 */
export function mountLead(page) {
  if (!isHost) return () => {};
  const bar = find("#lead");
  let [told, turn, leaving, telling] = ["", -1, false, false];

  /** @param {LeadState} state */
  function follow(state) {
    if (state.step && recall("arrival") !== state.arrival) {
      remember("arrival", state.arrival);
      leaving = open(state.step.address);
      turn = -1;
      return; // the new slide is not up yet
    }
    const phases = page.phases?.();
    if (state.step && phases && turn !== state.turn) phases.go(Math.min(state.phase, phases.last));
    turn = state.turn;
    tell(state);
  }

  /** @param {LeadState} state */
  async function tell(state) {
    const phases = page.phases?.();
    const [phase, last_phase] = [phases?.current ?? 0, phases?.last ?? 0];
    const body = { ...page.showing?.(), screen: thisScreen, turn, phase, last_phase };
    const news = JSON.stringify([body, state.room]);
    if (news === told || telling) return;
    telling = true;
    try {
      await link.take(api("PUT", "/lead/showing", body));
      told = news;
    } catch (error) {
      ignoreRefusal(error);
    } finally {
      telling = false;
    }
  }

  /** @param {LeadState} state */
  function update(state) {
    if (leaving) return;
    drawBar(bar, state, link.lost);
    // A class that a program opened has no leader yet.
    const vacant = !state.screen && state.room && !state.step && page.showing;
    if (!link.lost && (state.screen === thisScreen || vacant)) follow(state);
    else told = "";
    if (!leaving) page.draw?.(state);
  }

  const link = new Lead(update);
  lead = link;
  const again = () => link.state && update(link.state);
  /** @param {1 | -1} by */
  const press = (by) => leaving || link.press(by);
  act(bar, {
    "plan-back": () => press(-1),
    "plan-next": () => press(1),
    async "take-lead"() {
      remember("arrival", null);
      await changeLead(api("PUT", "/lead/screen", { screen: thisScreen }));
    },
  });
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!document.body.matches(".planned") || event.altKey || event.ctrlKey || event.metaKey)
      return;
    const typing =
      event.target instanceof Element &&
      event.target.closest("input, select, textarea, canvas, svg, dialog:modal");
    const slides = document.body.matches(".presenting, .plan-question") && !typing;
    const by = CLICKER[event.key] ?? (slides && !event.defaultPrevented && ARROWS[event.key]);
    if (!by) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) press(by);
  }
  // The clicker is the plan's alone. A figure may want the arrows first, but the slides may not.
  addEventListener("keydown", (event) => CLICKER[event.key] && onKey(event), true);
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", () => setTimeout(again));
  addEventListener("pageshow", () => {
    [leaving, told] = [false, ""];
  });
  return again;
}
