import { language } from "../../lib/i18n.js";

/**
 * The chapter on a student's phone, at the teacher's slide and phase.
 * @param {HTMLIFrameElement} frame
 * @returns {(chapter: number | null, slide: string | null, phase: number) => void}
 */
export function mountReader(frame) {
  let shown = "about:blank";
  /** @type {string | null} */
  let slide = null;
  let phase = 0;
  const light = () =>
    frame.contentDocument
      ?.getElementById(slide ?? "")
      ?.dispatchEvent(new CustomEvent("teacher-phase", { detail: phase }));
  // Not by the address's #, which would scroll the page around the frame as well.
  const scroll = () => {
    const target = slide && frame.contentDocument?.getElementById(slide);
    if (!target) return;
    const top = slide?.match(/-idea$|^part-/) ? (target.parentElement ?? target) : target;
    frame.contentWindow?.scrollBy(0, top.getBoundingClientRect().top - 8);
  };
  frame.addEventListener("load", scroll);
  frame.addEventListener("load", light);
  // A question hides the frame, and a hidden frame cannot scroll.
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && scroll()).observe(frame);

  return (chapter, wanted, wantedPhase) => {
    const address = chapter ? `/lesson/${chapter}?embedded&lang=${language}` : "about:blank";
    const [moved, turned] = [address !== shown, wanted !== slide];
    const advanced = turned || wantedPhase !== phase;
    [shown, slide, phase, frame.hidden] = [address, wanted, wantedPhase, !chapter];
    if (advanced) light();
    // Setting `src` would add to the history, and Back would then empty the frame.
    if (moved) frame.contentWindow?.location.replace(address);
    else if (turned) scroll();
  };
}
