import { act, find, onSubmit } from "../../lib/dom.js";

/** @typedef {import("../../state/types.js").Sending<"PUT", "/rooms/code/question">[0]} Asking */

/**
 * The form for a question typed on the spot.
 * @param {HTMLElement} root
 * @param {(question: Asking) => Promise<unknown>} ask
 * @param {() => void} onCancel
 */
export function mountTyping(root, ask, onCancel) {
  const form = find(".own-question", root, HTMLFormElement);
  onSubmit(form, async (fields) => {
    const [text, lines, key] = ["text", "options", "right"].map((name) =>
      String(fields.get(name)).trim(),
    );
    const options = lines.split("\n").filter((line) => line.trim());
    // Anything but a line's number becomes −1, which the server explains.
    const right = /^\d+$/.test(key) ? Number(key) - 1 : -1;
    const answer = options.length ? { right } : { number: key };
    await ask({ kind: "typed", text, options, ...(key && answer) });
    form.reset();
  });
  act(form, { "stop-typing": onCancel });
  return form;
}
