// One intention, one action: however impatient the hand, and whatever moves under it.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 24;
const REACTION_MS = 400;

/**
 * Ignore the second half of a double click or tap, and a held Enter, on the buttons and links in
 * `root`. One marked `data-repeats`, such as Next, still takes every press that began on it.
 * @param {HTMLElement} root
 */
export function ignoreRepeats(root) {
  let touching = false;
  /** @type {MouseEvent | undefined} */
  let last;
  /** @type {EventTarget | null} */
  let pressed = null;

  /** @type {(event: Event, repeated: boolean) => void} */
  const judge = (event, repeated) => {
    const control = event.target instanceof Element ? event.target.closest("button, a") : null;
    if (!repeated) pressed = control;
    else if (control && !(control === pressed && control.hasAttribute("data-repeats"))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    if (!event.detail) return; // from a key or a script
    // Not every browser counts taps, as all of them count clicks.
    const tappedAgain =
      touching &&
      last !== undefined &&
      event.timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP_PX;
    judge(event, event.detail > 1 || tappedAgain);
    last = event;
  };
  root.addEventListener("pointerdown", ({ pointerType }) => {
    touching = pointerType === "touch";
  });
  root.addEventListener("click", onClick, true);
  root.addEventListener("keydown", (e) => e.key === "Enter" && judge(e, e.repeat), true);
}

/**
 * Call it when things in `element` have moved by themselves: a press already on its way misses.
 * @param {Element} element
 */
export function justMoved(element) {
  element.animate({ pointerEvents: ["none", "none"] }, REACTION_MS);
}

/**
 * Calls made while an earlier one is still at work are dropped.
 * @param {() => unknown} work
 */
export function unlessBusy(work) {
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    try {
      await work();
    } finally {
      busy = false;
    }
  };
}
