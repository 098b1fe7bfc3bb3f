// The server's messages. They mirror app/catlab/live/protocol.py and the routes' own types.

/** @typedef {import("../lib/arrays.js").Typed} Typed */
/** @typedef {{steps: Typed, values: Typed}} Series */
/** @typedef {{train: Series, test: Series | null}} Curves */
/** @typedef {{right: number, total: number, baseline: number}} Score */
/** @typedef {{seen: number, disputed: number}} Copies across the split, and across classes */
/** @typedef {number | "auto" | "max"} Speed */

/**
 * @typedef {object} Recipe
 * @property {"cross-entropy" | "squared"} loss
 * @property {"zeros" | "random"} start
 * @property {boolean} center
 * @property {number} l2
 * @property {number | null} batch
 * @property {number | null} pictures
 * @property {boolean} shuffle_labels
 * @property {number} seed
 */

/**
 * @typedef {object} Dataset
 * @property {string} id
 * @property {string} name
 * @property {string[]} classes
 * @property {number} m_train
 * @property {number} m_test
 */

/**
 * @typedef {object} Progress
 * @property {number} step
 * @property {number} reached
 * @property {number} steps
 * @property {"paused" | "playing" | "finished" | "overflowed"} status
 * @property {number} alpha
 */

/**
 * @typedef {Progress & {
 *   J: number, test_J: number | null, b: number, db: number, train: Score, test: Score,
 * }} LightFrame
 */

/**
 * @typedef {LightFrame & {
 *   w: Typed, dw: Typed, z: Typed, curves: Curves, alphas: [number, number][], speed: Speed,
 *   unsaved: boolean,
 * }} Frame
 */

/**
 * @typedef {Progress & {
 *   id: string, name: string, dataset: Dataset, classes: string[], recipe: Recipe,
 *   loaded: boolean, m_train: number, m_test: number, safe_alpha: number, default_alpha: number,
 *   speed: Speed, dots: {pictures: number[], labels: number[]}, copies: Copies,
 * }} Run
 */

/**
 * @typedef {object} Charts
 * @property {string} run
 * @property {number} step
 * @property {string[]} classes
 * @property {number} safe_alpha
 * @property {Curves} curves
 * @property {number[][]} dots
 * @property {Copies} [copies]
 * @property {string | null} pictures
 */

/**
 * @typedef {object} Card
 * @property {Recipe} recipe
 * @property {boolean} loaded
 * @property {[number, number][]} alphas
 * @property {LightFrame} frame
 * @property {Curves} curves
 * @property {string} weights
 */

/** @typedef {{picture: number, y: number, z: number, p: number, L: number, dz: number}} Example */

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {"picture" | "alpha" | "check"} kind
 * @property {{picture?: string, classes?: string[], alpha?: number, html?: Record<string, string>}} prompt
 * @property {number[] | null} counts
 * @property {{right?: number | null, p?: number, curve?: number[], html?: Record<string, string>} | null} outcome
 */

/**
 * @typedef {object} Room
 * @property {string} code
 * @property {string} run
 * @property {string[]} classes
 * @property {string} dataset
 * @property {boolean} loaded
 * @property {boolean} private
 * @property {boolean} shown
 * @property {string} url
 * @property {{url: string, interface: string}[]} addresses
 * @property {number} joined
 * @property {number} offers
 * @property {number} wall
 * @property {number} board_version
 * @property {Question | null} question
 * @property {number} answered
 */

/** @typedef {{state: "working" | "done" | "failed", done: number, total: number, error: string | null}} Job */

export {};
