// A network's parts of the weights and gradient panels.

import { floatsOf } from "../../lib/arrays.js";
import { act, el, find, setText, show } from "../../lib/dom.js";
import { fixed, percent } from "../../lib/format.js";
import { classNames, t } from "../../lib/i18n.js";
import { notify } from "../../lib/notice.js";
import { drawPicture, SIDE, tile } from "../../lib/pixels.js";
import { Surface } from "../../lib/surface.js";
import { latestOnly } from "../../lib/timing.js";
import { api, ignoreRefusal } from "../../net/api.js";
import { Faces } from "../../views/features/faces.js";
import { Diagram } from "../../views/network/diagram.js";
import { MOST_LINES } from "../../views/network/painter.js";
import { NOTHING, wholeFlow } from "../../views/network/phases.js";
import { shapeControls } from "../../views/network/shape.js";
import { TileSheet } from "../../views/network/tiles.js";
import { Flowing } from "./flow.js";
import { reshape } from "./model.js";
import { SlowStep } from "./slow-step.js";

/** @import {Mount} from "./model-panel.js" */

/** Weights drift slowly, so while the run plays the stage gets most of the refreshes. */
const PLAYING_REDRAW_MS = 80;

/** @type {Mount} */
export function weights(part, lab) {
  const { session, focus, openTool, repaint } = lab;
  const diagram = new Diagram(part, (unit) => {
    focus.set({ unit });
    if (session.run?.tools.includes("unit")) openTool("unit");
    else notify(t("Only a unit that looks at pixels can be opened. These look at features."));
  });
  const tiles = new TileSheet();
  const faces = new Faces(repaint);
  const flowing = new Flowing(lab, repaint);
  const slow = new SlowStep(lab, flowing);
  const showShape = shapeControls(part, (change) => reshape(session, change));
  const [output, go, words] = [".net-output", "[data-do=slow]", ".net-words"].map((selector) =>
    find(selector, part),
  );
  let drawn = 0;
  const noise = find("[name=noise]", part, HTMLInputElement);
  noise.addEventListener("change", repaint);
  act(part, {
    another: () => flowing.another(),
    yours() {
      flowing.yours = !flowing.yours;
      repaint();
    },
    slow: () => ("slow" in part.dataset ? slow.next() : slow.start()),
    stop() {
      slow.stop();
      go.focus();
    },
  });

  return ({ run, frame }) => {
    if (!frame.network) return;
    showShape(run.recipe);
    flowing.noisy = noise.checked;
    flowing.refresh();
    const slowed = slow.phase({ run, frame });
    if (frame.status === "playing" && performance.now() - drawn < PLAYING_REDRAW_MS) return;
    drawn = performance.now();

    const latest = flowing.latest?.run === run.id ? flowing.latest : null;
    const phase = slowed ?? (latest ? wholeFlow(latest.flow) : NOTHING);
    const weights = frame.network.weights.map(floatsOf);
    tiles.fill(phase.nudges ?? ((flowing.noisy && latest?.flow.weights) || frame.network.tiles));
    const onFeatures = run.recipe.features === "pretrained";
    const faced = onFeatures && !phase.nudges && !noise.checked;
    tiles.faces = faced ? faces.of(run.id, frame.network.leads) : [];
    part.classList.toggle("on-features", onFeatures);
    diagram.draw({ ...phase, tiles, weights, dead: frame.network.dead });
    if (latest) drawPicture(tile(part, "input"), latest.pixels);

    const { answer } = phase;
    const side = answer?.z ? Number(answer.z > 0) : null;
    output.dataset.side = String(side);
    part.toggleAttribute("data-slow", Boolean(slowed));
    words.ariaLive = slowed ? "polite" : null;
    const blank = !(frame.step || slowed || noise.checked || run.loaded);
    setText(
      words,
      blank
        ? t("Each square is a unit, blank until it learns something. Press Play.")
        : phase.words,
    );
    const yours = find("[data-do=yours]", part);
    yours.hidden = !focus.picture;
    yours.ariaPressed = String(flowing.yours);
    const onward = slowed?.at === slowed?.total ? t("Done") : t("Next");
    show(part, {
      z: answer ? fixed(answer.z, Math.abs(answer.z) < 100 ? 2 : 0) : "?",
      said: side === null ? "" : classNames(run.classes)[side],
      sure: answer && side !== null ? percent(side ? answer.p : 1 - answer.p) : "",
      slow: slowed ? `${onward} ${slowed.at}/${slowed.total}` : t("One step, slowly"),
      features: faced
        ? t(
            "The units get the picture as 576 features from a fixed network. Each shows a patch that excites the feature whose weight has grown most.",
          )
        : t(
            "The units get the picture as 576 features from a fixed network. Each shows its 576 numbers, 24 to a row.",
          ),
      lines: weights.some((W) => W.length > MOST_LINES)
        ? t("the {count} strongest of each layer", { count: MOST_LINES })
        : "",
    });
  };
}

/** @type {Mount} */
export function gradient(part, { session }) {
  const surface = new Surface(find(".net-nudges", part));
  const tiles = new TileSheet();
  let fetched = "";
  const refresh = latestOnly(async () => {
    if (!session.shown?.frame.network) return;
    const { run, frame } = session.shown;
    const path = /** @type {const} */ (`/runs/${run.id}/backflow?step=${frame.step}`);
    const back = path !== fetched && (await api("GET", path).catch(ignoreRefusal));
    if (!back) return;
    fetched = path;
    tiles.fill(back.nudges);
    const pictures = back.signals[0].map((_, index) => {
      const canvas = el("canvas", { width: SIDE, height: SIDE });
      const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      tiles.draw(pen, index, { x: SIDE / 2, y: SIDE / 2, size: SIDE });
      return canvas;
    });
    const { width, height, element } = surface;
    const across = Math.ceil(Math.sqrt((pictures.length * width) / height));
    element.style.setProperty("--across", String(Math.min(across, pictures.length)));
    element.replaceChildren(...pictures);
  }, 200);
  return () => surface.draw(refresh);
}
