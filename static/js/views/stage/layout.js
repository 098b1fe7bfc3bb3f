import { clamp } from "../../lib/arrays.js";

/** Where things stand on the stage, in pixels. */
export class Layout {
  /**
   * @param {number} width
   * @param {number} height
   * @param {number} text the size of its letters
   */
  constructor(width, height, text) {
    this.width = width;
    this.middle = width / 2;
    this.floor = height - 1.5 * text; // the axis's numbers go under it
    this.rug = 0.55 * text; // the room for marks between a line and its thumbnails
    const shelf = 0.35 * this.floor - this.rug;
    this.rows = shelf < 72 ? 2 : 3;
    this.cell = Math.floor(Math.min(shelf / this.rows, width / 10));
    /** A whole row fits on one side of z = 0, with room to move. */
    this.columns = Math.floor((0.85 * this.middle) / this.cell);
    this.top = this.rows * this.cell + this.rug + 3;
    this.bottom = this.floor - this.top;
    this.margin = this.cell / 2 + 3;
    /** On a narrow stage the axis's numbers go in its corners, clear of the two answers. */
    this.narrow = width < 36 * text;
  }

  /**
   * @param {number} z
   * @param {number} reach z at the axis's right end
   */
  across(z, reach) {
    return this.middle + clamp(z / reach, -1, 1) * (this.middle - this.margin);
  }

  /** @param {number} y from 0 to 1 */
  up(y) {
    return this.bottom + y * (this.top - this.bottom);
  }

  /**
   * The middle of a row of thumbnails; row 0 is next to the line.
   * @param {number} y
   * @param {number} row
   */
  shelf(y, row) {
    return this.up(y) + (y ? -1 : 1) * (this.rug + (row + 0.5) * this.cell);
  }

  /**
   * Where the thumbnails of one row stand: as near to their z as they can without overlapping,
   * and never on the wrong side of z = 0.
   * @param {number[]} z
   * @param {number} reach
   * @param {boolean} undecided every z is 0, so there are no sides yet
   */
  arrange(z, reach, undecided) {
    const order = [...z.keys()].sort((a, b) => z[a] - z[b]);
    const [first, last, gap] = [this.margin, this.width - this.margin, this.cell / 2 + 1];
    /** @type {[number[], number, number][]} */
    const sides = undecided
      ? [[order, first, last]]
      : [
          [order.filter((i) => z[i] <= 0), first, this.middle - gap],
          [order.filter((i) => z[i] > 0), this.middle + gap, last],
        ];
    const places = z.map(() => 0);
    for (const [members, low, high] of sides) {
      const wanted = members.map((i) => this.across(z[i], reach));
      for (const [k, x] of spread(wanted, this.cell, low, high).entries()) places[members[k]] = x;
    }
    return places;
  }
}

/**
 * The places nearest to the wanted ones that are `gap` apart: neighbours that would overlap join
 * in a block, which stands at their mean.
 * @param {number[]} wanted in rising order
 * @param {number} gap
 * @param {number} low
 * @param {number} high
 */
function spread(wanted, gap, low, high) {
  /** @type {{start: number, count: number}[]} */
  const blocks = [];
  for (const [i, x] of wanted.entries()) {
    let block = { start: x - i * gap, count: 1 };
    for (let last = blocks.at(-1); last && last.start > block.start; last = blocks.at(-1)) {
      const count = last.count + block.count;
      block = { start: (last.start * last.count + block.start * block.count) / count, count };
      blocks.pop();
    }
    blocks.push(block);
  }
  const latest = high - (wanted.length - 1) * gap;
  return blocks
    .flatMap(({ start, count }) => Array(count).fill(clamp(start, low, latest)))
    .map((start, i) => start + i * gap);
}
