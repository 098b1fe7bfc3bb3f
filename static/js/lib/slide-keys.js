// The keys that move through slides and plans: 1 is on, and −1 is back.

/** @type {Record<string, 1 | -1 | undefined>} */
export const CLICKER = { PageDown: 1, PageUp: -1 };
/** @type {Record<string, 1 | -1 | undefined>} */
export const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };
