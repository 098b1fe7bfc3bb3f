import { mount as cost } from "./cost.js";
import { mount as gradient } from "./gradient.js";
import { mount as lines } from "./lines.js";
import { mount as picture } from "./picture.js";
import { mount as sigmoid } from "./sigmoid.js";
import { mount as weights } from "./weights.js";

/**
 * @typedef {object} Lab what a panel works with
 * @property {import("../../net/session.js").Session} session
 * @property {import("../../state/focus.js").Focus} focus
 * @property {import("./screen.js").Screen} screen
 * @property {(name: string) => void} openTool
 * @property {() => void} repaint asks for every panel to be drawn at the next refresh
 */
/** @typedef {(lab: Lab) => (shown: import("../../net/session.js").Shown) => void} Mount */

/** @type {Mount} */
export function mountPanels(lab) {
  const panels = [sigmoid, weights, cost, gradient, picture, lines].map((mount) => mount(lab));
  return (shown) => {
    for (const draw of panels) draw(shown);
  };
}
