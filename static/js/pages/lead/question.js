// A plan's question on the projector: the class's tally or, with no class, the options to vote on.

import { el, find, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { mountLead } from "./screen.js";
import { watchTally } from "./tally.js";

const [main, aloud] = [find("main"), find("#aloud")];
const showTally = watchTally(find("#asked"));
/** Without a class, Next marks the right option before it moves on. */
const marking = {
  current: 0,
  last: 0,
  /** @param {number} phase */
  go(phase) {
    marking.current = phase;
    aloud.classList.toggle("marked", phase > 0);
  },
};
let drawn = "";

mountLead({
  phases: () => marking,
  async draw({ step }) {
    const options = step && !step.asked ? step.options : [];
    marking.last = Number(options.some(([, right]) => right));
    aloud.hidden = !options.length;
    show(main, { asking: step?.title ?? "" });
    if (drawn !== JSON.stringify(options)) {
      drawn = JSON.stringify(options);
      const items = options.map(([text, right]) => el("li", { "data-right": right }, text));
      find("ol", aloud).replaceChildren(...items);
    }
    const open = await showTally();
    show(main, { closed: open || options.length ? "" : t("This question is closed.") });
  },
});
