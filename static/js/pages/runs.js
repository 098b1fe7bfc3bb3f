import { find } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { datasetTitle, language, t } from "../lib/i18n.js";
import { ignoreRepeats } from "../lib/presses.js";
import { alphasInWords, recipeInWords } from "../lib/wording.js";
import { api } from "../net/api.js";
import { keepCurrent } from "../net/current.js";
import { shelf } from "../views/shelf.js";

/** @import {KeptRun} from "../state/types.js" */

const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {KeptRun} run
 * @returns {import("../views/shelf.js").Item}
 */
function item(run) {
  const path = /** @type {const} */ (`/runs/${run.id}`);
  const settings = `${datasetTitle(run.dataset)}, α = ${alphasInWords(run.alphas)}`;
  const title = run.name || settings;
  const result = `${t("Steps")}: ${run.reached}, J = ${fixed(run.J)}`;
  return {
    id: run.id,
    title,
    lines: [
      [
        run.name && settings,
        !run.recipe.hidden.length && t("One neuron"),
        recipeInWords(run.recipe, run.loaded),
        result,
        run.overflowed && t("overflowed"),
      ]
        .filter(Boolean)
        .join(" · "),
      dates.format(run.created * 1000),
    ],
    href: `/?run=${run.id}`,
    model: `/api${path}/model.npz?step=${run.reached}`,
    rename: (name) => api("PATCH", path, { name }).then(list),
    async remove() {
      if (confirm(t("Delete “{name}”?", { name: title }))) await api("DELETE", path).then(list);
    },
  };
}

const showRuns = shelf(find("[data-list=runs]"));
const list = keepCurrent(
  () => api("GET", "/runs"),
  (/** @type {KeptRun[]} */ runs) => {
    find("[data-empty]").hidden = runs.length > 0;
    showRuns(runs.map(item));
  },
);

ignoreRepeats(document.body);
list();
