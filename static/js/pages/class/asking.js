import { act, find, findAll, onSubmit } from "../../lib/dom.js";
import { typed } from "../../lib/format.js";
import { numberIn } from "../../lib/wording.js";
import { askAbout } from "../../net/sharp.js";
import { mountReport } from "./report.js";
import { mountTally } from "./tally.js";
import { mountTyping } from "./typing.js";

/**
 * Putting a question to the class, and the report of the answers.
 * @param {import("./teacher.js").Tab} tab
 * @returns {(room: import("../../state/types.js").Room) => void}
 */
export function mountAsking({ root, session, focus, send }) {
  const [tally, report] = [mountTally(root, send), mountReport(root, send)];
  const form = mountTyping(root, ask, () => turnTo("tally", find("[data-do=type]", root)));
  const panes = {
    tally: find("[data-tally]", root),
    type: form,
    report: find("[data-report]", root),
  };
  let [pane, asked] = ["tally", ""];

  /**
   * @param {string} name
   * @param {HTMLElement} [focused]
   */
  function turnTo(name, focused) {
    pane = name;
    for (const [key, element] of Object.entries(panes)) element.hidden = key !== name;
    for (const button of findAll("[data-pane]", root)) {
      button.ariaPressed = String(button.dataset.do === name);
    }
    focused?.focus();
  }

  /** @param {import("./typing.js").Asking} question */
  async function ask(question) {
    await send("PUT", "/question", question);
    turnTo("tally", pane === "type" ? find("[data-do=type]", root) : undefined);
  }

  const chapter = () => Number(find("[name=chapter]", root, HTMLSelectElement).value);
  act(root, {
    "ask-random": () => ask({ kind: "picture" }),
    "ask-mine": () =>
      session.run && focus.picture
        ? askAbout(session.run, focus.picture, (body) => ask({ kind: "picture", ...body }))
        : ask({ kind: "picture" }),
    "ask-why": () => ask({ kind: "why", chapter: chapter() }),
    "ask-check": () => ask({ kind: "check", chapter: chapter() }),
    type: () => (pane === "type" ? turnTo("tally") : turnTo("type", find("input", form))),
    report: () => turnTo(pane === "report" ? "tally" : "report"),
  });
  onSubmit(find("[data-kind=alpha]", root, HTMLFormElement), async (fields) =>
    ask({ kind: "alpha", alpha: numberIn(fields.get("alpha"), "α") }),
  );
  const suggestion = Number((2 * (session.run?.default_alpha ?? 0.005)).toPrecision(1));
  find("[name=alpha]", root, HTMLInputElement).value = typed(suggestion);

  return (room) => {
    const id = room.question?.id ?? "";
    if (id && id !== asked && pane === "report") turnTo("tally"); // asked from another screen
    asked = id;
    tally(room);
    report(room);
  };
}
