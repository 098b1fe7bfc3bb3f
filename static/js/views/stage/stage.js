import { clamp, reachOf } from "../../lib/arrays.js";
import { find, findAll, show } from "../../lib/dom.js";
import { Glide, still } from "../../lib/glide.js";
import { t } from "../../lib/i18n.js";
import { roundUp } from "../../lib/scales.js";
import { Surface } from "../../lib/surface.js";
import { onNextPaint } from "../../lib/timing.js";
import { Layout } from "./layout.js";
import { Painter } from "./painter.js";
import { Pointer } from "./pointer.js";
import { scoreInWords } from "./score.js";

/**
 * @typedef {object} Scene the training or the test pictures, at one step
 * @property {string} cast changes when the pictures do
 * @property {boolean} test
 * @property {boolean} playing
 * @property {Float32Array[]} marks z of all pictures of y = 0, and of y = 1
 * @property {number[][]} [numbers] which picture each mark is, if that is known
 * @property {{y: number, cell: number, number?: number}[]} sample those with a cell in the sheet
 * @property {Float32Array} z of the sample
 * @property {string | null} sheet the thumbnails' address; without one they are dots
 * @property {string[]} names of y = 0 and y = 1
 * @property {import("../../state/types.js").Score} score
 * @property {import("../../state/types.js").Copies} copies
 * @property {boolean} [squared] the loss is one whose dz is not ŷ − y
 */
/** @typedef {{index: number, y: number, x: number, top: number}} Standing a thumbnail on show */
/**
 * @typedef {object} Hooks
 * @property {() => void} onSide `test` has changed
 * @property {(number: number, open: boolean) => void} [onPick]
 * @property {(number: number) => string} [addressOf] a picture that is not in the sheet
 * @property {(layout: Layout, reach: number | null) => boolean} [curve] whether something under
 *   the canvas shows the curve; `reach` is null while the axis moves
 */

const LEAST_REACH = 4;
const LARGEST_Z = 1e30; // an overflowing run's z may be infinite in 32 bits
const SETTLE_MS = 45;
const RESCALE_MS = 500;

/** Pictures standing on their true label, at their z, around the sigmoid. */
export class Stage {
  /** Whether the user has asked for the test pictures. */
  test = false;
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Painter | null} */
  #painter = null;
  #marks = [new Glide(), new Glide()];
  #z = new Glide();
  #logReach = new Glide();
  #reach = LEAST_REACH;
  #undecided = true;
  /** @type {Standing[][]} */
  #rows = [];
  /** @type {{image: CanvasImageSource, z: Glide} | null} */
  #yours = null;
  #sheet = new Image();
  #arrived = 0;
  #glideMs = 0;
  #painted = 0;
  #repaint = onNextPaint(() => this.#paint());

  /**
   * @param {HTMLElement} root
   * @param {Hooks} hooks
   */
  constructor(root, hooks) {
    this.root = root;
    this.hooks = hooks;
    this.surface = new Surface(find(".stage-field", root));
    this.pointer = new Pointer(this.surface, find(".stage-told", root), hooks, this.#repaint);
    this.surface.draw(() => this.#measure());
    this.sides = findAll(".stage-sides button", root);
    for (const [i, button] of this.sides.entries()) {
      button.addEventListener("click", () => {
        this.test = i === 1;
        hooks.onSide();
      });
    }
  }

  /**
   * @param {Scene} scene
   * @param {boolean} hasTest
   */
  show(scene, hasTest) {
    const [before, now] = [this.#scene, performance.now()];
    const same = before?.cast === scene.cast && before.test === scene.test;
    this.#scene = scene;
    if (scene.sheet !== before?.sheet) this.#fetchSheet();

    // Frames come evenly while a run plays, so each glide lasts until the next one is due.
    const steady = same && before.playing && scene.playing;
    const ms = steady ? Math.min(2200, 1.15 * (now - this.#arrived)) : 160;
    [this.#arrived, this.#glideMs] = [now, ms];
    let most = Math.max(...scene.marks.map(reachOf));
    if (most > LARGEST_Z) {
      most = LARGEST_Z;
      const capped = (/** @type {Float32Array} */ values) =>
        values.map((z) => clamp(z, -most, most));
      [scene.z, scene.marks] = [capped(scene.z), scene.marks.map(capped)];
    }
    this.#undecided = most === 0;
    this.#z.aim(scene.z, same ? ms : 0);
    for (const y of [0, 1]) this.#marks[y].aim(scene.marks[y], same ? ms : 0);

    // While it plays, the axis shrinks only for a large gain, or a zigzag would shake it.
    const reach = most < 10 ? Math.ceil(Math.max(LEAST_REACH, most)) : roundUp(most);
    const rescale = reach > this.#reach || reach < this.#reach * (scene.playing ? 0.3 : 1);
    if (rescale || !before) {
      this.#reach = reach;
      this.#logReach.aim(Float32Array.of(Math.log(reach)), before ? RESCALE_MS : 0);
    }
    if (!same) {
      this.pointer.clear();
      this.#deal();
    }
    this.#write(scene, hasTest);
    this.#repaint();
  }

  /** @param {{image: CanvasImageSource, z: number} | null} yours the user's own picture */
  showYours(yours) {
    const z = this.#yours?.z ?? new Glide();
    z.aim(Float32Array.of(yours?.z ?? 0), Math.max(120, this.#glideMs));
    this.#yours = yours && { image: yours.image, z };
    this.#repaint();
  }

  repaint() {
    this.#repaint();
  }

  #fetchSheet() {
    const sheet = new Image();
    this.#sheet = sheet;
    sheet.onload = this.#repaint;
    // A sheet lost to poor Wi-Fi is asked for again.
    sheet.onerror = () => setTimeout(() => sheet === this.#sheet && this.#fetchSheet(), 3000);
    if (this.#scene?.sheet) sheet.src = this.#scene.sheet;
  }

  /** @type {(scene: Scene, hasTest: boolean) => void} */
  #write({ names, score, copies, test }, hasTest) {
    show(this.root, {
      ...scoreInWords(score, names, copies, test),
      is0: t("really “{name}”", { name: names[0] }),
      is1: t("really “{name}”", { name: names[1] }),
      says0: t("says “{name}”", { name: names[0] }),
      says1: t("says “{name}”", { name: names[1] }),
      goal: this.#undecided
        ? t("It knows nothing yet: every z is 0.")
        : t("The top ones should go right, the bottom ones left."),
    });
    for (const [i, button] of this.sides.entries()) {
      const pressed = String(i === Number(test));
      if (button.ariaPressed !== pressed) button.ariaPressed = pressed;
      button.toggleAttribute("hidden", !hasTest);
    }
  }

  #measure() {
    const { width, height, look, element } = this.surface;
    const layout = new Layout(width, height, look.text);
    this.#painter = new Painter(find("canvas", element, HTMLCanvasElement), layout, look, height);
    element.style.setProperty("--shelf", `${layout.top + layout.rug}px`);
    element.toggleAttribute("data-ticks", !layout.narrow);
    this.#deal();
    this.#paint();
  }

  /** Each thumbnail keeps its row, so that nothing jumps up and down. */
  #deal() {
    if (!this.#painter || !this.#scene) return;
    const [{ layout }, { sample }] = [this.#painter, this.#scene];
    this.#rows = [0, 1].flatMap((y) => {
      const all = [...sample.keys()].filter((index) => sample[index].y === y);
      const shown = all.slice(0, layout.rows * layout.columns);
      return Array.from({ length: layout.rows }, (_, row) =>
        shown
          .filter((_, k) => k % layout.rows === row)
          .map((index) => ({ index, y, x: Number.NaN, top: layout.shelf(y, row) })),
      );
    });
  }

  /** @type {(layout: Layout, reach: number, now: number) => boolean} whether any is still moving */
  #place(layout, reach, now) {
    const pull = still.matches ? 1 : 1 - Math.exp(-Math.min(34, now - this.#painted) / SETTLE_MS);
    this.#painted = now;
    let moving = false;
    for (const row of this.#rows) {
      const z = row.map(({ index }) => this.#z.values[index]);
      for (const [k, x] of layout.arrange(z, reach, this.#undecided).entries()) {
        const far = Math.abs(x - row[k].x) > 0.3;
        row[k].x = far ? row[k].x + pull * (x - row[k].x) : x;
        moving ||= far;
      }
    }
    return moving;
  }

  #paint() {
    const [scene, painter, now] = [this.#scene, this.#painter, performance.now()];
    if (!scene || !painter || !this.surface.width) return;
    const { layout } = painter;
    const rescaling = this.#logReach.advance(now);
    const reach = rescaling ? Math.exp(this.#logReach.values[0]) : this.#reach;
    const glides = [this.#z, ...this.#marks, ...(this.#yours ? [this.#yours.z] : [])];
    const gliding = glides.map((glide) => glide.advance(now)).includes(true);
    const moving = this.#place(layout, reach, now);

    painter.axes(
      reach,
      this.#reach < 10 ? Math.floor(this.#reach / 2) : this.#reach / 2,
      this.#yours?.z.values[0] ?? null,
    );
    if (!this.hooks.curve?.(layout, rescaling ? null : reach)) painter.curve();
    for (const y of [0, 1]) painter.marks(this.#marks[y].values, y, !this.#undecided);
    const image = this.#sheet.complete && this.#sheet.naturalWidth && this.#sheet;
    const standing = this.#rows.flat();
    for (const place of standing) {
      const mistake = !this.#undecided && Number(this.#z.values[place.index] > 0) !== place.y;
      const { cell } = scene.sample[place.index];
      painter.thumbnail(image ? { image, cell } : null, place, mistake);
    }
    if (this.#yours) painter.yours(this.#yours.image, this.#yours.z.values[0], t("yours"));
    this.pointer.draw(painter, scene, standing, image || null);

    const busy = rescaling || gliding || moving;
    this.surface.element.toggleAttribute("data-moving", busy);
    if (busy) this.#repaint();
    performance.clearMeasures("stage");
    performance.measure("stage", { start: now }); // for the browser's profiler and benchmarks
  }
}
