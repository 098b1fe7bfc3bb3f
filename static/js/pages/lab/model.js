// Changing the model starts a new run on the same pictures, with that model's own α.

import { positionOf } from "../../lib/wording.js";
import { presentName } from "../../net/datasets.js";

/** @import {Session} from "../../net/session.js" */
/** @typedef {import("../../state/types.js").Recipe} Recipe */

/** @type {Record<string, Partial<Recipe>>} by the positions of the switch */
const MODELS = {
  neuron: { features: "pixels", hidden: [], activation: "relu" },
  network: { features: "pixels", hidden: [8] },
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
    await reshape(session, (run) => (positionOf(run) === model ? null : MODELS[model ?? ""]));
  } finally {
    if (awaited === model) awaited = null;
  }
}
