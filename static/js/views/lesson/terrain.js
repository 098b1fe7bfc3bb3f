import { baseLayout, CONFIG, theme } from "../../lib/plotly.js";

/** @import {Terrain} from "../../state/types.js" */

/** Green, because orange and blue mean the classes. Dark is low. */
const COLOURS = [
  [0, "#4fa892"],
  [0.35, "#b4dccf"],
  [1, "#fbfaf5"],
];
const LEVELS = 18;
/** The flat ground is drawn once at this size, and then stretched as the axes are, even on paper. */
const FLAT = { width: 400, height: 260 };
/** In a frame narrower than this for its height, the camera backs off to keep the labels in view. */
const WIDE = 1.6;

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

/** @param {{width: number, height: number}} size */
function layout(size) {
  return { ...baseLayout(theme(), size), margin: { l: 0, r: 0, t: 0, b: 0 } };
}

/**
 * @param {HTMLElement} root
 * @param {Terrain} terrain
 * @param {number} loss
 */
export async function drawContours(root, terrain, loss) {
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
  const draft = document.createElement("div");
  const config = { ...CONFIG, staticPlot: true, responsive: false };
  await Plotly.react(draft, [trace], { ...layout(FLAT), ...axes }, config);
  const picture = /** @type {Element} */ (draft.querySelector("svg")?.cloneNode(true));
  Plotly.purge(draft);
  picture.setAttribute("viewBox", `0 0 ${FLAT.width} ${FLAT.height}`);
  picture.setAttribute("preserveAspectRatio", "none");
  picture.setAttribute("class", "flat");
  root.prepend(picture);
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
  const size = { width: root.clientWidth, height: root.clientHeight };
  const far = 1.1 * Math.max(1, (WIDE * size.height) / size.width);
  const scene = {
    xaxis: axis("w"),
    yaxis: axis("b"),
    zaxis: axis("J"),
    aspectratio: { x: 1.5, y: 1, z: 0.7 },
    camera: { eye: { x: 0.6 * far, y: 1.75 * far, z: 0.8 * far }, center: { x: 0, y: 0, z: -0.3 } },
  };
  const view = { ...layout(size), scene, hovermode: false, uirevision: 1 };
  await Plotly.react(root, [surface, ball], view, { ...CONFIG, scrollZoom: false });
}
