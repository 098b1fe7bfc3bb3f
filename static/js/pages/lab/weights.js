import { modelPanel } from "../../views/models/index.js";

/** @type {import("./panels.js").Mount} */
export function mount(lab) {
  return modelPanel("weights", lab);
}
