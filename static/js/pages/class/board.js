import { el, find, show } from "../../lib/dom.js";
import { fixed, significant } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { loadPlotly } from "../../lib/plotly.js";
import { api } from "../../net/api.js";
import { Lines, RUN_COLOURS } from "../../views/lines.js";

const OTHERS = "#c4c8cf";

/**
 * The students' own curves. The lowest few are named; the rest are a grey crowd behind them.
 * @param {import("./teacher.js").Tab} tab
 * @returns {(room: import("../../state/types.js").Room) => Promise<void>}
 */
export function mountBoard({ root }) {
  const chart = new Lines(find(".chart", root));
  let shown = "";

  return async ({ code, board_version }) => {
    if (shown === `${code} ${board_version}`) return;
    const [entries] = await Promise.all([api("GET", `/rooms/${code}/board`), loadPlotly()]);
    shown = `${code} ${board_version}`;
    show(root, {
      board: entries.length
        ? t("Curves sent in: {count}. Is the lowest J also best on the test?", {
            count: entries.length,
          })
        : t("Students try their own α on their phones, and send the curve here."),
    });
    chart.element.hidden = find("table", root).hidden = !entries.length;
    const curves = entries.map(({ curve, alpha }, i) => ({
      series: curve,
      label: i < RUN_COLOURS.length ? significant(alpha) : "",
      colour: RUN_COLOURS[i] ?? OTHERS,
    }));
    chart.plot(curves.reverse(), { title: t("cost J"), log: true });
    find("tbody", root).replaceChildren(
      ...entries.map(({ alpha, step, J, test_J }, i) => {
        const cells = [
          significant(alpha),
          String(step),
          fixed(J),
          test_J === null ? "—" : fixed(test_J),
        ];
        const style = `color: ${RUN_COLOURS[i] ?? "inherit"}`;
        return el("tr", { style }, ...cells.map((text) => el("td", {}, text)));
      }),
    );
  };
}
