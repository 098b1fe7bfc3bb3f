import { token } from "./dom.js";
import { language, t } from "./i18n.js";
import { Refusal } from "./notice.js";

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
