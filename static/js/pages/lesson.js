import { act, find, findAll } from "../lib/dom.js";
import { mountLead } from "./lead/screen.js";
import { startCheck } from "./lesson/check.js";
import { EXTRAS } from "./lesson/extras.js";
import { Figure } from "./lesson/figure.js";
import { startPresenting } from "./lesson/presenting.js";
import { record, showProgress } from "./lesson/progress.js";
import { startWhy } from "./lesson/why.js";

const glossary = find("#glossary", document, HTMLDialogElement);
act(document.body, { glossary: () => glossary.showModal() });
glossary.addEventListener("click", (event) => event.target === glossary && glossary.close());

function slideInView() {
  return findAll(".slide[id]").find(
    (slide) => slide.matches(".current") || slide.getBoundingClientRect().bottom > 100,
  );
}

/** @param {number} chapter */
function startChapter(chapter) {
  const figures = findAll("[data-figure]").map((root) => new Figure(root));
  for (const figure of figures) {
    EXTRAS[figure.name]?.(figure);
    figure.open();
    figure.root.addEventListener("teacher-phase", (event) =>
      figure.phases.go(/** @type {CustomEvent<number>} */ (event).detail),
    );
  }
  const check = document.getElementById("check");
  if (check) {
    startWhy(find("#why"), chapter);
    startCheck(check, chapter);
  }
  new IntersectionObserver(([{ isIntersecting }]) => {
    if (isIntersecting) record(chapter, { read: true });
  }).observe(find(".closing"));
  if (!document.body.classList.contains("embedded")) {
    startPresenting(figures);
    mountLead({
      showing: () => ({ chapter, slide: slideInView()?.id }),
      phases: () => figures.find(({ root }) => root.matches(".current"))?.phases,
    });
    const asking = document.getElementById("class-question");
    if (asking instanceof HTMLDialogElement) {
      import("./lesson/asking.js").then(({ offerToClass }) => offerToClass(asking, chapter));
    }
  }
}

showProgress();
const { chapter } = find("main").dataset;
if (chapter) startChapter(Number(chapter));
else mountLead({});
