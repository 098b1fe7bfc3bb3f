import { find } from "./dom.js";

const SHOWN_MS = 12_000;
const box = find("#notice");
let timer = 0;

export function dismiss() {
  box.hidden = true;
  box.hidePopover?.();
}

/**
 * A message at the foot of the page, above any dialog.
 * @param {string} text
 */
export function notify(text) {
  dismiss();
  find("span", box).textContent = text;
  box.hidden = false;
  box.showPopover?.();
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_MS);
}

/** A failure whose message is meant for the user. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} [status] of the HTTP answer; 0 when there was none
   */
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

find("button", box).addEventListener("click", dismiss);

// What the server sent with the page tells of a loss, so it stays until it is closed.
const sent = find("span", box).textContent;
if (sent) {
  notify(sent);
  clearTimeout(timer);
}

// So that no handler has to catch a refusal only to show it.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) {
    event.preventDefault();
    notify(event.reason.message);
  }
});
