import { el, find } from "../../lib/dom.js";
import { language, t } from "../../lib/i18n.js";
import { justMoved } from "../../lib/presses.js";
import { latestOnly } from "../../lib/timing.js";
import { api, ignoreRefusal } from "../../net/api.js";

/** @import {ClassReport, ReportRow, Room, RoomApi} from "../../state/types.js" */

const REFRESH_MS = 2000;

/**
 * The report in this page's language, then for a spreadsheet that is set to the other.
 * @param {string} code
 */
export function downloadLinks(code) {
  /** @type {(lang: string, text: string, kind: string) => HTMLElement} */
  const link = (lang, text, kind) =>
    el(
      "a",
      { class: kind, href: `/api/rooms/${code}/report.csv?lang=${lang}`, download: true },
      text,
    );
  return [
    link(language, t("Download the report"), "button primary"),
    language === "ru"
      ? link("en", t("For an English spreadsheet"), "")
      : link("ru", t("For a Russian spreadsheet"), ""),
  ];
}

/**
 * @param {ReportRow} student
 * @param {number} question
 */
function markCell({ marks, answered }, question) {
  if (!answered[question]) return el("td");
  const right = marks[question];
  if (right === null) return el("td", { "aria-label": t("Answered") }, "•");
  const label = right ? t("Right") : t("Wrong");
  return el("td", { "data-right": String(right), "aria-label": label }, right ? "✓" : "✗");
}

/**
 * Students by questions. Nicknames are not even fetched until the teacher asks for them.
 * @param {HTMLElement} parent
 * @param {RoomApi} send
 * @returns {(room: Room) => void}
 */
export function mountReport(parent, send) {
  const root = find("[data-report]", parent);
  const [names, table] = [find("[name=names]", root, HTMLInputElement), find("table", root)];
  let [code, shown, fetchedAt] = ["", "", 0];

  /** @param {ReportRow} student */
  function row(student) {
    const { name, number, marks } = student;
    const click = () => send("DELETE", `/students/${number}/name`).then(refresh);
    const label = t("Remove the nickname {name}", { name });
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, el("bdi", {}, name || t("Student {number}", { number }))),
      el("td", {}, String(marks.filter(Boolean).length)),
      ...marks.map((_, i) => markCell(student, i)),
      el(
        "td",
        {},
        name && el("button", { type: "button", "aria-label": label, click }, t("Remove")),
      ),
    );
  }

  /** @param {ClassReport} report */
  function draw({ questions, students }) {
    const head = [t("Student"), t("Right"), ...questions.map((_, i) => String(i + 1))];
    table.replaceChildren(
      el("tr", {}, ...head.map((text) => el("th", { scope: "col" }, text)), el("td")),
      ...students.map(row),
    );
    table.hidden = !students.length;
    find("[data-empty]", root).hidden = questions.length > 0;
    find("ol", root).replaceChildren(...questions.map((text) => el("li", {}, el("bdi", {}, text))));
    justMoved(table);
  }

  const refresh = latestOnly(async () => {
    fetchedAt = Date.now();
    const named = names.checked;
    const report = await api("GET", `/rooms/${code}/report?names=${named}`).catch(ignoreRefusal);
    if (!report || named !== names.checked || shown === JSON.stringify(report)) return;
    shown = JSON.stringify(report);
    draw(report);
  });
  function startAgain() {
    shown = "";
    table.replaceChildren();
    refresh();
  }
  names.addEventListener("change", startAgain);
  // Names are chosen for one look: they must not come up by themselves the next time.
  new ResizeObserver(() => {
    if (root.offsetWidth) return;
    [names.checked, shown, fetchedAt] = [false, "", 0];
    table.replaceChildren();
  }).observe(root);

  return (room) => {
    if (code !== room.code)
      find("[data-downloads]", root).replaceChildren(...downloadLinks(room.code));
    code = room.code;
    if (root.offsetWidth && Date.now() - fetchedAt > REFRESH_MS) refresh();
  };
}
