import { act, find, show } from "../../lib/dom.js";
import { ignoreRefusal } from "../../net/api.js";
import { QuestionView } from "../../views/question.js";

/**
 * Counting the answers to the open question, and revealing them.
 * @param {HTMLElement} root a dialog, or a part of one
 * @param {import("./teacher.js").Tab["send"]} send
 * @returns {(room: import("../../state/types.js").Room) => void}
 */
export function mountTally(root, send) {
  const view = new QuestionView(find(".poll", root));
  const unask = () => send("DELETE", "/question");
  act(root, { reveal: () => send("POST", "/question/reveal"), unask });
  let [shown, revealed] = ["", false];
  // Left behind, a finished question would hide the run from the phones.
  root.closest("dialog")?.addEventListener("close", () => revealed && unask().catch(ignoreRefusal));

  return ({ question, answered }) => {
    revealed = Boolean(question?.counts);
    find("[data-asked]", root).hidden = !question;
    if (!question) return;
    show(root, { answered: String(answered) });
    find("[data-do=reveal]", root).hidden = revealed;
    if (shown !== JSON.stringify(question)) view.show(question);
    shown = JSON.stringify(question);
  };
}
