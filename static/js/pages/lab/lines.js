import { act, find, show } from "../../lib/dom.js";
import { typed } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { api } from "../../net/api.js";
import { presentName } from "../../net/datasets.js";
import { keepOriginal, originalOf } from "../../state/originals.js";
import { setInAddress } from "./address.js";
import { FIRST_NETWORK } from "./model.js";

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
 * Why the model on show cannot learn, and the settings that mend it; null if nothing is wrong.
 * @param {import("../../net/session.js").Shown} shown
 * @returns {{why: string, offer: string, settings: import("../../state/settings.js").Settings} | null}
 */
function wayOut({ run, frame }) {
  const { recipe } = run;
  if (frame.diagnosis === "stuck") {
    const why =
      run.dataset.built_in === "negatives"
        ? t(
            "Every picture comes with its negative, so both classes average to the same grey. One neuron finds no difference, and stays at 50%.",
          )
        : t(
            "Both classes average to the same picture, so one neuron finds no difference to learn.",
          );
    return { why, offer: t("Try eight units"), settings: FIRST_NETWORK };
  }
  if (run.loaded || !["dead", "alike"].includes(frame.diagnosis)) return null;
  if (recipe.start === "zeros") {
    return {
      why: t("Units that start from zeros all get the same gradient, so nothing tells them apart."),
      offer: t("Start from random weights"),
      settings: { ...recipe, start: null },
    };
  }
  if (frame.alphas.some(([step, alpha]) => step < frame.step && alpha > run.default_alpha)) {
    return {
      why: t("A whole layer has died: long steps threw its units to where their slope is zero."),
      offer: t("Start again with α = {alpha}", { alpha: typed(run.default_alpha) }),
      settings: recipe,
    };
  }
  return {
    why: t("A whole layer is dead: its units have zero slope on every training picture."),
    offer: t("Try another random start"),
    settings: { ...recipe, seed: (recipe.seed + 1) % 2 ** 32 },
  };
}

/** @param {import("../../net/session.js").Session} session */
async function takeWayOut(session) {
  const { shown } = session;
  const way = shown && shown.run.id === session.run?.id && wayOut(shown);
  if (!way) return;
  await session.start({ ...way.settings, dataset: await presentName(shown.run.dataset) });
  await session.control("play");
}

/**
 * The lines above the panels: where a link came from, a branch, a change of α still to come,
 * and a model that cannot learn.
 * @type {import("./panels.js").Mount}
 */
export function mount({ session }) {
  const root = find("#lines");
  const [branch, planned] = [find("#branch", root), find("#planned", root)];
  const stuck = find("#stuck", root);
  let look = document.getElementById("look");
  let arrival = "";

  /** @param {Promise<void> | undefined} command after which the pressed button is gone */
  async function thenToPlay(command) {
    await command;
    find("#controls .play").focus({ preventScroll: true });
  }
  act(root, {
    original: () => thenToPlay(returnToOriginal(session)),
    mend: () => thenToPlay(takeWayOut(session)),
    keep: () => thenToPlay(session.change({ alpha: session.shown?.frame.alpha })),
  });

  return ({ run, frame }) => {
    const { original } = session;
    const next = frame.alphas.find(([step]) => step > frame.step);
    if (branch.hidden !== !original) branch.hidden = !original;
    if (planned.hidden !== !next) planned.hidden = !next;
    const way = wayOut({ run, frame });
    if (stuck.hidden !== !way) stuck.hidden = !way;
    show(root, {
      why: way?.why ?? "",
      offer: way?.offer ?? "",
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
