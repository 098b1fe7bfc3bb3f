import { act, findAll, setText, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";

const KEY = "catlab.lesson";

/** @typedef {{read?: boolean, done?: boolean, summary?: string}} Entry */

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
