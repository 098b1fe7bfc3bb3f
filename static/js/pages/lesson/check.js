import { act, find, onSubmit, setText } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { api } from "../../net/api.js";
import { feedbackOn, progress, record } from "./progress.js";

/**
 * @param {HTMLElement} root
 * @param {number} chapter
 */
export function startCheck(root, chapter) {
  const answer = find("[name=answer]", root, HTMLInputElement);
  const marked = find(".marked", root);
  /** @type {`/lesson/checks/${string}/${number}` | ""} */
  let address = "";
  /** The questions whose solutions have been shown. A reload draws new numbers. */
  const revealed = new Set();

  /** @param {() => Promise<void>} request its refusal goes beside the field */
  async function attempt(request) {
    let problem = "";
    marked.replaceChildren();
    try {
      await request();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
    }
    setText(find(".problem", root), problem);
    answer.setAttribute("aria-invalid", String(Boolean(problem)));
  }

  async function ask() {
    const next = /** @type {const} */ (
      `/lesson/checks/${chapter}/${Math.floor(Math.random() * 2 ** 32)}`
    );
    find(".question", root).innerHTML = (await api("GET", next)).question;
    address = next;
    answer.value = "";
    marked.replaceChildren();
  }

  async function mark() {
    if (!address) return ask();
    const asked = address;
    const unseen = !revealed.has(asked);
    const { right, slip, solution } = await api("POST", asked, { answer: answer.value });
    revealed.add(asked);
    if (right && unseen) record(chapter, { done: true });
    if (asked !== address) return;
    const instead = t("You had seen the solution. To finish the chapter, take new numbers.");
    marked.dataset.right = String(right);
    marked.innerHTML = slip + solution;
    marked.prepend(...feedbackOn(chapter, right, instead));
  }

  onSubmit(find("form", root, HTMLFormElement), () => attempt(mark));
  act(root, { fresh: () => attempt(ask) });
  attempt(ask);

  const summary = find("textarea", root, HTMLTextAreaElement);
  summary.value = progress()[chapter]?.summary ?? "";
  summary.addEventListener("input", () => record(chapter, { summary: summary.value }));
  addEventListener("beforeprint", () => find("details", root).setAttribute("open", ""));
}
