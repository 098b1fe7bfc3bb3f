import { t } from "../lib/i18n.js";
import { Refusal } from "../lib/notice.js";
import { api, ignoreRefusal } from "./api.js";

/**
 * Runs are started by their dataset's name, which another tab may have changed.
 * @param {{id: string, name: string} | undefined} dataset
 */
export async function presentName(dataset) {
  /** @type {import("../state/types.js").Dataset[]} */
  const datasets = await api("GET", "/datasets");
  const found =
    datasets.find(({ id }) => id === dataset?.id) ??
    (await api("GET", `/datasets/${dataset?.id}/present`).catch(ignoreRefusal));
  if (!found)
    throw new Refusal(
      t("The dataset “{name}” has been deleted.", { name: dataset?.name ?? "" }),
      404,
    );
  return found.name;
}

/** @param {{built_in: string | null}} dataset */
export function isBuiltIn({ built_in }) {
  return built_in !== null;
}
