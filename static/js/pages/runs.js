import { el, find } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { datasetTitle, language, t } from "../lib/i18n.js";
import { alphasInWords, recipeInWords } from "../lib/wording.js";
import { api } from "../net/api.js";
import { shelfItem } from "../views/shelf.js";

/**
 * @typedef {{id: string, name: string, dataset: import("../state/types.js").Dataset,
 *   recipe: import("../state/types.js").Recipe, alphas: [number, number][], reached: number,
 *   J: number, loaded: boolean, overflowed: boolean, created: number}} KeptRun
 */

const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

/** @param {KeptRun} run */
function item(run) {
  const path = `/runs/${run.id}`;
  const settings = `${datasetTitle(run.dataset.name)}, α = ${alphasInWords(run.alphas)}`;
  const title = run.name || settings;
  const result = `${t("Steps")}: ${run.reached}, J = ${fixed(run.J)}`;
  return shelfItem({
    title,
    lines: [
      [
        run.name && settings,
        recipeInWords(run.recipe, run.loaded),
        result,
        run.overflowed && t("overflowed"),
      ]
        .filter(Boolean)
        .join(" · "),
      dates.format(run.created * 1000),
    ],
    href: `/?run=${run.id}`,
    extras: [
      el(
        "a",
        { class: "button", href: `/api${path}/model.npz?step=${run.reached}`, download: true },
        t("The model (.npz)"),
      ),
    ],
    rename: (name) => api("PATCH", path, { name }).then(list),
    async remove() {
      if (confirm(t("Delete “{name}”?", { name: title }))) await api("DELETE", path).then(list);
    },
  });
}

async function list() {
  /** @type {KeptRun[]} */
  const runs = await api("GET", "/runs");
  find("[data-empty]").hidden = runs.length > 0;
  find("[data-list=runs]").replaceChildren(...runs.map(item));
}

list();
