import { token } from "./dom.js";
import { language, t } from "./i18n.js";
import { Refusal } from "./notice.js";
import { afterPaint } from "./timing.js";

/** @type {Promise<void> | undefined} */
let loading;

/** The bundle is over a megabyte even compressed, so a page asks for it when a chart needs it. */
export function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = document.documentElement.dataset.plotly ?? "";
    script.onload = () => resolve();
    script.onerror = () => {
      loading = undefined;
      reject(new Refusal(t("The charts did not load. Check the connection and reload the page.")));
    };
    document.head.append(script);
  });
  return loading;
}

/** @type {Map<object, () => void>} */
const waiting = new Map();
let serving = false;

/**
 * Draw with Plotly once it has loaded: one chart a refresh, just after the paint, when the sizes
 * that Plotly reads cost no layout. An owner's newer drawing replaces one that still waits.
 * @param {object} owner
 * @param {() => void} draw
 */
export async function inTurn(owner, draw) {
  waiting.set(owner, draw);
  if (serving) return;
  serving = true;
  try {
    await afterPaint();
    await loadPlotly();
    for (const [next, drawNext] of waiting) {
      waiting.delete(next);
      drawNext();
      await afterPaint();
    }
  } finally {
    // After a failed download, every frame would otherwise ask again and repeat the notice.
    serving = !("Plotly" in globalThis);
  }
}

export const CONFIG = { displayModeBar: false, showSendToCloud: false };

/**
 * Colours and sizes from the stylesheet, which projector mode changes.
 * @param {Element} [element] whose text size the chart takes
 */
export function theme(element) {
  const root = getComputedStyle(document.documentElement);
  const small = Number.parseFloat(token("small")) * Number.parseFloat(root.fontSize);
  return {
    ink: token("ink"),
    muted: token("muted"),
    line: token("line"),
    action: token("action"),
    test: token("test"),
    classes: [token("zero"), token("one")],
    stroke: Number(token("stroke")),
    text: element ? Number.parseFloat(getComputedStyle(element).fontSize) : small,
    family: root.fontFamily,
  };
}

/** @typedef {ReturnType<typeof theme>} Theme */

/**
 * What all layouts share.
 * @param {Theme} look
 * @param {{width: number, height: number}} size
 */
export function baseLayout(look, size) {
  return {
    width: size.width,
    height: size.height,
    showlegend: false,
    separators: language === "ru" ? ", " : ".,",
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: look.family, size: look.text, color: look.ink },
  };
}
