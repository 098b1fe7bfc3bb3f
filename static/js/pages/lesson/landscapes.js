import { act, el, find } from "../../lib/dom.js";
import { loadPlotly } from "../../lib/plotly.js";
import { latestOnly } from "../../lib/timing.js";
import { api } from "../../net/api.js";
import { drawContours, drawRelief, hasWebGL } from "../../views/lesson/terrain.js";

/** The ball sets off at once with this many steps, and the rest of its path follows. */
const FIRST_STEPS = 150;

/**
 * The balls and axes are plain SVG, so the figure works before Plotly has drawn the ground.
 * @param {import("./figure.js").Figure} figure
 */
export function landscapes(figure) {
  const button = () => find("[data-do=relief]", figure.form);
  /** @type {import("../../state/types.js").Terrain | undefined} */
  let terrain;
  /** @type {import("../../state/types.js").Shown | undefined} */
  let latest;
  const reliefs = [0, 1].map(() => el("div", { class: "relief" }));

  const draw = latestOnly(async () => {
    if (!latest) return;
    [terrain] = await Promise.all([terrain ?? api("GET", "/lesson/terrain"), loadPlotly()]);
    if (!terrain) return;
    button().hidden = !hasWebGL();
    const raised = button().ariaPressed === "true";
    figure.root.classList.toggle("raised", raised);
    for (const [i, view] of figure.charts.entries()) {
      const trail = latest.charts[i].marks.at(-1)?.points ?? [];
      if (!view.ground.contains(reliefs[i])) {
        view.ground.append(reliefs[i]);
        await drawContours(view.ground, terrain, i);
      }
      if (raised) await drawRelief(reliefs[i], terrain, i, trail, latest.data.heights[i]);
    }
  });

  figure.requests = (values) => [{ ...values, steps: FIRST_STEPS }, values];
  figure.onShown = (shown) => {
    if (!latest) new ResizeObserver(() => draw()).observe(figure.charts[0].ground);
    latest = shown;
    draw();
  };
  act(figure.root, {
    relief: () => {
      button().ariaPressed = String(button().ariaPressed !== "true");
      draw();
    },
  });
}
