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
 * @property {string} hint empty if it is no what-if
 * @property {Record<string, string>} named its choices in words
 */

/**
 * @type {{options: Option[], steps: number,
 *   limits: Record<"pictures" | "files" | "total_bytes" | "photo_bytes" | "guest_photo_bytes", number>}}
 */
export const facts = JSON.parse(document.getElementById("facts")?.textContent ?? "");

/** The options of the what-if form. The model itself is chosen at the top of the lab. */
export const WHAT_IFS = facts.options.filter(({ hint }) => hint);
