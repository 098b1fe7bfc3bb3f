import { el, find, show } from "../../../lib/dom.js";
import { significant } from "../../../lib/format.js";
import { classNames, t } from "../../../lib/i18n.js";
import { pixelAt } from "../../../lib/keys.js";
import { workedUpdate } from "../../../lib/worked.js";
import { api } from "../../../net/api.js";
import { Lines } from "../../../views/lines.js";
import { Thumbnails } from "../../../views/thumbnails.js";

const CHANNEL_COLOURS = ["#c62828", "#14804a", "#3f3fb5"];

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root, focus, inspect }) {
  const chart = new Lines(find(".chart", root));
  const pulls = new Thumbnails(find("[data-list=pulls]", root));
  const fields = ["row", "column"].map((name) => find(`[name=${name}]`, root, HTMLInputElement));
  root.addEventListener("input", () => {
    focus.set({ pixel: pixelAt(fields[0].valueAsNumber, fields[1].valueAsNumber) });
  });

  return async ({ run, frame }) => {
    const { row, column } = focus.pixel;
    for (const [i, field] of fields.entries()) {
      if (field !== document.activeElement) field.valueAsNumber = [row, column][i];
    }
    const path = /** @type {const} */ (`/runs/${run.id}/pixels/${row}/${column}`);
    const [report, trail] = await Promise.all([
      api("GET", `${path}?step=${frame.step}`),
      api("GET", `${path}/trail`),
    ]);
    const { step, alpha, w, dw } = report;
    const { l2 } = run.recipe;
    const terms = w.map((weight) => significant(l2 * weight, 6)).join("; ");
    show(root, {
      penalty: l2 ? t("The L2 penalty adds λ·w to dw as well: {terms}.", { terms }) : "",
      title: t("Pixel ({row}, {column}), from step {step} to {next}: w − α·dw", {
        row,
        column,
        step,
        next: step + 1,
      }),
    });
    find("[data-list=updates]", root).replaceChildren(
      ...[..."RGB"].map((channel, i) => {
        const [arithmetic, result] = workedUpdate(w[i], alpha, dw[i]).split(/(?<=[=≈] )/);
        return el("li", {}, `${channel}: ${arithmetic}`, el("b", {}, result));
      }),
    );
    pulls.show(
      report.pulls.map(({ picture, y, terms }) => ({
        src: `/api/runs/${run.id}/pictures/${picture}.png`,
        y,
        caption: [`№ ${picture}`, ...terms.map((value) => significant(value, 2))].join("\n"),
        pick: () => inspect(picture),
      })),
      classNames(run.dataset.classes),
    );
    chart.plot(
      trail.map((series, i) => ({ series, label: "RGB"[i], colour: CHANNEL_COLOURS[i] })),
      { title: "w", dashed: true, step },
    );
  };
}
