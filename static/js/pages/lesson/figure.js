import { ChartView } from "../../lib/chart.js";
import { act, find, findAll, isHost, onSubmit, setText, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { latestOnly } from "../../lib/timing.js";
import { api } from "../../net/api.js";
import { Phases } from "../../views/lesson/phases.js";
import { readFields, writeField } from "./fields.js";

/** A guest may make 25 requests a second, and a dragged slider would make more. */
const REST_MS = isHost ? 0 : 45;

/** @import {Chart, FigurePath, Shown} from "../../state/types.js" */
/** @typedef {Record<string, any>} Values */

/** Sends a figure's inputs to the server, and shows the arithmetic that comes back. */
export class Figure {
  /** @type {ChartView[]} */
  charts = [];
  /** @type {(values: Values) => Values[]} what an edit asks the server, in order */
  requests = (values) => [values];
  /** @type {(shown: Shown, values: Values) => unknown} */
  onShown = () => {};
  onRestore = () => {};
  #edits = 0;
  #stage = "";

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.name = root.dataset.figure ?? "";
    this.form = find("form", root, HTMLFormElement);
    this.phases = new Phases(root);
    const opening = this.form.innerHTML;
    onSubmit(this.form, () => {});
    this.form.addEventListener("input", ({ target }) => {
      if (target instanceof HTMLInputElement && target.type === "range") {
        const field = find("[name]", target.parentElement ?? root, HTMLInputElement);
        writeField(field, target.valueAsNumber);
      }
      this.refresh();
    });
    root.addEventListener("click", ({ target }) => {
      const values = target instanceof Element && target.closest("[data-set]");
      if (values) this.set(JSON.parse(values.getAttribute("data-set") ?? "{}"));
    });
    act(root, {
      retry: () => this.refresh(),
      back: () => this.phases.move(-1),
      forward: () => this.phases.move(1),
      restore: () => {
        this.form.innerHTML = opening;
        this.onRestore();
        this.phases.go(0);
        this.refresh();
      },
    });
  }

  /** The page may already hold the opening numbers. */
  open() {
    const { charts } = this.root.dataset;
    if (!charts) return this.refresh();
    this.#drawCharts(JSON.parse(charts));
    this.phases.go(0);
    this.root.ariaBusy = "false";
  }

  /** @param {string} name `p.2` is the third number of the list `p` */
  field(name) {
    const [list, index = 0] = name.split(".");
    return /** @type {HTMLInputElement} */ (findAll(`[name=${list}]`, this.form)[Number(index)]);
  }

  /** @param {Record<string, number>} values */
  set(values) {
    for (const [name, value] of Object.entries(values)) writeField(this.field(name), value);
    this.refresh();
  }

  refresh() {
    const values = readFields(this.form);
    this.root.classList.toggle("stale", !values);
    if (!values) return;
    this.root.ariaBusy = "true";
    this.#send(this.requests(values), ++this.#edits);
  }

  #send = latestOnly(async (/** @type {Values[]} */ requests, /** @type {number} */ edit) => {
    let problem = "";
    try {
      for (const values of requests) {
        const path = /** @type {FigurePath} */ (`/lesson/figures/${this.name}`);
        await this.#show(await api("POST", path, values), values);
        if (edit !== this.#edits) break;
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
      this.root.classList.add("stale");
    }
    find(".failure", this.root).hidden = !problem;
    setText(find(".failure span", this.root), problem);
    if (edit !== this.#edits) return;
    this.root.ariaBusy = "false";
    for (const chart of this.charts) chart.settle();
  }, REST_MS);

  /**
   * @param {Shown} shown
   * @param {Values} values
   */
  #show(shown, values) {
    find(".working", this.root).innerHTML = shown.working;
    if (shown.stage !== this.#stage) {
      const stage = find(".stage", this.root);
      const focused = stage.contains(document.activeElement) && document.activeElement?.id;
      stage.innerHTML = this.#stage = shown.stage;
      if (focused) document.getElementById(focused)?.focus();
    }
    if (shown.dataset) {
      const real = shown.dataset === "classic";
      show(this.root, { dataset: real ? t("On show: real photos.") : t("On show: drawings.") });
    }
    this.#drawCharts(shown.charts);
    this.phases.go(this.phases.current);
    return this.onShown(shown, values);
  }

  /** @param {Chart[]} charts */
  #drawCharts(charts) {
    const names = findAll("[data-pick]", this.form)[0]?.dataset.pick?.split(" ") ?? [];
    /** @param {number[]} point */
    const pick = (point) => this.set(Object.fromEntries(names.map((name, i) => [name, point[i]])));
    charts.forEach((chart, i) => {
      // Of two charts, only a map of (w, b) takes a point.
      const takesPoint = names.length === 1 || names[1] === chart.y.label;
      this.charts[i] ??= new ChartView(find(".charts", this.root), takesPoint ? pick : null);
      this.charts[i].nameOf = (name) => this.field(name)?.ariaLabel ?? name;
      this.charts[i].onDrag = (values) => this.set(values);
      this.charts[i].draw(chart);
    });
  }
}
