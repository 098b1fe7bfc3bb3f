/**
 * A button that is held: by the mouse, a finger, Space or Enter, or its own key from anywhere.
 * @param {HTMLElement} button
 * @param {string} code of that key
 * @param {() => void} press
 * @param {() => void} release may come without a press
 */
export function onHold(button, code, press, release) {
  /** @param {KeyboardEvent} event */
  const isOurs = (event) =>
    event.target === button
      ? [code, "Space", "Enter"].includes(event.code)
      : event.code === code &&
        !(event.target instanceof HTMLInputElement && event.target.type === "text");

  button.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    button.setPointerCapture(event.pointerId);
    press();
  });
  addEventListener("keydown", (event) => {
    if (!isOurs(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) press();
  });
  addEventListener("keyup", (event) => {
    if (isOurs(event)) event.preventDefault();
    if ([code, "Space", "Enter"].includes(event.code)) release();
  });
  // A screen reader or a switch sends a bare click.
  button.addEventListener("click", ({ detail }) => {
    if (detail) return;
    press();
    release();
  });
  button.addEventListener("lostpointercapture", release);
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("blur", release);
}
