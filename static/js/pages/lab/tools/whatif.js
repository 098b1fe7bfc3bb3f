import { act, find, findAll, onSubmit } from "../../../lib/dom.js";
import { facts, WHAT_IFS } from "../../../lib/facts.js";
import { typed } from "../../../lib/format.js";
import { t } from "../../../lib/i18n.js";
import { numberIn } from "../../../lib/wording.js";
import { presentName } from "../../../net/datasets.js";
import { READERS } from "../../../state/settings.js";

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root, session }) {
  const form = find("form", root, HTMLFormElement);
  /** @param {string} name */
  const field = (name) => /** @type {HTMLInputElement} */ (find(`[name=${name}]`, form));
  /** What the form leaves as it is: the pictures, the steps and the model. */
  const data = async () => ({
    ...Object.fromEntries(
      facts.options
        .filter(({ hint }) => !hint)
        .map(({ name }) => [name, session.run?.recipe[name]]),
    ),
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
    const given = WHAT_IFS.flatMap(({ name, kind, ticked, label }) => {
      const { checked, value } = field(name);
      if (ticked) return checked ? [/** @type {unknown[]} */ ([name, ticked])] : [];
      if (!value.trim()) return [];
      const isNumber = kind === "number" || kind === "whole";
      return [
        [name, isNumber ? numberIn(value, t(label), kind === "whole") : READERS[kind](value)],
      ];
    });
    await watch(session.start({ ...(await data()), ...Object.fromEntries(given) }));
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
      await watch(session.start({ dataset, experiment: link.dataset.experiment }));
    });
  }

  let filled = "";
  function fill() {
    // A reset or a branch keeps the recipe, and must not undo what is being typed.
    if (!session.run || filled === JSON.stringify(session.run.recipe)) return;
    filled = JSON.stringify(session.run.recipe);
    for (const { name, ticked } of WHAT_IFS) {
      const value = session.run.recipe[name];
      if (ticked) field(name).checked = value === ticked;
      else
        field(name).value = value && typeof value === "number" ? typed(value) : String(value || "");
    }
  }
  session.on("run", fill);
  fill();
  return () => {};
}
