import { el, find, findAll } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";

/**
 * Chapter 1's pictures, each with the model's answer once the reader has given theirs.
 * @param {HTMLElement} root
 * @param {{number: number, y: number, p: number, answer: number}[]} pictures
 * @param {(number | null)[]} guesses
 * @param {(number: number) => string} address
 */
export function showHand(root, pictures, guesses, address) {
  const names = [t("not cat"), t("cat")];
  findAll(".hand fieldset", root).forEach((card, i) => {
    const { number, y, p, answer } = pictures[i];
    const image = find("img", card, HTMLImageElement);
    if (image.getAttribute("src") !== address(number)) image.src = address(number);
    const lines = [
      el("span", {}, t("Label:"), " ", el("b", { class: `y${y}` }, names[y])),
      el(
        "span",
        {},
        t("Model:"),
        " ",
        el("b", { class: `y${answer}` }, `${names[answer]}\u00a0${answer === y ? "✓" : "✗"}`),
      ),
      el("span", {}, t("{share} for “cat”", { share: percent(p) })),
    ];
    find("p", card).replaceChildren(...(guesses[i] === null ? [] : lines));
  });
}
