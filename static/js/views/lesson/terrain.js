import { baseLayout, CONFIG, theme } from "../../lib/plotly.js";

/** @import {Terrain} from "../../state/types.js" */

/** Green, because orange and blue mean the classes. Dark is low. */
const COLOURS = [
  [0, "#4fa892"],
  [0.35, "#b4dccf"],
  [1, "#fbfaf5"],
];
const LEVELS = 18;

/** @type {boolean | undefined} */
let webGL;

export function hasWebGL() {
  webGL ??= Boolean(document.createElement("canvas").getContext("webgl"));
  return webGL;
}

/**
 * Colours and lines follow ln J: spaced evenly in J, they would miss the shallow dips.
 * @param {Terrain} terrain
 * @param {number} loss
 */
function ground({ w, b, costs }, loss) {
  const shades = costs[loss].map((row) => row.map(Math.log));
  return { shades, common: { x: w, y: b, colorscale: COLOURS, showscale: false } };
}

/** @param {HTMLElement} root */
function layout(root) {
  const size = { width: root.clientWidth, height: root.clientHeight };
  return { ...baseLayout(theme(), size), margin: { l: 0, r: 0, t: 0, b: 0 } };
}

/**
 * @param {HTMLElement} root
 * @param {Terrain} terrain
 * @param {number} loss
 */
export async function drawContours(root, terrain, loss) {
  if (!root.clientWidth) return;
  const { shades, common } = ground(terrain, loss);
  const [low, high] = [Math.min(...shades.flat()), Math.max(...shades.flat())];
  const size = (high - low) / LEVELS;
  const trace = {
    ...common,
    type: "contour",
    z: shades,
    contours: { start: low + size / 3, end: high, size },
    line: { color: theme().action, width: 0.6 },
  };
  const axes = { xaxis: { visible: false }, yaxis: { visible: false } };
  Plotly.purge(root);
  await Plotly.react(root, [trace], { ...layout(root), ...axes }, { ...CONFIG, staticPlot: true });
}

/**
 * @param {HTMLElement} root
 * @param {Terrain} terrain
 * @param {number} loss
 * @param {number[][]} trail the ball's (w, b)
 * @param {number[]} heights J along the trail
 */
export async function drawRelief(root, terrain, loss, trail, heights) {
  if (!root.clientWidth) return;
  const { shades, common } = ground(terrain, loss);
  const { ink, action } = theme();
  const surface = {
    ...common,
    type: "surface",
    z: terrain.costs[loss],
    surfacecolor: shades,
    contours: { z: { show: true, color: action, start: 0, end: 8, size: loss ? 0.3 : 0.015 } },
  };
  const ball = {
    type: "scatter3d",
    x: trail.map(([w]) => w),
    y: trail.map(([, b]) => b),
    z: heights.map((J) => J * 1.03), // just above the ground, which would hide it
    line: { color: ink, width: 6 },
    marker: { color: ink, size: heights.map((_, i) => (i === heights.length - 1 ? 16 : 0)) },
  };
  /** @param {string} text */
  const axis = (text) => ({ title: { text }, nticks: 4 });
  const scene = {
    xaxis: axis("w"),
    yaxis: axis("b"),
    zaxis: axis("J"),
    aspectratio: { x: 1.5, y: 1, z: 0.7 },
    camera: { eye: { x: 0.6, y: 1.75, z: 0.8 }, center: { x: 0, y: 0, z: -0.3 } },
  };
  const view = { ...layout(root), scene, hovermode: false, uirevision: 1 };
  await Plotly.react(root, [surface, ball], view, { ...CONFIG, scrollZoom: false });
}
