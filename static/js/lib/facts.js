// What the server declares once and puts in every page: see `_facts` in web/rendering.py.

/**
 * A field of a recipe.
 * @typedef {object} Option
 * @property {keyof import("../state/types.js").Recipe} name
 * @property {"flag" | "choice" | "number" | "whole" | "sizes"} kind
 * @property {unknown} default
 * @property {string | boolean | null} ticked the value of its checkbox, if it is one
 * @property {string} label
 * @property {string} words
 */

/**
 * @type {{options: Option[], steps: number,
 *   limits: Record<"pictures" | "files" | "total_bytes" | "photo_bytes" | "guest_photo_bytes", number>}}
 */
export const facts = JSON.parse(document.getElementById("facts")?.textContent ?? "");
