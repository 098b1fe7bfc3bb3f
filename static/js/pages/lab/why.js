import { act, find } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { whatItHasSeen } from "../../lib/seen.js";
import { latestOnly, sleep } from "../../lib/timing.js";
import { honestScore } from "../../lib/wording.js";
import { reasonsFor } from "../../net/verdict.js";
import { WhyView } from "../../views/why.js";

const PLAYING_REST_MS = 500;

/**
 * "Why this verdict?" in a dialog, which keeps up with the run while it is open.
 * @param {import("../../net/session.js").Session} session
 * @param {import("../../state/focus.js").Focus} focus
 */
export function mountWhy(session, focus) {
  const dialog = find("#why", document, HTMLDialogElement);
  // Inside the panels it would vanish with them, and leave the page blocked.
  document.body.append(dialog);
  const view = new WhyView(find(".why", dialog));
  let wanted = false;

  const refresh = latestOnly(async () => {
    const [{ shown }, { picture, photo }] = [session, focus];
    if (!wanted || !shown || !picture) return;
    try {
      const reasons = await reasonsFor(shown, picture);
      if (!wanted) return;
      const { run } = shown;
      view.draw({ picture, photo }, reasons, {
        classes: run.classes,
        labels: run.dataset.classes,
        thumbnail: (number) => `/api/runs/${run.id}/pictures/${number}.png`,
        onFeatures: run.recipe.features === "pretrained",
        caution: cautionAbout(shown),
      });
      if (!dialog.open) dialog.showModal();
    } catch (error) {
      close();
      throw error;
    }
    if (shown.frame.status === "playing") await sleep(PLAYING_REST_MS);
  });

  function open() {
    wanted = true;
    refresh();
  }

  function close() {
    wanted = false;
    dialog.close();
  }

  act(dialog, { close });
  dialog.addEventListener("cancel", close);
  dialog.addEventListener("click", ({ target }) => target === dialog && close());
  return { open, close, refresh };
}

/** @param {import("../../net/session.js").Shown} shown */
function cautionAbout({ run, frame }) {
  if (run.classes.join() !== run.dataset.classes.join()) {
    return t("This loaded model has other classes than the dataset, so the scores mean little.");
  }
  const limit =
    run.recipe.features === "pretrained"
      ? whatItHasSeen(run)
      : ["drawn", "negatives"].includes(run.dataset.built_in ?? "") && !run.loaded
        ? t("It has seen only drawings, and does worse on photos.")
        : t("It sees colour and position, not shape.");
  return `${honestScore(frame.test, run.dataset.classes, run.copies)} ${limit}`;
}
