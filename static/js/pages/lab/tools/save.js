import { act, find, findAll, isHost, onFiles } from "../../../lib/dom.js";
import { classNames, datasetTitle, t } from "../../../lib/i18n.js";
import { notify } from "../../../lib/notice.js";
import { api, ignoreRefusal } from "../../../net/api.js";
import { isBuiltIn, presentName } from "../../../net/datasets.js";
import { openClass } from "../../../net/lead.js";
import { writeSettings } from "../../../state/settings.js";
import { settingsShown } from "../address.js";

/** @param {import("../../../state/types.js").Run} run of a model that was just loaded */
function arrival(run) {
  if (run.classes.join() !== run.dataset.classes.join()) {
    return t("The model is loaded. It can judge pictures, but no dataset here has its classes.");
  }
  const name = datasetTitle(run.dataset);
  const positive = classNames(run.classes)[1];
  return t("The model is loaded: it is step 0 of a run on “{name}”, where y = 1 is “{positive}”.", {
    name,
    positive,
  });
}

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root, session, refresh }) {
  const link = find("[name=link]", root, HTMLInputElement);
  link.addEventListener("focus", () => link.select());

  if (isHost) {
    const chooser = find("[name=model]", root, HTMLInputElement);
    act(root, { load: () => chooser.click() });
    onFiles(chooser, async ([file]) => {
      const form = new FormData();
      form.append("file", file.slice(0, 1_000_001)); // enough for the server to see it is too large
      form.append("dataset", await presentName(session.run?.dataset));
      await session.open(() => api("POST", "/runs/from-model", form));
      scrollTo(0, 0);
      if (session.run?.loaded) notify(arrival(session.run));
    });
  }

  // The teacher's own 127.0.0.1 would mean each student's own device.
  let origin = link.dataset.outside || location.origin;
  openClass().then((room) => {
    if (room) origin = new URL(room.url).origin;
    refresh();
  }, ignoreRefusal);

  return (shown) => {
    find("[data-private]", root).hidden = isBuiltIn(shown.run.dataset) || shown.run.loaded;
    for (const download of findAll("[data-file]", root)) {
      download.setAttribute("href", `/api/runs/${shown.run.id}/${download.dataset.file}`);
    }
    const address = shown.run.loaded
      ? t("A link cannot hold a loaded model: send its file.")
      : `${origin}/?${writeSettings(settingsShown(shown))}`;
    if (link.value !== address) link.value = address;
  };
}
