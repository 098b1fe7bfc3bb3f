import { find } from "../../lib/dom.js";
import { modelPanel } from "./model-panel.js";

/** @type {import("./panels.js").Mount} */
export function mount(lab) {
  const [draw, grid] = [modelPanel("weights", lab), find("#panels").dataset];
  return (shown) => {
    if (grid.shows !== shown.run.model) grid.shows = shown.run.model;
    draw(shown);
  };
}
