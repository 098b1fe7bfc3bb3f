import { el, find, show } from "../lib/dom.js";
import { roughPercent } from "../lib/format.js";
import { classNames, t } from "../lib/i18n.js";
import { drawPicture } from "../lib/pixels.js";
import { whatItHasSeen } from "../lib/seen.js";

/** @import {Answer, Run, Score} from "../state/types.js" */
/** @typedef {Answer<"POST", "/runs/id/teaching">} Taught */
/** @typedef {{pixels: Uint8Array, photo?: HTMLCanvasElement | null}} Face */
/** @typedef {{before: Taught, label: number, after: number[], step: number, test: Score}} Result */

/** @param {string} fate */
function remarkOn(fate) {
  /** @type {Record<string, string>} */
  const remarks = {
    corrected: t("Your earlier answer is replaced."),
    known: t("Already a training picture with this answer."),
    disputed: t("Not added: the dataset has it in the other class."),
    test: t("Not added: it is a test picture, and the test must stay unseen. Choose your own."),
  };
  return remarks[fate] ?? "";
}

/**
 * @param {number} p
 * @param {number} label
 */
const isRight = (p, label) => (label ? p > 0.5 : p < 0.5);

/** @param {Result} result */
function conclusions({ before, label, after, step, test }) {
  const learnt = before.pictures.flatMap(({ fate, p }, i) =>
    fate === "added" || fate === "corrected" ? [[p, after[i]]] : [],
  );
  if (!learnt.length) return [t("Nothing was added.")];
  const [was, now] = [0, 1].map((i) => learnt.filter((p) => isRight(p[i], label)).length);
  const total = learnt.length;
  return [
    total > 1 &&
      t("Of these {total}, it got {was} right before and gets {now} now.", { total, was, now }),
    now < total &&
      t("It is still wrong on: {count}. It may need more pictures like these, or more steps.", {
        count: total - now,
      }),
    now > 0 &&
      t(
        "Being right on a picture that it has trained on proves little. Try one that it has not seen.",
      ),
    test.total > 0 &&
      t(
        "Test pictures right, of the same {total}: {was} before (step {first}), {now} now (step {step}).",
        {
          total: test.total,
          was: before.test.right,
          first: before.step,
          now: test.right,
          step,
        },
      ),
  ];
}

/** The dialog "Teach it". */
export class TeachView {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
  }

  /**
   * @param {Run} run
   * @param {Answer<"GET", "/runs/id/teaching">} seen
   */
  drawSeen(run, { taught, copy, present }) {
    const [zero, one] = classNames(run.dataset.classes);
    show(this.root, {
      one,
      zero,
      seen: whatItHasSeen(run),
      copy: copy
        ? t("Pictures that you have taught: {count}, in your working copy “{name}”.", {
            count: taught,
            name: copy,
          })
        : t("Pictures go into your own working copy of the dataset. The original never changes."),
    });
    find("[data-do=undo]", this.root).hidden = !(present && taught);
  }

  /**
   * @param {Face[]} faces
   * @param {Run} run
   * @param {Result} [result]
   */
  drawPictures(faces, run, result) {
    const names = classNames(run.dataset.classes);
    /** @param {number} p */
    const verdict = (p) => {
      if (p === 0.5) return t("Don’t know");
      const mark = isRight(p, result?.label ?? 0) ? "✓" : "✗";
      return `${names[Number(p > 0.5)]}, ${roughPercent(Math.max(p, 1 - p))}\u00a0${mark}`;
    };
    const items = faces.map(({ pixels, photo }, i) => {
      const canvas = el("canvas", { "aria-hidden": "true", width: 352, height: 352 });
      if (photo) canvas.getContext("2d")?.drawImage(photo, 0, 0, canvas.width, canvas.height);
      else drawPicture(canvas, pixels);
      if (!result) return el("li", {}, canvas);
      const { p, fate } = result.before.pictures[i];
      return el(
        "li",
        { "data-fate": fate },
        canvas,
        el("span", {}, t("Before: {verdict}", { verdict: verdict(p) })),
        el("b", {}, t("Now: {verdict}", { verdict: verdict(result.after[i]) })),
        el("span", {}, remarkOn(fate)),
      );
    });
    find(".offered", this.root).replaceChildren(...items);
    this.say(...(result ? conclusions(result) : []));
  }

  /** @param {(string | false)[]} sentences */
  say(...sentences) {
    const lines = sentences.flatMap((sentence) => (sentence ? [el("p", {}, sentence)] : []));
    find(".outcome", this.root).replaceChildren(...lines);
  }
}
