import { clamp, sigmoid } from "../../lib/arrays.js";
import { token } from "../../lib/dom.js";
import { significant } from "../../lib/format.js";
import { SIDE } from "../../lib/pixels.js";
import { sigmoidCurve } from "../../lib/scales.js";

/** @typedef {{image: CanvasImageSource, cell: number}} Picture one of a sheet, from the top */

/** The strokes that the stage is made of, for one size of it. */
export class Painter {
  reach = 1;
  /** @type {Map<number, HTMLCanvasElement>} scaled and rounded once, so that a refresh only copies */
  #tiles = new Map();
  /** @type {CanvasImageSource | null} */
  #sheet = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./layout.js").Layout} layout
   * @param {import("../../lib/plotly.js").Theme} look
   * @param {number} height
   */
  constructor(canvas, layout, look, height) {
    this.layout = layout;
    this.look = look;
    this.height = height;
    this.problem = token("problem");
    this.ratio = Math.min(2, devicePixelRatio);
    canvas.width = Math.round(layout.width * this.ratio);
    canvas.height = Math.round(height * this.ratio);
    // Whole pixels, or the browser would stretch the canvas and blur it.
    Object.assign(canvas.style, { width: `${layout.width}px`, height: `${height}px` });
    this.hair = Math.max(1, Math.round(look.text / 14));
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.scale(this.ratio, this.ratio);
    this.pen.font = `${look.text}px ${look.family}`;
    this.pen.textAlign = "center";
    this.pen.textBaseline = "middle";
  }

  /**
   * Start afresh, with the axes.
   * @param {number} reach z at the right end, just now
   * @param {number} tick
   * @param {number | null} yours z of the user's picture, to which the curve's name gives way
   */
  axes(reach, tick, yours) {
    const { pen, layout, look, hair } = this;
    this.reach = reach;
    pen.clearRect(0, 0, layout.width, this.height);
    const under = layout.floor + 0.85 * look.text;
    pen.fillStyle = look.muted;
    pen.fillText("z = 0", layout.middle, under);
    for (const y of [0, 1]) {
      pen.fillStyle = look.classes[y];
      pen.fillRect(0, Math.round(layout.up(y) - hair / 2), layout.width, hair);
    }
    pen.fillStyle = look.muted;
    pen.fillRect(Math.round(layout.middle - hair / 2), 0, hair, layout.floor);
    for (const side of [-1, 1]) {
      const z = side * (layout.narrow ? reach : tick);
      const [text, x] = [significant(z, 2), Math.round(layout.across(z, reach))];
      if (layout.narrow) {
        const inside = layout.middle - pen.measureText(text).width / 2 - 0.5 * look.text;
        pen.fillText(text, layout.middle + side * inside, layout.floor - 0.7 * look.text);
      } else if (tick < reach && tick > reach / 4) {
        pen.fillRect(x, layout.floor, hair, 3 * hair);
        pen.fillText(text, x, under);
      }
    }
    const crowded =
      yours !== null && Math.abs(layout.across(yours, reach) - layout.middle) < 9 * look.text;
    if (layout.narrow || crowded) return;
    pen.fillText("ŷ = σ(z)", layout.middle - 2.6 * look.text, layout.up(0.5) - 0.9 * look.text);
  }

  curve() {
    const { pen, layout, look } = this;
    const { x, y } = sigmoidCurve(this.reach);
    pen.beginPath();
    for (const [i, z] of x.entries()) pen.lineTo(layout.across(z, this.reach), layout.up(y[i]));
    this.#stroke(look.ink, look.stroke);
  }

  /**
   * A tick on the class's line for each picture. Ticks in one column of pixels make a longer one.
   * @param {Float32Array} z
   * @param {number} y
   * @param {boolean} judged whether mistakes are marked
   */
  marks(z, y, judged) {
    const { pen, layout, look, reach } = this;
    const line = Math.round(layout.up(y));
    const counts = new Uint32Array(2 * (layout.width + 1));
    for (let i = 0; i < z.length; i++) {
      counts[2 * Math.round(layout.across(z[i], reach)) + Number(z[i] > 0)]++;
    }
    for (const said of [0, 1]) {
      pen.fillStyle = judged && said !== y ? this.problem : look.classes[y];
      for (let x = 0; x <= layout.width; x++) {
        const count = counts[2 * x + said];
        if (!count) continue;
        const length = Math.round(layout.rug * Math.min(2, 0.9 + 0.16 * Math.log2(count)));
        const outside = Math.round(0.45 * layout.rug);
        pen.fillRect(x, y ? line - outside : line + outside - length, this.hair, length);
      }
    }
  }

  /**
   * @param {Picture | null} picture without one, a dot: round for y = 1 and square for y = 0
   * @param {{x: number, top: number, y: number}} place
   * @param {boolean} mistake
   */
  thumbnail(picture, { x, top, y }, mistake) {
    const { pen, layout, look, ratio } = this;
    const size = picture ? layout.cell - 2 : layout.cell / 2;
    // On whole pixels a thumbnail stays sharp.
    [x, top] = [x, top].map((at) => Math.round((at - size / 2) * ratio) / ratio + size / 2);
    if (picture) {
      pen.drawImage(this.#tile(picture, size), x - size / 2, top - size / 2, size, size);
    } else {
      this.#box(x, top, size, size, y ? size / 2 : 2);
      this.#fill(look.classes[y]);
    }
    if (!mistake) return;
    const width = Math.max(2, size / 14);
    if (picture) {
      this.#box(x, top, size - width, size - width, size / 7);
      this.#stroke(this.problem, width);
    }
    const radius = layout.cell / 5.5;
    const corner = picture ? size / 2 - 0.8 * radius : size / 2;
    const [left, up, arm] = [x + corner, top - corner, 0.42 * radius];
    this.#box(left, up, 2 * radius, 2 * radius, radius);
    this.#fill(this.problem);
    pen.beginPath();
    for (const slope of [-1, 1]) {
      pen.moveTo(left - arm, up - slope * arm);
      pen.lineTo(left + arm, up + slope * arm);
    }
    this.#stroke("#fff", radius / 3.5);
  }

  /**
   * The user's picture has no label, so it rides on the curve.
   * @param {CanvasImageSource} image
   * @param {number} z
   * @param {string} name
   */
  yours(image, z, name) {
    const { pen, layout, look } = this;
    const size = Math.min(1.15 * layout.cell, 0.6 * (layout.bottom - layout.top));
    const x = layout.across(z, this.reach);
    const [high, low] = [layout.top + 0.75 * size, layout.bottom - 0.75 * size];
    const top = clamp(layout.up(sigmoid(z)), high, low);
    this.#point(x, layout.up(sigmoid(z)), look.action);
    this.#framed({ image, cell: 0 }, x, top, size, look.action);
    // The curve leaves room above its left half and under its right half.
    const outward = z > 0 ? 1 : -1;
    const half = pen.measureText(name).width / 2;
    const away = size / 2 + 0.5 * look.text + half;
    const fits = Math.abs(x + outward * away - layout.middle) + half < layout.middle;
    const left = x + (fits ? outward : -outward) * away;
    // A shallow stage has one line between its classes, and their names hold its ends.
    const shallow = layout.bottom - layout.top < 3 * look.text;
    if (shallow && Math.abs(left - layout.middle) + half > layout.middle - 9 * look.text) return;
    pen.fillStyle = look.action;
    pen.fillText(name, left, top + 0.15 * outward * size);
  }

  /**
   * One picture enlarged, and its distance from its label to the curve.
   * @param {Picture | null} picture
   * @param {{z: number, y: number, x: number, top: number}} place
   * @param {string[]} lines
   */
  peek(picture, { z, y, x, top }, lines) {
    const { pen, layout, look } = this;
    const exact = layout.across(z, this.reach);
    const color = Number(z > 0) === y ? look.classes[y] : this.problem;
    const size = Math.min(layout.top - layout.rug - 6, 0.3 * layout.width);
    const inside = (/** @type {number} */ at, /** @type {number} */ half) =>
      clamp(at, half + 3, layout.width - half - 3);
    const middle = y ? size / 2 + 3 : layout.floor - size / 2 - 3;
    pen.fillStyle = "#fff9";
    pen.fillRect(0, y ? 0 : layout.bottom + layout.rug, layout.width, layout.top - layout.rug);
    pen.beginPath();
    if (!picture) pen.lineTo(x, top);
    pen.lineTo(exact, layout.up(y) + (y ? -1 : 1) * layout.rug);
    pen.lineTo(exact, layout.up(sigmoid(z)));
    this.#stroke(color, 1.4 * look.stroke);
    this.#point(exact, layout.up(sigmoid(z)), color);
    if (picture) this.#framed(picture, inside(exact, size / 2), middle, size, color);
    const half = Math.max(...lines.map((line) => pen.measureText(line).width)) / 2;
    const inward = z > 0 ? -1 : 1;
    const beside = inside(exact, size / 2) + inward * (size / 2 + half + look.text);
    const room = inside(beside, half + 0.4 * look.text) === beside;
    const left = room
      ? beside
      : inside(exact + inward * (half + look.text), half + 0.4 * look.text);
    this.#label(lines, left, room ? middle : layout.up(0.5));
  }

  /** @type {(picture: Picture, size: number) => HTMLCanvasElement} */
  #tile({ image, cell }, size) {
    if (image !== this.#sheet) this.#tiles.clear();
    this.#sheet = image;
    let tile = this.#tiles.get(cell);
    if (tile) return tile;
    tile = document.createElement("canvas");
    const side = Math.round(size * this.ratio);
    tile.width = tile.height = side;
    const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
    pen.roundRect(0, 0, side, side, side / 6);
    pen.clip();
    pen.imageSmoothingQuality = "high";
    pen.drawImage(image, 0, cell * SIDE, SIDE, SIDE, 0, 0, side, side);
    this.#tiles.set(cell, tile);
    return tile;
  }

  /** @type {(picture: Picture, x: number, y: number, size: number, color: string) => void} */
  #framed({ image, cell }, x, y, size, color) {
    const { pen } = this;
    this.#box(x, y, size, size, size / 8);
    this.#stroke(color, 2 * this.look.stroke);
    pen.save();
    pen.clip();
    pen.drawImage(image, 0, cell * SIDE, SIDE, SIDE, x - size / 2, y - size / 2, size, size);
    pen.restore();
  }

  /** @type {(lines: string[], x: number, y: number) => void} */
  #label(lines, x, y) {
    const { pen, look } = this;
    const width = Math.max(...lines.map((line) => pen.measureText(line).width));
    const leading = 1.25 * look.text;
    this.#box(x, y, width + 0.7 * look.text, (lines.length + 0.15) * leading, 0.4 * look.text);
    this.#fill("#fff");
    pen.fillStyle = look.ink;
    for (const [i, line] of lines.entries()) {
      pen.fillText(line, x, y + (i - (lines.length - 1) / 2) * leading);
    }
  }

  /** @type {(x: number, y: number, color: string) => void} */
  #point(x, y, color) {
    const size = 3.6 * this.look.stroke;
    this.#box(x, y, size, size, size / 2);
    this.#fill(color);
  }

  /** @type {(x: number, y: number, width: number, height: number, radius: number) => void} */
  #box(x, y, width, height, radius) {
    this.pen.beginPath();
    this.pen.roundRect(x - width / 2, y - height / 2, width, height, radius);
  }

  /** @param {string} color */
  #fill(color) {
    this.pen.fillStyle = color;
    this.pen.fill();
  }

  /** @type {(color: string, width: number) => void} */
  #stroke(color, width) {
    this.pen.strokeStyle = color;
    this.pen.lineWidth = width;
    this.pen.stroke();
  }
}
