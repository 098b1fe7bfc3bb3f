import { el, find, setText } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { loadPlotly } from "../../lib/plotly.js";
import { tabList } from "../../lib/tabs.js";
import { latestOnly } from "../../lib/timing.js";
import { setInAddress } from "./address.js";

/**
 * @typedef {object} Bench what a tool works with
 * @property {HTMLElement} root
 * @property {import("../../net/session.js").Session} session
 * @property {import("../../state/focus.js").Focus} focus
 * @property {() => void} refresh asks for an update
 * @property {(example: number) => void} inspect opens a picture of the dataset
 */
/** @typedef {(shown: import("../../net/session.js").Shown) => unknown} Update */

const REST_MS = 250;

/** @type {Record<string, () => Promise<{mount: (bench: Bench) => Update}>>} */
const TOOLS = {
  whatif: () => import("./tools/whatif.js"),
  weight: () => import("./tools/weight.js"),
  unit: () => import("./tools/unit.js"),
  example: () => import("./tools/example.js"),
  gallery: () => import("./tools/gallery.js"),
  compare: () => import("./tools/compare.js"),
  bowl: () => import("./tools/bowl.js"),
  fool: () => import("./tools/fool.js"),
  save: () => import("./tools/save.js"),
};

/**
 * @param {string} name of a tool that does not apply to the model on show
 * @param {import("../../state/types.js").Run | null} run
 */
function whyNot(name, run) {
  if (run?.recipe.features === "pretrained" && name !== "bowl") {
    return t("This tool works on pixels, and this model sees pretrained features instead.");
  }
  return name === "unit"
    ? t("Only a network has units to look into.")
    : t("This tool is for one neuron only: it needs z to be a single weighted sum of the pixels.");
}

/**
 * The instruments under the first screen. Only the one in view loads and keeps up with the run.
 * @param {Bench["session"]} session
 * @param {Bench["focus"]} focus
 * @param {import("./screen.js").Screen} screen
 * @returns {(name: string) => void} scrolls to a tool
 */
export function mountTools(session, focus, screen) {
  const section = find("#tools");
  /** @type {Map<string, Promise<Update>>} */
  const mounted = new Map();
  const problem = el("p", { class: "problem tool-problem", role: "alert" });
  const unfit = el("p", { class: "tool-unfit", role: "status" });
  section.append(unfit, problem);
  let current = "";
  let inView = false;

  /** @param {number} example */
  function inspect(example) {
    focus.set({ example });
    open("example");
  }

  const updateCurrent = latestOnly(async () => {
    const root = find(`#tool-${current}`);
    const [update] = await Promise.all([mounted.get(current), loadPlotly()]);
    const { shown } = session;
    let message = "";
    try {
      if (shown?.run.tools.includes(current) && root.id === `tool-${current}`)
        await update?.(shown);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (shown === session.shown) message = error.message; // or else another try is on its way
    }
    root.classList.toggle("failed", Boolean(message));
    setText(problem, message);
  }, REST_MS);

  function refresh() {
    if (inView) updateCurrent();
  }

  /** A tool that does not apply has no tab. If it is the open one, it stays to say why. */
  function fitToModel() {
    const tools = session.run?.tools;
    if (!tools) return;
    for (const name of Object.keys(TOOLS)) {
      find(`#tool-${name}-tab`).hidden = !tools.includes(name) && name !== current;
      find(`#tool-${name}`).classList.toggle("unfit", !tools.includes(name));
    }
    setText(unfit, tools.includes(current) ? "" : whyNot(current, session.run));
  }

  const select = tabList(section, (name) => {
    if (current) setInAddress("tool", name);
    current = name;
    const bench = { root: find(`#tool-${name}`), session, focus, refresh, inspect };
    if (!mounted.has(name))
      mounted.set(
        name,
        TOOLS[name]().then(({ mount }) => mount(bench)),
      );
    fitToModel();
    refresh();
  });

  /** @param {string} name */
  function open(name) {
    screen.expand(null);
    screen.project(false);
    select(name);
    section.scrollIntoView();
    // Not its tab, which would take the arrow keys from the run.
    const tool = find(`#tool-${current}`);
    tool.tabIndex = -1;
    tool.focus({ preventScroll: true });
  }

  new IntersectionObserver((entries) => {
    inView = entries.at(-1)?.isIntersecting ?? false;
    refresh();
  }).observe(section);
  session.on("run", fitToModel);
  session.on("frame", refresh);
  focus.onChange(refresh);

  const asked = new URLSearchParams(location.search).get("tool");
  select(asked ?? "");
  if (asked) section.scrollIntoView();
  return open;
}
