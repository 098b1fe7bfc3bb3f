import { act, find, findAll, show } from "../../lib/dom.js";
import { onNextPaint } from "../../lib/timing.js";

const SMALLEST_PX = 16;
/** @type {Record<string, number | undefined>} */
const CLICKER = { PageDown: 1, PageUp: -1 };
/** @type {Record<string, number | undefined>} */
const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };

/**
 * One figure a screen. `?present=2` is the second slide, so a reload stays on it.
 * @param {number} chapter
 * @param {import("./figure.js").Figure[]} figures
 */
export function startPresenting(chapter, figures) {
  const html = document.documentElement;
  const main = find("main");
  const slides = findAll(".slide");
  /** @type {number | null} */
  let current = null;

  /** The largest type at which the slide fits the screen. */
  const fit = onNextPaint(() => {
    html.style.fontSize = "";
    if (current === null) return;
    for (let size = Math.round(innerWidth / 53); size >= SMALLEST_PX; size--) {
      html.style.fontSize = `${size}px`;
      if (main.scrollHeight <= main.clientHeight && main.scrollWidth <= main.clientWidth) break;
    }
  });

  /** @param {number | null} index */
  function go(index) {
    const last = current;
    current = index;
    document.body.classList.toggle("presenting", index !== null);
    for (const [i, slide] of slides.entries()) slide.classList.toggle("current", i === index);
    const address = new URL(location.href);
    if (index === null) address.searchParams.delete("present");
    else address.searchParams.set("present", String(index + 1));
    history.replaceState(null, "", address);
    show(document, { slide: `${(index ?? 0) + 1} / ${slides.length}` });
    fit();
    if (index === null && last !== null) requestAnimationFrame(() => slides[last].scrollIntoView());
  }

  /** @param {number} by a figure's own phases come before the next slide */
  function turn(by) {
    if (current === null) return;
    const slide = slides[current];
    const phases = figures.find(({ root }) => slide.contains(root))?.phases;
    if (phases?.has(phases.current + by)) phases.move(by);
    else if (slides[current + by]) go(current + by);
    else if (chapter + by >= 1 && chapter + by <= Number(main.dataset.chapters)) {
      location.assign(`/lesson/${chapter + by}?present=${by > 0 ? 1 : "last"}`);
    }
  }

  function toggle() {
    const onScreen = slides.findIndex((slide) => slide.getBoundingClientRect().bottom > 100);
    go(current === null ? Math.max(0, onScreen) : null);
  }

  act(document.body, {
    present: toggle,
    "previous-slide": () => turn(-1),
    "next-slide": () => turn(1),
  });
  addEventListener("keydown", (event) => {
    if (current === null || document.querySelector("dialog[open]")) return;
    const typing =
      event.target instanceof Element && event.target.matches("input, select, canvas, .handle");
    const by = CLICKER[event.key] ?? (typing || event.altKey ? 0 : ARROWS[event.key]);
    if (event.key === "Escape") go(null);
    if (!by) return;
    event.preventDefault();
    turn(by);
  });
  addEventListener("resize", fit);
  addEventListener("beforeprint", () => current !== null && go(null));
  // A slide that grows, as when its numbers arrive, may no longer fit.
  const growth = new ResizeObserver(() => main.scrollHeight > main.clientHeight && fit());
  for (const slide of slides) growth.observe(slide);

  const asked = new URLSearchParams(location.search).get("present");
  const index = asked === "last" ? slides.length - 1 : Number(asked) - 1;
  if (asked !== null) go(slides[index] ? index : 0);
}
