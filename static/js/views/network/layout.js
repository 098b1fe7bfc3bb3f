// Where everything stands in the diagram, in pixels.

/**
 * @typedef {object} Spot
 * @property {number} x of its centre
 * @property {number} y
 * @property {number} size
 * @property {number} lane the height at which its lines leave the layer
 */
/** @typedef {{left: number, right: number, spots: Spot[]}} Column */
/** @typedef {ReturnType<typeof layOut>} Layout */

/**
 * Units as large as fit. Two columns zigzag, so that each unit's line has a gap to pass through.
 * @param {number} count
 * @param {{width: number, height: number, largest: number}} room
 * @returns {{width: number, spots: Spot[]}} x from the left edge, y from the top
 */
function pack(count, { width, height, largest }) {
  const ways = Array.from({ length: Math.min(count, 8) }, (_, i) => {
    const across = i + 1;
    const rows = across === 2 ? (count + 1) / 2 : Math.ceil(count / across);
    const filled = across === 2 ? 0.86 : 0.9;
    const size = Math.min(largest, (filled * height) / rows, width / (1.08 * across - 0.08));
    return { across, rows, size: Math.floor(size) };
  });
  // Another column has to be worth the lines that it hides.
  const { across, rows, size } = ways.reduce((best, way) =>
    way.size > 1.15 * best.size ? way : best,
  );
  const pitch = Math.min(height / rows, size * (across > 2 ? 1.1 : 2));
  const top = (height - pitch * (rows - 1)) / 2;
  const spots = Array.from({ length: count }, (_, i) => {
    const column = i % across;
    const y = top + pitch * (across === 2 ? i / 2 : Math.floor(i / across));
    const lane = across > 2 ? y + pitch * ((column + 0.5) / across - 0.5) : y;
    return { x: size * (0.5 + 1.08 * column), y, size, lane };
  });
  return { width: size * (1.08 * across - 0.08), spots };
}

/**
 * @param {number[]} hidden
 * @param {number} width
 * @param {number} height
 * @param {number} em
 */
export function layOut(hidden, width, height, em) {
  const picture = Math.min(Math.max(4.5 * em, width / 9), width / 6.2);
  const end = Math.min(4.4 * em, width / 6.5);
  const between = width - picture - end;
  const blocks = hidden.map((count, layer) =>
    layer
      ? pack(count, { width: between / (4 + 3 * hidden.length), height, largest: width / 19 })
      : pack(count, {
          width: between * (0.63 - 0.075 * hidden.length),
          height,
          largest: width / 4,
        }),
  );
  // The picture's lines say little, so they get half a gap.
  const gap = (between - blocks.reduce((sum, each) => sum + each.width, 0)) / (hidden.length + 0.4);
  let left = picture + 0.4 * gap;
  /** @type {Column[]} the hidden layers, then the last neuron */
  const columns = blocks.map((block) => {
    const spots = block.spots.map((spot) => ({ ...spot, x: spot.x + left }));
    const column = { left, right: left + block.width, spots };
    left = column.right + gap;
    return column;
  });
  const middle = { y: height / 2, lane: height / 2 };
  columns.push({ left, right: width, spots: [{ ...middle, x: left + end / 2, size: end - 4 }] });
  return { width, height, em, columns, input: { ...middle, x: picture / 2, size: picture } };
}
