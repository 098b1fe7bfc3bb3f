// The teacher's phone: the notes, the tally, Next and Back. It never takes the lead.

import { act, el, find, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { ignoreRepeats } from "../../lib/presses.js";
import { CLICKER } from "../../lib/slide-keys.js";
import { api } from "../../net/api.js";
import { Lead } from "../../net/lead.js";
import { watchTally } from "./tally.js";

const root = find("#remote");
const showTally = watchTally(find("#asked"));
let notes = "";

/** @param {import("../../state/types.js").LeadState} state */
function draw({ step, screen, run, phase, last_phase }) {
  const unled = step && !screen ? t("No screen leads. Open Plans on the projector.") : "";
  show(root, { trouble: lead.lost ? t("No connection. Trying again…") : unled });
  find("[data-step]", root).hidden = find(".remote-keys", root).hidden = !step;
  find("[data-no-plan]", root).hidden = Boolean(step);
  root.toggleAttribute("data-asking", Boolean(step?.asking));
  showTally();
  if (!step) return;
  const { position, count, minute, lacks } = step;
  const counts = { number: phase + 1, all: last_phase + 1 };
  show(root, {
    part: step.part,
    place: t("Step {number} of {count}, minute {minute}", { number: position + 1, count, minute }),
    heading: step.title,
    phase: last_phase && step.kind === "slide" ? t("Phase {number} of {all}", counts) : "",
    lacks: lacks.length ? t("Not on this computer: {things}.", { things: lacks.join(", ") }) : "",
    coming: step.next ? t("Then: {title}", { title: step.next }) : t("This is the last step."),
    next: step.asking ? t("Reveal") : t("Next"),
  });
  find("[data-do=plan-play]", root).hidden = !run;
  find("[data-do=plan-back]", root).ariaDisabled = String(!position && !phase);
  const ended = !step.next && !step.asking && phase === last_phase;
  find("[data-do=plan-next]", root).ariaDisabled = String(ended);
  if (notes === JSON.stringify(step.notes)) return;
  notes = JSON.stringify(step.notes);
  find(".notes", root).replaceChildren(...step.notes.map((note) => el("p", {}, note)));
}

const lead = new Lead(draw);
ignoreRepeats(find(".remote-keys", root));
act(root, {
  "plan-back": () => lead.press(-1),
  "plan-next": () => lead.press(1),
  "plan-play": () =>
    api("POST", `/runs/${lead.state?.run}/control`, { action: "toggle", onward: true }),
});
addEventListener("keydown", (event) => {
  const by = CLICKER[event.key];
  if (!by || !lead.state?.step) return;
  event.preventDefault();
  if (!event.repeat) lead.press(by);
});
