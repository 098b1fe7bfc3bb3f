import { find } from "../lib/dom.js";
import { classNames, datasetTitle, t } from "../lib/i18n.js";
import { ignoreRepeats } from "../lib/presses.js";
import { api } from "../net/api.js";
import { keepCurrent } from "../net/current.js";
import { isBuiltIn } from "../net/datasets.js";
import { shelf } from "../views/shelf.js";
import { offerClassic } from "./classic.js";
import { mountChoosing } from "./datasets/choosing.js";
import { Importer, labAddress } from "./datasets/importer.js";

/** @import {Dataset} from "../state/types.js" */

const importer = new Importer();

/** @param {Dataset} dataset */
async function remove({ id, name }) {
  /** @type {{dataset: Dataset}[]} */
  const runs = await api("GET", "/runs");
  const count = runs.filter(({ dataset }) => dataset.id === id).length;
  const question = count
    ? t("Delete “{name}” together with the runs that use it ({count})?", { name, count })
    : t("Delete “{name}”?", { name });
  if (confirm(question)) await api("DELETE", `/datasets/${id}?with_runs=${count > 0}`).then(list);
}

/**
 * @param {Dataset} dataset
 * @returns {import("../views/shelf.js").Item}
 */
function item(dataset) {
  const { id, name, m_train, m_test } = dataset;
  const [zero, one] = classNames(dataset.classes);
  return {
    id,
    name,
    title: datasetTitle(dataset),
    lines: [
      `y = 1: ${one} · y = 0: ${zero}`,
      t("Training pictures: {m_train} · test pictures: {m_test}", { m_train, m_test }),
    ],
    href: labAddress(name),
    cover: `/api/datasets/${id}/cover.png`,
    edit: () => importer.edit(dataset),
    ...(!isBuiltIn(dataset) && {
      rename: (renamed) => api("PATCH", `/datasets/${id}`, { name: renamed }).then(list),
      remove: () => remove(dataset),
    }),
  };
}

const showDatasets = shelf(find("[data-list=datasets]"));
const list = keepCurrent(
  () => api("GET", "/datasets"),
  (/** @type {Dataset[]} */ datasets) => {
    showDatasets(datasets.map(item));
    offerClassic(datasets, () => list());
  },
);

ignoreRepeats(document.body);
mountChoosing(importer);
list();
