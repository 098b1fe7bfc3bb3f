import { act, find } from "../../lib/dom.js";
import { reshape } from "./model.js";
import { modelPanel, viewOf } from "./model-panel.js";

/** @type {import("./panels.js").Mount} */
export function mount(lab) {
  const [draw, grid] = [modelPanel("weights", lab), find("#panels").dataset];
  act(find("#weights"), {
    async deepen() {
      await reshape(lab.session, ({ model }) => (model === "network" ? null : { hidden: [8] }));
      find("#controls .play").focus({ preventScroll: true }); // the pressed button is gone
    },
  });
  return (shown) => {
    if (grid.shows !== viewOf(shown.run)) grid.shows = viewOf(shown.run);
    draw(shown);
  };
}
