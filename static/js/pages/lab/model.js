// Changing the model starts a new run on the same pictures, with that model's own α.

import { positionOf } from "../../lib/wording.js";
import { presentName } from "../../net/datasets.js";

/** @import {Session} from "../../net/session.js" */
/** @typedef {import("../../state/types.js").Recipe} Recipe */

/** On uncentred pixels, which are all positive, the first steps kill about half of the ReLU units. */
export const FIRST_NETWORK = { hidden: [8], center: true };

/** @type {Record<string, Partial<Recipe>>} by the positions of the switch */
export const MODELS = {
  neuron: { features: "pixels", hidden: [], activation: "relu" },
  network: { features: "pixels", ...FIRST_NETWORK },
  pretrained: { features: "pretrained", hidden: [], activation: "relu" },
};

let turn = Promise.resolve();
/** @type {string | null} */
let awaited = null;

/**
 * Each change waits for the one before it and builds on its run, so quick clicks add up.
 * @param {Session} session
 * @param {(run: NonNullable<Session["run"]>) => Partial<Recipe> | null} change null leaves the run be
 */
export function reshape(session, change) {
  const done = turn.then(async () => {
    const { run, shown } = session;
    const changes = run && change(run);
    if (!changes) return;
    const dataset = await presentName(run.dataset);
    await session.start({ ...run.recipe, ...changes, dataset, steps: run.steps });
    if (shown?.frame.status === "playing") await session.control("play");
  });
  turn = done.catch(() => {});
  return done;
}

/**
 * @param {Session} session
 * @param {string | null} model
 */
export async function switchModel(session, model) {
  // A second click would ask again as soon as the first was cancelled.
  if (model === awaited) return;
  awaited = model;
  try {
    await reshape(session, (run) => {
      const from = positionOf(run);
      if (from === model) return null;
      // The centring that came with the network leaves with it.
      return { center: run.recipe.center && from !== "network", ...MODELS[model ?? ""] };
    });
  } finally {
    if (awaited === model) awaited = null;
  }
}
