import { find, findAll } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { feedbackOn, progress, record } from "./progress.js";

/**
 * The chapter's “why” question. Only the first choice ever made counts: each answer gives a hint.
 * @param {HTMLElement} root
 * @param {number} chapter
 */
export function startWhy(root, chapter) {
  const marked = find(".marked", root);
  const options = findAll(".options button", root);
  for (const option of options) {
    option.addEventListener("click", () => {
      if (option.getAttribute("aria-pressed") === "true") return;
      const right = option.dataset.right === "true";
      const counts = right && !progress()[chapter]?.triedWhy;
      record(chapter, { triedWhy: true, ...(counts && { done: true }) });
      for (const other of options) other.setAttribute("aria-pressed", String(other === option));
      option.classList.add("tried");
      const answer = find("template", option.parentElement ?? root, HTMLTemplateElement);
      const instead = t(
        "Only a first try counts. To finish the chapter, solve the problem that follows.",
      );
      marked.dataset.right = String(right);
      const [verdict, ...notes] = feedbackOn(chapter, right, instead);
      marked.replaceChildren(verdict, answer.content.cloneNode(true), ...notes);
      marked.scrollIntoView({ block: "nearest" });
    });
  }
}
