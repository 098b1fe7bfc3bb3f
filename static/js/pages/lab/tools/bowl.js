import { find, show } from "../../../lib/dom.js";
import { t } from "../../../lib/i18n.js";
import { api } from "../../../net/api.js";
import { BowlChart } from "../../../views/bowl.js";

const STALE_MS = 1500; // while a run plays, the slice is laid anew only this often

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root }) {
  const chart = new BowlChart(find(".chart", root));
  /** @type {{run: string, at: number, bowl: import("../../../state/types.js").BowlReport} | null} */
  let slice = null;

  return async ({ run, frame }) => {
    chart.element.hidden = frame.reached < 2;
    if (chart.element.hidden) return show(root, { held: t("Take a few steps to see it.") });
    const behind = (slice?.bowl.steps.at(-1) ?? 0) < frame.reached;
    const resting = frame.status === "playing" && performance.now() - (slice?.at ?? 0) < STALE_MS;
    if (slice?.run !== run.id || (behind && !resting)) {
      const bowl = await api("GET", `/runs/${run.id}/bowl`);
      slice = { run: run.id, at: performance.now(), bowl };
    }
    show(root, { held: "" });
    chart.plot(slice.bowl, frame.step);
  };
}
