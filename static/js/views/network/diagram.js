import { el, find, findAll } from "../../lib/dom.js";
import { still } from "../../lib/glide.js";
import { t } from "../../lib/i18n.js";
import { Surface } from "../../lib/surface.js";
import { layOut } from "./layout.js";
import { Painter } from "./painter.js";

/** @import {Scene} from "./painter.js" */
/** @typedef {{layer: number, index: number}} Unit */

/** @type {(element: HTMLElement, spot: import("./layout.js").Spot) => void} */
function place(element, { x, y, size }) {
  for (const [name, value] of Object.entries({ x, y, size })) {
    element.style.setProperty(`--${name}`, `${value}px`);
  }
}

/** The painted network, with a button over each unit. */
export class Diagram {
  /** @type {Painter | null} */
  #painter = null;
  /** @type {HTMLElement[][]} */
  #buttons = [];
  /** @type {Unit | null} */
  #pointed = null;
  #laidOut = "";
  #named = "";
  #request = 0;
  #repaint = () => {};

  /**
   * @param {HTMLElement} root
   * @param {(unit: Unit) => void} onOpen
   */
  constructor(root, onOpen) {
    this.root = root;
    this.onOpen = onOpen;
    this.surface = new Surface(find(".net-field", root));
  }

  /** @param {Omit<Scene, "pointed">} scene */
  draw(scene) {
    this.#repaint = () => this.draw(scene);
    this.surface.draw(() => {
      const hidden = scene.dead.map((layer) => layer.length);
      if (String(hidden) !== String(this.#buttons.map((layer) => layer.length))) this.#fill(hidden);
      this.#layOut(hidden);
      this.#name(scene.dead);
      const moving = scene.pulse && !still.matches;
      this.#painter?.draw({ ...scene, pointed: this.#pointed }, moving ? performance.now() : 0);
      cancelAnimationFrame(this.#request);
      if (moving) this.#request = requestAnimationFrame(this.#repaint);
    });
  }

  /** @param {number[]} hidden */
  #fill(hidden) {
    /** @param {Unit | null} unit */
    const point = (unit) => {
      this.#pointed = unit;
      this.#repaint();
    };
    this.#pointed = null;
    this.#buttons = hidden.map((count, layer) =>
      Array.from({ length: count }, (_, index) =>
        el("button", {
          type: "button",
          class: layer ? "round" : "",
          tabindex: layer || index ? -1 : 0,
          click: () => this.onOpen({ layer, index }),
          pointerenter: () => point({ layer, index }),
          focus: () => point({ layer, index }),
          pointerleave: () => point(null),
          blur: () => point(null),
          keydown: (event) => this.#move(/** @type {KeyboardEvent} */ (event), { layer, index }),
        }),
      ),
    );
    find(".net-units", this.root).replaceChildren(...this.#buttons.flat());
  }

  /** The units are one stop for Tab. @type {(event: KeyboardEvent, unit: Unit) => void} */
  #move(event, { layer, index }) {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const column = this.#buttons[layer + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0)];
    const row = index + ({ ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0);
    column?.[Math.min(row, column.length - 1)]?.focus();
  }

  /** @param {number[]} hidden */
  #layOut(hidden) {
    const { width, height, element } = this.surface;
    if (this.#laidOut === String([width, height, hidden])) return;
    this.#laidOut = String([width, height, hidden]);
    const em = Number.parseFloat(getComputedStyle(element).fontSize);
    const layout = layOut(hidden, width, height, em);
    this.#painter = new Painter(find(":scope > canvas", element, HTMLCanvasElement), layout);
    for (const [layer, buttons] of this.#buttons.entries()) {
      for (const [i, button] of buttons.entries()) place(button, layout.columns[layer].spots[i]);
    }
    place(find(".net-input", element), layout.input);
    place(find(".net-output", element), layout.columns[hidden.length].spots[0]);
    // Each layer's counter stands over it, as nearly as its neighbours allow.
    const counters = findAll(".net-sizes .counter-pill", this.root).slice(0, hidden.length);
    const room = Math.min(6.2 * em, width / hidden.length);
    let least = room / 2;
    for (const [layer, counter] of counters.entries()) {
      const { left, right } = layout.columns[layer];
      const most = width - room * (hidden.length - layer - 0.5);
      const x = Math.min(most, Math.max(least, (left + right) / 2));
      place(counter, { x, y: 0, size: room - 3, lane: 0 });
      least = x + room;
    }
  }

  /** @param {boolean[][]} dead */
  #name(dead) {
    if (this.#named === JSON.stringify(dead)) return;
    this.#named = JSON.stringify(dead);
    for (const [layer, buttons] of this.#buttons.entries()) {
      for (const [index, button] of buttons.entries()) {
        const unit = { layer: layer + 1, unit: index + 1 };
        button.title = dead[layer][index]
          ? t("Layer {layer}, unit {unit}: dead, as no training picture moves it", unit)
          : t("Layer {layer}, unit {unit}", unit);
        button.ariaLabel = button.title;
      }
    }
  }
}
