import { act, find, findAll, show } from "../../lib/dom.js";
import { ARROWS, CLICKER } from "../../lib/slide-keys.js";
import { onNextPaint } from "../../lib/timing.js";

const SMALLEST_PX = 14;

/**
 * One idea or one figure a screen. A slide's address is `?present#its-id`; `#end` is the last.
 * @param {import("./figure.js").Figure[]} figures
 */
export function startPresenting(figures) {
  const html = document.documentElement;
  const main = find("main");
  const slides = findAll(".slide[id]");
  /** @type {number | null} */
  let current = null;

  /** The largest type at which the slide fits the screen. */
  const fit = onNextPaint(() => {
    html.style.fontSize = "";
    if (current === null) return;
    for (let size = Math.max(Math.round(innerWidth / 53), 16); size >= SMALLEST_PX; size--) {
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
    const query = new URLSearchParams(location.search);
    query.delete("present");
    const address = new URL(location.href);
    address.search = [index === null ? "" : "present", String(query)].filter(Boolean).join("&");
    if (index !== null) address.hash = slides[index].id;
    history.replaceState(null, "", address);
    show(document, { slide: `${(index ?? 0) + 1} / ${slides.length}` });
    main.scrollTop = 0;
    fit();
    if (index === null && last !== null) requestAnimationFrame(() => slides[last].scrollIntoView());
  }

  /** @param {number} index */
  const phasesOf = (index) => figures.find(({ root }) => root === slides[index])?.phases;

  /** @param {number} by a figure's own phases come before the next slide */
  function turn(by) {
    if (current === null) return;
    const phases = phasesOf(current);
    if (phases?.has(phases.current + by)) return phases.move(by);
    if (slides[current + by]) {
      // A figure is entered by the end that faces us, so that each key undoes the other.
      const entered = phasesOf(current + by);
      entered?.go(by > 0 ? 0 : entered.last);
      return go(current + by);
    }
    const neighbour = document.querySelector(`.neighbours [rel=${by > 0 ? "next" : "prev"}]`);
    const path = neighbour?.getAttribute("href");
    if (path) location.assign(`${path}?present${by > 0 ? "" : "#end"}`);
  }

  function addressed() {
    const id = location.hash.slice(1);
    if (id === "end") return slides.length - 1;
    const target = document.getElementById(id);
    const holder = slides.findIndex((slide) => slide.contains(target));
    // A link to the lab may stand after its section's last slide.
    const near = slides.map(
      (slide) => slide.parentElement?.matches("section") && slide.parentElement.contains(target),
    );
    return holder >= 0 ? holder : Math.max(0, near.lastIndexOf(true));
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
    if (current === null || event.defaultPrevented || document.querySelector("dialog[open]"))
      return;
    const typing =
      event.target instanceof Element && event.target.matches("input, select, textarea, canvas");
    const by = CLICKER[event.key] ?? (typing || event.altKey ? 0 : ARROWS[event.key]);
    if (event.key === "Escape") go(null);
    if (!by) return;
    event.preventDefault();
    turn(by);
  });
  addEventListener("hashchange", () => current !== null && go(addressed()));
  addEventListener("resize", fit);
  addEventListener("beforeprint", () => current !== null && go(null));
  // A slide that grows, as when its numbers arrive, may no longer fit.
  const growth = new ResizeObserver(() => main.scrollHeight > main.clientHeight && fit());
  for (const slide of slides) growth.observe(slide);

  if (new URLSearchParams(location.search).has("present")) go(addressed());
}
