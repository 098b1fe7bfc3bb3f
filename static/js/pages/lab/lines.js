import { act, find, show } from "../../lib/dom.js";
import { typed } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { api } from "../../net/api.js";
import { presentName } from "../../net/datasets.js";
import { keepOriginal, originalOf } from "../../state/originals.js";
import { setInAddress } from "./address.js";

/** @param {import("../../net/session.js").Session} session */
function returnToOriginal(session) {
  const { original, run: branch } = session;
  if (!original) return;
  return session.open(async () => {
    const { id, step, settings } = original;
    const seek = /** @type {const} */ ({ action: "seek", step });
    try {
      return await api("POST", `/runs/${id}/control`, seek);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 404)) throw error;
    }
    // A guest holds only a few runs. Training is repeatable, so the same settings bring it back.
    const dataset = await presentName(branch?.dataset);
    const anew = await api("POST", "/runs", { ...settings, dataset });
    const earlier = originalOf(id);
    if (earlier) keepOriginal(anew.id, earlier);
    return anew.reached < step ? anew : api("POST", `/runs/${anew.id}/control`, seek);
  });
}

/**
 * The lines above the panels: where a link came from, a branch, and a change of α still to come.
 * @type {import("./panels.js").Mount}
 */
export function mount({ session }) {
  const root = find("#lines");
  const [branch, planned] = [find("#branch", root), find("#planned", root)];
  let look = document.getElementById("look");
  let arrival = "";

  /** @param {Promise<void> | undefined} command after which the pressed button is gone */
  async function thenToPlay(command) {
    await command;
    find("#controls .play").focus({ preventScroll: true });
  }
  act(root, {
    original: () => thenToPlay(returnToOriginal(session)),
    keep: () => thenToPlay(session.change({ alpha: session.shown?.frame.alpha })),
  });

  return ({ run, frame }) => {
    const { original } = session;
    const next = frame.alphas.find(([step]) => step > frame.step);
    if (branch.hidden !== !original) branch.hidden = !original;
    if (planned.hidden !== !next) planned.hidden = !next;
    show(root, {
      branch: original
        ? t("This is a branch from step {step}. The faint curve is the original run.", {
            step: original.step,
          })
        : "",
      planned: next
        ? t("At step {step}, α changes to {alpha}.", { step: next[0], alpha: typed(next[1]) })
        : "",
    });

    // The chapter's words are about the run that its link made. The way back stays.
    if (!look) return;
    const now = JSON.stringify([run.id, frame.alphas]);
    arrival ||= now;
    if (now === arrival) return;
    look.remove();
    look = null;
    setInAddress("from", null);
  };
}
