import { t } from "../../lib/i18n.js";
import { notify } from "../../lib/notice.js";
import { api } from "../../net/api.js";
import { keepCurrent } from "../../net/current.js";

/** @import {Run} from "../../state/types.js" */

/**
 * Take up, and announce, the names that another tab gives to the run on show and its dataset.
 * @param {import("../../net/session.js").Session} session
 */
export function followRenames(session) {
  /** @type {Pick<Run, "id" | "name" | "dataset"> | null} */
  let known = null;
  session.on("run", () => {
    known = session.run;
  });
  async function ask() {
    if (!known) return null;
    /** @type {Run} */
    const { id, name, dataset } = await api("GET", `/runs/${known.id}`);
    return { id, name, dataset };
  }
  keepCurrent(ask, (present) => {
    if (!present || present.id !== known?.id) return;
    const [old, { name }] = [known.dataset.name, present.dataset];
    if (old !== name) notify(t("The dataset “{old}” is now called “{name}”.", { old, name }));
    else if (known.name === present.name) return;
    else notify(t("This run is now called “{name}”.", { name: present.name }));
    known = present;
    session.relabel(present);
  });
}
