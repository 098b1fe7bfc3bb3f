import { act, el, find, show } from "../../lib/dom.js";
import { fixed, significant } from "../../lib/format.js";
import { datasetTitle, t } from "../../lib/i18n.js";
import { loadPlotly } from "../../lib/plotly.js";
import { api } from "../../net/api.js";
import { Lines, RUN_COLOURS } from "../../views/lines.js";

/** @import {BoardEntry, Contest} from "../../state/types.js" */

const OTHERS = "#c4c8cf";

/** @param {Contest} contest */
function titleOf({ dataset, built_in, features, hidden, entries }) {
  const parts = [
    datasetTitle({ name: dataset, built_in }),
    features === "pretrained" && t("Pretrained"),
    hidden.length ? `${t("Network")} ${hidden.join("–")}` : t("One neuron"),
  ];
  return `${parts.filter(Boolean).join(" · ")} (${entries.length})`;
}

/** @param {BoardEntry["alphas"]} alphas */
function alphasInFull(alphas) {
  return alphas.map(([step, value]) => {
    const alpha = significant(value);
    return el("div", {}, step ? t("{alpha} from step {step}", { alpha, step }) : alpha);
  });
}

/**
 * The students' own curves. The lowest few are named; the rest are a grey crowd behind them.
 * @param {import("./teacher.js").Tab} tab
 * @returns {(room: import("../../state/types.js").Room) => Promise<void>}
 */
export function mountBoard({ root, send }) {
  const chart = new Lines(find(".chart", root));
  const choice = find("select", root, HTMLSelectElement);
  /** @type {Contest[]} */
  let contests = [];
  let [shown, followed] = ["", ""];

  function draw() {
    const entries = contests.find(({ id }) => id === choice.value)?.entries ?? [];
    show(root, {
      board: entries.length
        ? t("Curves sent in: {count}. Is the lowest J also best on the test?", {
            count: entries.length,
          })
        : t("Students try their own α on their phones, and send the curve here."),
    });
    for (const part of [chart.element, find("table", root), find(".contests", root)]) {
      part.hidden = !entries.length;
    }
    const curves = entries.map(({ curve, alphas }, i) => {
      const last = `${alphas.length > 1 ? "→ " : ""}${significant(alphas[alphas.length - 1][1])}`;
      return {
        series: curve,
        label: i < RUN_COLOURS.length ? last : "",
        colour: RUN_COLOURS[i] ?? OTHERS,
      };
    });
    chart.plot(curves.reverse(), { title: t("cost J"), log: true });
    find("tbody", root).replaceChildren(
      ...entries.map(({ alphas, step, J, test_J }, i) => {
        const cells = [String(step), fixed(J), test_J === null ? "—" : fixed(test_J)];
        return el(
          "tr",
          { style: `color: ${RUN_COLOURS[i] ?? "inherit"}` },
          el("td", {}, ...alphasInFull(alphas)),
          ...cells.map((text) => el("td", {}, text)),
        );
      }),
    );
  }

  choice.addEventListener("change", draw);
  act(root, {
    "clear-board": () =>
      confirm(t("Remove every curve from the board?")) && send("DELETE", "/board"),
  });

  return async ({ code, run, board_version }) => {
    if (shown === `${code} ${run} ${board_version}`) return;
    [contests] = await Promise.all([api("GET", `/rooms/${code}/board`), loadPlotly()]);
    // The teacher's choice holds until the class moves to another run.
    const chosen = followed === run ? choice.value : "";
    [shown, followed] = [`${code} ${run} ${board_version}`, run];
    choice.replaceChildren(
      ...contests.map((contest) =>
        el("option", { value: contest.id, selected: contest.id === chosen }, titleOf(contest)),
      ),
    );
    draw();
  };
}
