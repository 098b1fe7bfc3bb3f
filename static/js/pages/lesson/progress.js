import { act, el, findAll, setText, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";

const KEY = "catlab.lesson";

/** @typedef {{read?: boolean, done?: boolean, triedWhy?: boolean, summary?: string}} Entry */

/**
 * Storage may be blocked, full or damaged; the lesson then works without a memory.
 * @returns {Record<string, Entry | undefined>}
 */
export function progress() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    return {};
  }
}

/** @param {Record<string, Entry | undefined>} entries */
function save(entries) {
  try {
    localStorage.setItem(KEY, JSON.stringify(entries));
  } catch {}
  showProgress();
}

/**
 * @param {number} chapter
 * @param {Entry} news
 */
export function record(chapter, news) {
  const entries = progress();
  save({ ...entries, [chapter]: { ...entries[chapter], ...news } });
}

/**
 * What to say of an answer, once it is recorded.
 * @param {number} chapter
 * @param {boolean} right
 * @param {string} instead what to do if it was right but did not finish the chapter
 */
export function feedbackOn(chapter, right, instead) {
  const verdict = right ? `✓ ${t("That is right.")}` : `✗ ${t("Not quite.")}`;
  const entry = progress()[chapter];
  const uncounted = right && entry && !entry.done;
  return [
    el("p", { class: "verdict" }, verdict),
    ...(uncounted ? [el("p", { class: "uncounted" }, instead)] : []),
  ];
}

export function showProgress() {
  const entries = progress();
  const links = findAll("[data-progress]");
  for (const link of links) {
    const { read, done } = entries[link.dataset.progress ?? ""] ?? {};
    link.classList.toggle("done", Boolean(done));
    const state = done ? `✓ ${t("Chapter done")}` : read ? t("The self-check is left") : "";
    for (const label of findAll(".state", link)) setText(label, state);
  }
  const resume = document.getElementById("resume");
  if (!resume) return;
  const left = links.filter((link) => !link.classList.contains("done"));
  const begun = Object.keys(entries).length > 0;
  const number = left[0]?.dataset.progress ?? 1;
  const going = begun && left.length > 0;
  resume.setAttribute("href", `/lesson/${number}`);
  setText(resume, going ? t("Go on with chapter {number}", { number }) : t("Begin the lesson"));
  const counts = { count: links.length - left.length, all: links.length };
  show(document, { progress: begun ? t("Chapters done: {count} of {all}", counts) : "" });
  for (const button of findAll("[data-do=forget]")) button.hidden = !begun;
}

act(document.body, { forget: () => confirm(t("Clear your progress in the lesson?")) && save({}) });
// The Back button can bring back a page from before the progress was made.
addEventListener("pageshow", showProgress);
addEventListener("storage", showProgress);
