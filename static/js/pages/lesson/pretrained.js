/** Chapter 15: dragging a filter, and giving the encoder a picture. */

import { act, find, findAll, isHost } from "../../lib/dom.js";
import { ARROWS } from "../../lib/keys.js";
import { pictureForm } from "../../lib/shrink.js";
import { api } from "../../net/api.js";
import { downloadEncoder } from "../../net/encoder.js";
import { advance } from "./fields.js";

/** @typedef {import("./figure.js").Figure} Figure */
/** @typedef {{picture: string, maps: string[], features: number[]}} Seen */

/** @param {Figure} figure */
export function convolution(figure) {
  // Every answer replaces the pictures, so the stage around them listens.
  const stage = find(".stage", figure.root);
  const place = () => ["row", "column"].map((name) => Number(figure.field(name).value));
  let dragged = "";

  function showWindow() {
    for (const mark of findAll("[tabindex] g", stage)) {
      mark.setAttribute("transform", `translate(${place().reverse()})`);
    }
  }

  /** @param {PointerEvent} event */
  function follow({ clientX, clientY }) {
    if (!dragged) return;
    const { left, top, width } = find(`#${dragged}`).getBoundingClientRect();
    const [row, column] = [clientY - top, clientX - left].map((at) => (64 * at) / width - 1.5);
    figure.set({ row, column });
    showWindow();
  }

  stage.addEventListener("pointerdown", (event) => {
    dragged = /** @type {Element} */ (event.target).closest("svg[tabindex]")?.id ?? "";
    if (dragged) stage.setPointerCapture(event.pointerId);
    follow(event);
  });
  stage.addEventListener("pointermove", follow);
  stage.addEventListener("lostpointercapture", ({ target }) => {
    if (target === stage) dragged = "";
  });
  stage.addEventListener("keydown", (event) => {
    const by = ARROWS[event.key];
    if (!by) return;
    event.preventDefault();
    event.stopPropagation(); // or the slide would turn
    const [row, column] = place();
    figure.set({ row: row + by[0], column: column + by[1] });
    showWindow();
  });
  figure.onShown = showWindow;
  act(figure.root, { sample: () => advance(figure, "sample") });
}

/**
 * @param {Figure} figure
 * @param {(own: Seen) => object} inputs what the server needs to know of one's own picture
 */
function withEncoder(figure, inputs) {
  /** @type {Seen | null} */
  let own = null;
  let choices = 0;
  const forget = () => {
    own = null;
    choices++;
  };
  figure.requests = (values) => [own ? { ...values, ...inputs(own) } : values];
  figure.onShown = (_, { layer }) => {
    for (const offer of findAll("[data-do=download]", figure.root)) offer.hidden = !isHost;
    for (const note of findAll("[data-guest]", figure.root)) note.hidden = isHost;
    find(".on-show", figure.root).hidden = Boolean(own);
    if (!own) return;
    figure.root.querySelector("[data-pane=picture] img")?.setAttribute("src", own.picture);
    figure.root.querySelector("[data-pane=maps] img")?.setAttribute("src", own.maps[layer]);
  };
  figure.onRestore = forget;
  figure.form.addEventListener("change", async ({ target }) => {
    const file = target instanceof HTMLInputElement && target.files?.[0];
    if (!file) return;
    target.value = "";
    const choice = ++choices;
    const seen = await api("POST", "/lesson/encoded", await pictureForm(file));
    if (choice !== choices) return;
    own = seen;
    figure.refresh();
  });
  document.addEventListener("encoder-arrived", () => figure.refresh());
  act(figure.root, {
    own: () => find("[type=file]", figure.form).click(),
    sample: () => {
      forget();
      advance(figure, "sample");
    },
    download: async (button) => {
      await downloadEncoder(/** @type {HTMLButtonElement} */ (button));
      document.dispatchEvent(new Event("encoder-arrived"));
    },
  });
}

/** @param {Figure} figure */
export const maps = (figure) => withEncoder(figure, () => ({ own: 1 }));

/** @param {Figure} figure */
export const features = (figure) => withEncoder(figure, (own) => ({ x: own.features }));
