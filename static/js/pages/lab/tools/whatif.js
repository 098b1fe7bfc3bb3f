import { act, find, findAll, onSubmit } from "../../../lib/dom.js";
import { typed } from "../../../lib/format.js";
import { numberIn } from "../../../lib/wording.js";
import { presentName } from "../../../net/datasets.js";
import { startExperiment } from "../address.js";

/** Each checkbox, and the setting that it stands for when ticked. */
const SWITCHES = { loss: "squared", start: "random", center: true, shuffle_labels: true };
const NUMBERS = /** @type {const} */ (["l2", "batch", "pictures", "seed"]);

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root, session }) {
  const form = find("form", root, HTMLFormElement);
  /** @param {string} name */
  const field = (name) => find(`[name=${name}]`, form, HTMLInputElement);
  const data = async () => ({
    dataset: await presentName(session.run?.dataset),
    steps: session.run?.steps,
  });

  /** @param {Promise<void>} starting */
  async function watch(starting) {
    await starting;
    scrollTo(0, 0);
    find("#controls .play").focus({ preventScroll: true });
    await session.control("play");
  }

  onSubmit(form, async () => {
    const ticked = Object.entries(SWITCHES).filter(([name]) => field(name).checked);
    const numbers = NUMBERS.filter((name) => field(name).value.trim()).map((name) => [
      name,
      numberIn(field(name).value, field(name).labels?.[0].textContent ?? name, name !== "l2"),
    ]);
    await watch(
      session.start({ ...(await data()), ...Object.fromEntries([...ticked, ...numbers]) }),
    );
  });
  act(form, {
    async plain() {
      form.reset();
      await watch(session.start(await data()));
    },
  });
  for (const link of findAll("[data-experiment]", root)) {
    link.addEventListener("click", async (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const { dataset } = await data();
      await watch(startExperiment(session, link.dataset.experiment ?? "", { dataset }));
    });
  }

  let filled = "";
  function fill() {
    // A reset or a branch keeps the recipe, and must not undo what is being typed.
    if (!session.run || filled === JSON.stringify(session.run.recipe)) return;
    filled = JSON.stringify(session.run.recipe);
    /** @type {Record<string, unknown>} */
    const recipe = { ...session.run.recipe };
    for (const [name, on] of Object.entries(SWITCHES)) field(name).checked = recipe[name] === on;
    for (const name of NUMBERS) field(name).value = recipe[name] ? typed(Number(recipe[name])) : "";
  }
  session.on("run", fill);
  fill();
  return () => {};
}
