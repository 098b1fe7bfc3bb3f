import { act, find, show } from "../../lib/dom.js";
import { justMoved } from "../../lib/presses.js";
import { ignoreRefusal } from "../../net/api.js";
import { QuestionView } from "../../views/question.js";

const SMALLEST_PERCENT = 60;

/**
 * Counting the answers to the open question, and revealing them.
 * @param {HTMLElement} root a dialog, or a part of one
 * @param {import("../../state/types.js").RoomApi} send
 * @returns {(room: import("../../state/types.js").Room) => void}
 */
export function mountTally(root, send) {
  const [asked, poll, bar] = ["[data-asked]", ".poll", "[data-asked] > .tally"].map((part) =>
    find(part, root),
  );
  const [view, dialog] = [new QuestionView(poll), root.closest("dialog")];
  let [id, shown, revealed] = ["", "", false];
  const unask = () => send("DELETE", `/question?question=${id}`);
  act(root, { reveal: () => send("POST", `/question/reveal?question=${id}`), unask });
  // Left behind, a finished question would hide the run from the phones.
  dialog?.addEventListener("close", () => revealed && unask().catch(ignoreRefusal));

  /** The largest type at which a projector shows it all. */
  function fit() {
    poll.style.fontSize = "";
    if (!dialog || innerWidth < 768) return;
    for (let size = 100; size >= SMALLEST_PERCENT; size -= 5) {
      poll.style.fontSize = `${size}%`;
      const end = asked.getBoundingClientRect().bottom + dialog.scrollTop;
      if (end <= dialog.getBoundingClientRect().bottom - 8) break;
    }
  }
  // The maths font comes late, and changes the height.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(poll);

  return ({ question, answered }) => {
    const focused = asked.contains(document.activeElement);
    revealed = Boolean(question?.counts);
    asked.hidden = !question;
    find("[data-do=reveal]", root).hidden = revealed;
    // Focus on a button that has gone falls out of the dialog, and the keys go with it.
    if (focused && !question) dialog?.focus();
    if (!question) return;
    show(root, { answered: String(answered) });
    if (shown === JSON.stringify(question)) return;
    [id, shown] = [question.id, JSON.stringify(question)];
    view.show(question);
    fit();
    justMoved(bar);
    if (focused) asked.focus({ preventScroll: true });
  };
}
