// One neuron on pretrained features: picture → fixed network → 576 numbers → z.

import { clamp, floatsOf } from "../../lib/arrays.js";
import { find, show } from "../../lib/dom.js";
import { fixed, significant, term } from "../../lib/format.js";
import { classNames, t } from "../../lib/i18n.js";
import { drawPicture, tile } from "../../lib/pixels.js";
import { whatItHasSeen } from "../../lib/seen.js";
import { Surface } from "../../lib/surface.js";
import { latestOnly } from "../../lib/timing.js";
import { api, ignoreRefusal } from "../../net/api.js";
import { askAbout } from "../../net/sharp.js";
import { ACROSS, drawGrid } from "../features/grid.js";
import { Ranking } from "../features/ranking.js";

/** @import {Mount} from "../../pages/lab/model-panel.js" */

/** Weights drift slowly, so while the run plays the stage gets most of the refreshes. */
const PLAYING_REDRAW_MS = 150;

/**
 * The feature under a pointer or the keyboard's focus: a strip, or a square of a grid.
 * @param {Event} event
 */
function featureAt(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event instanceof MouseEvent && ["x", "w"].includes(target.dataset.picture ?? "")) {
    const [row, column] = [event.offsetY, event.offsetX].map((offset) =>
      clamp(Math.floor((ACROSS * offset) / target.clientWidth), 0, ACROSS - 1),
    );
    return row * ACROSS + column;
  }
  const strip = target.closest("li")?.dataset.feature;
  return strip ? Number(strip) : null;
}

/** @type {Mount} */
export function weights(part, { session, focus, repaint }) {
  const ranking = new Ranking(find(".ranking", part), "w");
  const [end, input] = [find(".pipeline-end", part), tile(part, "input")];
  /** @type {Float32Array | null} */
  let x = null;
  /** @type {unknown[]} what x is of */
  let asked = [];
  /** @type {number | null} */
  let pointed = null;
  let [drawn, described] = [0, ""];

  const look = latestOnly(async () => {
    const [{ run }, { picture, photo }] = [session, focus];
    if (!picture || run?.recipe.features !== "pretrained") return;
    if ([run.id, picture, photo].every((each, i) => each === asked[i])) return;
    asked = [run.id, picture, photo];
    const values = await askAbout(run, picture, (body) =>
      api("POST", `/runs/${run.id}/features`, body),
    ).catch(ignoreRefusal);
    x = values ? floatsOf(values) : null;
    if (!x) setTimeout(() => asked.splice(0), 2000);
    drawGrid(tile(part, "x"), x ?? new Float32Array(ACROSS ** 2), false);
    if (photo) {
      input.width = input.height = 224;
      input.getContext("2d")?.drawImage(photo, 0, 0, input.width, input.height);
    } else drawPicture(input, picture);
    repaint();
  }, 300);

  for (const type of ["pointermove", "pointerdown", "focusin"]) {
    part.addEventListener(type, (event) => {
      if (pointed === featureAt(event)) return;
      pointed = featureAt(event);
      repaint();
    });
  }

  return ({ run, frame }) => {
    if (!frame.w) return;
    look();
    if (frame.status === "playing" && performance.now() - drawn < PLAYING_REDRAW_MS) return;
    drawn = performance.now();
    const w = floatsOf(frame.w);
    drawGrid(tile(part, "w"), w, true);
    ranking.draw({ run, frame }, w, x);
    const names = classNames(run.classes);
    if (described !== run.id) {
      described = run.id;
      show(part, {
        high: t("For “{name}”", { name: names[1] }),
        low: t("Against"),
        blank: t("No feature votes yet: every weight is zero. Press Play."),
        seen: whatItHasSeen(run),
      });
    }
    if (!x) return show(part, { z: "?", said: "", sum: "", pointed: "" });
    const sum = x.reduce((total, value, i) => total + value * w[i], 0);
    const z = sum + frame.b;
    end.dataset.side = z ? String(Number(z > 0)) : "";
    const i = pointed;
    show(part, {
      z: fixed(z, Math.abs(z) < 100 ? 2 : 0),
      said: z ? names[Number(z > 0)] : t("Not sure"),
      sum:
        i === null
          ? `z = x·w + b = ${fixed(sum, 3)} + ${term(fixed(frame.b, 3))} ≈ ${fixed(z, 2)}`
          : `x·w = ${significant(x[i], 3)} · ${term(significant(w[i], 3))} ≈ ${significant(x[i] * w[i], 2)}`,
      pointed: i === null ? "" : `${t("Feature {number}", { number: i })}: `,
    });
  };
}

/** @type {Mount} */
export function gradient(part) {
  const ranking = new Ranking(find(".ranking", part), "dw");
  const surface = new Surface(ranking.root);
  show(part, {
    high: t("w will fall"),
    low: t("w will rise"),
    blank: t("Blank: every slope is zero, so w stays put."),
  });
  return (shown) => {
    const { dw } = shown.frame;
    if (dw) surface.draw(() => ranking.draw(shown, floatsOf(dw)));
  };
}
