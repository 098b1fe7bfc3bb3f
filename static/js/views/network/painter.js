import { clamp, reachOf } from "../../lib/arrays.js";
import { token } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";

/** @import {Column, Layout, Spot} from "./layout.js" */
/**
 * @typedef {object} Scene
 * @property {import("./tiles.js").TileSheet} tiles
 * @property {Float32Array[]} weights of each layer after the first
 * @property {boolean[][]} dead
 * @property {(number[] | undefined)[]} lit what each unit passes on, as far as the picture has got
 * @property {number[] | null} adds to z
 * @property {{gap: number, back: boolean} | null} pulse the lines in use; gap 0 is the picture's
 * @property {{layer: number, index: number} | null} pointed a unit whose lines stand out
 */

/** Between two layers. More would be a blur, and slow. */
export const MOST_LINES = 48;
const DEAD = "#8d8f94";

/** @param {number} value */
export function signed(value) {
  const text = fixed(value, 2);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

/** Draws the network on one canvas. */
export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Layout} layout
   */
  constructor(canvas, layout) {
    canvas.width = layout.width * devicePixelRatio;
    canvas.height = layout.height * devicePixelRatio;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `600 ${layout.em}px ${getComputedStyle(canvas).fontFamily}`;
    this.pen.textAlign = "center";
    this.pen.textBaseline = "middle";
    this.layout = layout;
    this.ink = token("ink");
    this.edge = token("edge");
    this.colours = [token("zero"), token("one")];
    this.inks = [token("zero-text"), token("one-text")];
  }

  /**
   * @param {Scene} scene
   * @param {number} time in milliseconds, which moves the pulse
   */
  draw(scene, time) {
    const { width, height, columns } = this.layout;
    this.pen.clearRect(0, 0, width, height);
    this.#feed(scene, time);
    for (const layer of scene.weights.keys()) this.#wires(scene, layer, time);
    for (const [layer, dead] of scene.dead.entries()) {
      const lit = scene.lit[layer];
      const reach = reachOf(lit ?? []) || 1;
      for (const [i, spot] of columns[layer].spots.entries()) {
        const share = (lit?.[i] ?? 0) / reach;
        if (layer) this.#lamp(spot.x, spot.y, spot.size / 2, share);
        else this.#tile(scene, i, spot, share);
        if (dead[i]) this.#cross(spot, !layer);
      }
    }
    if (scene.adds) this.#adds(scene.adds);
  }

  /** @type {(from: Column, a: Spot, to: Column, b: Spot) => void} */
  #curve(from, a, to, b) {
    const { pen } = this;
    const middle = (from.right + to.left) / 2;
    pen.beginPath();
    pen.moveTo(a.lane === a.y ? a.x : from.right, a.lane);
    pen.lineTo(from.right, a.lane);
    pen.bezierCurveTo(middle, a.lane, middle, b.lane, to.left, b.lane);
    if (b.lane === b.y) pen.lineTo(b.x, b.lane);
    pen.stroke();
  }

  /** Beads along the current path. @type {(back: boolean, time: number) => void} */
  #beads(back, time) {
    const { pen } = this;
    const { em } = this.layout;
    pen.save();
    pen.setLineDash([0, 1.6 * em]);
    pen.lineDashOffset = ((back ? 1 : -1) * time * em) / 300;
    Object.assign(pen, { lineCap: "round", lineWidth: em / 2.8, globalAlpha: 1 });
    pen.strokeStyle = this.ink;
    pen.stroke();
    pen.restore();
  }

  /** The whole picture goes to every unit. @type {(scene: Scene, time: number) => void} */
  #feed({ pulse }, time) {
    const { input, columns } = this.layout;
    const from = { left: 0, right: input.size, spots: [input] };
    Object.assign(this.pen, { strokeStyle: this.edge, lineWidth: 1, globalAlpha: 0.5 });
    const every = Math.ceil(columns[0].spots.length / 16);
    for (const spot of columns[0].spots.filter((_, i) => i % every === 0)) {
      this.#curve(from, input, columns[0], spot);
      if (pulse?.gap === 0) this.#beads(pulse.back, time);
    }
    this.pen.globalAlpha = 1;
  }

  /** The lines that leave a layer. @type {(scene: Scene, layer: number, time: number) => void} */
  #wires({ weights, dead, lit, pulse, pointed }, layer, time) {
    const { pen } = this;
    const [from, to] = this.layout.columns.slice(layer);
    const [W, count] = [weights[layer], from.spots.length];
    const reach = reachOf(W) || 1;
    const least = W.length > MOST_LINES ? (W.map(Math.abs).sort().at(-MOST_LINES) ?? 0) : 0;
    const thickest = this.layout.em * clamp(1.9 / Math.sqrt(W.length), 0.15, 0.65);
    const singled = pointed && (pointed.layer === layer || pointed.layer === layer + 1);
    let left = MOST_LINES;
    for (let k = 0; k < W.length; k++) {
      const [i, j] = [k % count, Math.floor(k / count)];
      const own = singled && pointed.index === (pointed.layer === layer ? i : j);
      if (!own && (Math.abs(W[k]) < least || left-- <= 0)) continue;
      const carries = lit[layer] ? lit[layer][i] !== 0 : !pulse;
      pen.globalAlpha = (singled ? own : carries) ? 0.9 : singled || dead[layer][i] ? 0.2 : 0.45;
      pen.strokeStyle = dead[layer][i] || !W[k] ? DEAD : this.colours[Number(W[k] > 0)];
      pen.lineWidth = Math.max(0.6, (thickest * Math.abs(W[k])) / reach);
      this.#curve(from, from.spots[i], to, to.spots[j]);
      if (pulse?.gap === layer + 1 && carries && W[k]) this.#beads(pulse.back, time);
    }
    pen.globalAlpha = 1;
  }

  /** @type {(scene: Scene, index: number, spot: Spot, share: number) => void} */
  #tile({ tiles, dead }, index, spot, share) {
    const { pen } = this;
    const { x, y, size } = spot;
    tiles.draw(pen, index, spot);
    if (dead[0][index]) return;
    if (share) {
      pen.strokeStyle = this.colours[Number(share > 0)];
      pen.lineWidth = 1 + Math.max(2, size / 30) * Math.abs(share);
      pen.strokeRect(x - size / 2, y - size / 2, size, size);
    }
    if (size < 3.6 * this.layout.em && dead[0].length > 16) return; // a crowd needs no more
    const radius = Math.min(size / 8, this.layout.em * 0.6);
    this.#lamp(x + size / 2, y, radius, share);
  }

  /** The more that a unit passes on, the fuller its circle. @type {(...numbers: number[]) => void} */
  #lamp(x, y, radius, share) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: "#fff", lineWidth: radius > 5 ? 1.5 : 1 });
    pen.strokeStyle = share ? this.ink : this.edge;
    pen.fill();
    pen.stroke();
    if (!share) return;
    pen.beginPath();
    pen.arc(x, y, (radius - 0.75) * Math.max(0.25, Math.sqrt(Math.abs(share))), 0, 2 * Math.PI);
    pen.fillStyle = this.colours[Number(share > 0)];
    pen.fill();
  }

  /** @type {(spot: Spot, square: boolean) => void} */
  #cross({ x, y, size }, square) {
    const { pen } = this;
    pen.beginPath();
    if (square) pen.rect(x - size / 2, y - size / 2, size, size);
    else pen.arc(x, y, size / 2 + 1, 0, 2 * Math.PI);
    pen.fillStyle = "#e9e7e2e0";
    pen.fill();
    const arm = size / (square ? 6 : 4);
    pen.beginPath();
    for (const side of [-arm, arm]) {
      pen.moveTo(x - arm, y - side);
      pen.lineTo(x + arm, y + side);
    }
    Object.assign(pen, { strokeStyle: DEAD, lineWidth: Math.max(1.2, size / 22) });
    pen.stroke();
  }

  /** What units add to z, written on their lines: the largest first, while there is room. */
  #adds(/** @type {number[]} */ adds) {
    const { pen } = this;
    const { em, columns } = this.layout;
    const [from, to] = columns.slice(-2);
    if (to.left - from.right < 3.9 * em) return;
    const x = from.right + 2.4 * em;
    /** @type {number[]} */
    const taken = [];
    const order = [...adds.keys()].sort((a, b) => Math.abs(adds[b]) - Math.abs(adds[a]));
    for (const i of order.slice(0, 8)) {
      const y = Math.max(0.7 * em, from.spots[i].lane);
      if (!adds[i] || taken.some((other) => Math.abs(other - y) < 1.35 * em)) continue;
      taken.push(y);
      pen.beginPath();
      pen.roundRect(x - 1.65 * em, y - 0.65 * em, 3.3 * em, 1.3 * em, em);
      const side = Number(adds[i] > 0);
      Object.assign(pen, { fillStyle: "#fff", strokeStyle: this.colours[side], lineWidth: 1 });
      pen.fill();
      pen.stroke();
      pen.fillStyle = this.inks[side];
      pen.fillText(signed(adds[i]), x, y + 0.05 * em, 3 * em);
    }
  }
}
