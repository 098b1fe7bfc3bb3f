import { clamp } from "../lib/arrays.js";
import { act, el, find, findAll, show } from "../lib/dom.js";
import { significant, typed } from "../lib/format.js";
import { classNames, datasetTitle, t } from "../lib/i18n.js";
import { positionOf } from "../lib/wording.js";
import { closeMenu, closeMenusOnLeaving } from "./menus.js";

/** @import {Dataset, Frame, Run} from "../state/types.js" */

/** How long after the answer to a command its frame has surely come. */
const FRAME_DUE_MS = 200;

/** The round values that the α slider stops at. */
const ALPHAS = [-5, -4, -3, -2, -1]
  .flatMap((power) => [1, 2, 3, 5, 7].map((digit) => Number(`${digit}e${power}`)))
  .concat(1);

/**
 * Where a value lies along the slider, in stops, between them too.
 * @param {number} alpha
 */
function stopOf(alpha) {
  const above = ALPHAS.findIndex((stop) => stop >= alpha);
  if (above <= 0) return above === 0 ? 0 : ALPHAS.length - 1;
  return above - Math.log(ALPHAS[above] / alpha) / Math.log(ALPHAS[above] / ALPHAS[above - 1]);
}

/**
 * @typedef {object} Commands
 * @property {Record<string, (button: HTMLElement) => unknown>} buttons by their `data-do`
 * @property {(step: number) => unknown} seek
 * @property {Record<"alpha" | "steps" | "speed" | "dataset", (text: string) => Promise<unknown>>} fields
 */

export class Controls {
  /** Fields that the user is changing, which frames must leave alone. */
  #busy = new Set();
  #alphaInForce = "";
  #refresh = () => {};
  /** @type {boolean | null} whether the run will be playing once the server has answered */
  #expected = null;

  /**
   * @param {HTMLElement} root
   * @param {Commands} commands
   */
  constructor(root, { buttons, seek, fields }) {
    this.root = root;
    this.timeline = find("[name=timeline]", root, HTMLInputElement);
    this.slider = find("[name=alpha-slider]", root, HTMLInputElement);
    this.alpha = find("[name=alpha]", root, HTMLInputElement);
    this.steps = find("[name=steps]", root, HTMLInputElement);
    this.speed = find("[name=speed]", root, HTMLSelectElement);
    this.dataset = find("[name=dataset]", root, HTMLSelectElement);
    this.slider.max = String(ALPHAS.length - 1);
    act(root, buttons);
    closeMenusOnLeaving();
    // The arrow keys go from one dataset to the next, so only a click or Enter closes the list.
    this.dataset.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLOptionElement) closeMenu();
    });
    this.dataset.addEventListener("keyup", ({ key }) => key === "Enter" && closeMenu());
    this.alpha.addEventListener("input", () => this.#fitAlpha());
    // The same α again still counts: it drops the changes of α planned for later steps.
    this.alpha.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" && this.alpha.value === this.#alphaInForce)
        this.alpha.dispatchEvent(new Event("change"));
    });

    this.#edit(this.timeline, async () => seek(this.timeline.valueAsNumber));
    this.timeline.addEventListener("input", () => seek(this.timeline.valueAsNumber));
    this.#edit(this.slider, () => fields.alpha(this.alpha.value), this.alpha);
    this.slider.addEventListener("input", () => {
      this.alpha.value = typed(ALPHAS[this.slider.valueAsNumber]);
      this.#fitAlpha();
    });
    for (const name of /** @type {const} */ (["alpha", "steps", "speed", "dataset"])) {
      this.#edit(this[name], () => fields[name](this[name].value));
    }
  }

  /**
   * @param {HTMLInputElement | HTMLSelectElement} field
   * @param {() => Promise<unknown>} commit
   * @param {HTMLElement} [twin] a field that shows the same value
   */
  #edit(field, commit, twin = field) {
    let edits = 0;
    const release = () => {
      this.#busy.delete(field);
      this.#busy.delete(twin);
    };
    field.addEventListener("input", () => {
      edits++;
      this.#busy.add(field).add(twin);
    });
    field.addEventListener("blur", release);
    // A slider that is dragged back to where it began fires no change.
    let grabbed = "";
    field.addEventListener("pointerdown", () => {
      grabbed = field.value;
    });
    field.addEventListener("pointerup", () => {
      if (field.type === "range" && field.value === grabbed) release();
    });
    field.addEventListener("change", async () => {
      const edit = edits;
      try {
        await commit();
        if (edit !== edits) return;
        release();
        // After Enter, Space and the clicker are for the run again.
        if (field.type === "text" && field === document.activeElement) {
          find(".play", this.root).focus();
        }
      } catch (error) {
        release();
        this.#refresh(); // a refused value gives way to the real one
        throw error;
      }
    });
  }

  #fitAlpha() {
    this.alpha.style.setProperty("--digits", String(this.alpha.value.length));
  }

  /** @param {boolean | null} playing null leaves it to the next frame */
  expect(playing) {
    this.#expected = playing;
    if (playing !== null) this.#refresh();
    else setTimeout(() => this.#refresh(), FRAME_DUE_MS);
  }

  /** @param {Dataset[]} datasets */
  listDatasets(datasets) {
    const options = datasets.map((each) => el("option", { value: each.name }, datasetTitle(each)));
    this.dataset.replaceChildren(...options);
    this.dataset.size = clamp(options.length, 2, 8);
    this.#refresh();
  }

  /**
   * @param {Run} run
   * @param {Frame} frame
   */
  update(run, frame) {
    this.#refresh = () => this.update(run, frame);
    if (this.root.inert) this.root.inert = false;
    this.root.toggleAttribute("data-fresh", frame.reached === 0);
    /** @type {(field: HTMLInputElement | HTMLSelectElement, value: string | number) => void} */
    const set = (field, value) => {
      if (!this.#busy.has(field) && field.value !== String(value)) field.value = String(value);
    };
    this.timeline.max = String(frame.reached);
    set(this.timeline, frame.step);
    set(this.steps, frame.steps);
    this.#alphaInForce = typed(frame.alpha);
    set(this.alpha, this.#alphaInForce);
    set(this.slider, Math.round(stopOf(frame.alpha)));
    set(this.speed, frame.speed);
    set(this.dataset, run.dataset.name);
    this.slider.setAttribute("aria-valuetext", this.alpha.value);

    this.#fitAlpha();

    for (const button of findAll("[data-do=model]", this.root)) {
      const chosen = String(button.getAttribute("value") === positionOf(run));
      if (button.ariaPressed !== chosen) button.ariaPressed = chosen;
    }

    const safe = run.safe_alpha;
    const threshold = find("#threshold", this.root);
    this.slider.style.setProperty("--at", String(stopOf(safe ?? 1) / (ALPHAS.length - 1)));
    threshold.toggleAttribute("hidden", safe === null);
    threshold.toggleAttribute("data-passed", frame.alpha > (safe ?? Infinity));
    const [no, yes] = classNames(run.classes);
    show(this.root, {
      step: String(frame.step),
      task: t("Press Play, and the model learns to sort pictures: “{yes}” or “{no}”.", { yes, no }),
      threshold: safe === null ? "" : t("safe below {alpha}", { alpha: significant(safe, 2) }),
      dataset: datasetTitle(run.dataset),
    });
    const playing = this.#expected ?? frame.status === "playing";
    const label = frame.status === "finished" ? t("Train some more") : t("Play");
    for (const button of findAll(".play")) {
      button.toggleAttribute("data-playing", playing);
      button.setAttribute("aria-label", playing ? t("Pause") : label);
    }
  }
}
