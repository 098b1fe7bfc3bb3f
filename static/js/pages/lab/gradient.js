import { modelPanel } from "./model-panel.js";

/** @type {import("./panels.js").Mount} */
export function mount(lab) {
  return modelPanel("gradient", lab);
}
