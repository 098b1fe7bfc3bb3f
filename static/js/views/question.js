import { ChartView } from "../lib/chart.js";
import { el, find, onSubmit, show } from "../lib/dom.js";
import { fixed, significant } from "../lib/format.js";
import { classNames, language, t } from "../lib/i18n.js";
import { roundUp } from "../lib/scales.js";
import { verdictInWords } from "../lib/wording.js";

/** @import {QuestionState as Question, Standing} from "../state/types.js" */

/** @param {Question} question */
const wantsNumber = ({ kind, prompt }) => !prompt.options && kind !== "picture" && kind !== "alpha";

/** @param {string} html the server's: the lesson's own, or the teacher's words escaped */
function marked(html) {
  const span = el("span", { dir: "auto" });
  span.innerHTML = html;
  return span;
}

/**
 * The title, and the choices by their numbers.
 * @param {Question} question
 * @returns {[string, (string | Node)[]]}
 */
function wordsOf({ kind, prompt }) {
  if (kind === "picture") return [t("What is in this picture?"), classNames(prompt.classes ?? [])];
  if (kind === "alpha") {
    return [
      t("What will J do with α = {alpha}?", { alpha: significant(prompt.alpha ?? 0) }),
      [t("Fall at every step"), t("Zigzag"), t("Spike to more than twice its start")],
    ];
  }
  const options = prompt.options?.map((option) => marked(option[language]));
  if (options) return [prompt.text ?? t("Think why"), options];
  return [prompt.text ?? t("Work it out"), [t("Wrong answers"), t("Right answers")]];
}

/** Formulas need the maths font, which only this kind of question is worth loading. */
function loadMathStyles() {
  const href = new URL("../../css/lesson-math.css", import.meta.url).href;
  if (!document.querySelector(`link[href="${href}"]`)) {
    document.head.append(el("link", { rel: "stylesheet", href }));
  }
}

/** The teacher's question, on the projector or, with `onAnswer`, on a phone. */
export class QuestionView {
  /**
   * @param {HTMLElement} root
   * @param {(answer: string) => unknown} [onAnswer]
   */
  constructor(root, onAnswer) {
    this.root = root;
    this.onAnswer = onAnswer;
    this.form = find("form", root, HTMLFormElement);
    this.curve = new ChartView(find("[data-curve]", root));
    onSubmit(this.form, (fields) => onAnswer?.(String(fields.get("answer"))));
  }

  /**
   * @param {Question} question
   * @param {Standing | null} [standing] this device's answer and mark
   */
  show(question, standing = null) {
    const [mine, numeric] = [standing?.answer ?? null, wantsNumber(question)];
    const { kind, prompt, counts, outcome } = question;
    const [title, choices] = wordsOf(question);
    const image = find("img", this.root, HTMLImageElement);
    image.hidden = !prompt.picture;
    if (prompt.picture) image.src = `data:image/png;base64,${prompt.picture}`;
    if (prompt.html) loadMathStyles();
    // This markup is the lesson's own, made by the server from numbers that it drew itself.
    find("[data-html=prompt]", this.root).innerHTML = prompt.html?.[language] ?? "";
    find("[data-html=outcome]", this.root).innerHTML = outcome?.html?.[language] ?? "";
    this.form.hidden = !numeric || !this.onAnswer || Boolean(counts);
    if (this.form.dataset.question !== question.id) this.form.reset();
    this.form.dataset.question = question.id;

    const rows = choices.map((text, i) => this.#choice(question, text, i, mine));
    if (numeric || kind === "picture") rows.reverse();
    for (const { html, count } of outcome?.slips ?? []) {
      rows.push(el("div", { class: "slip" }, marked(html[language]), el("b", {}, String(count))));
    }
    // On a phone, the class's count of right answers would read as a verdict on one's own.
    const listed = !numeric || (counts && !this.onAnswer);
    const list = find(".choices", this.root);
    const focused = [...list.children].indexOf(document.activeElement ?? list);
    list.replaceChildren(...(listed ? rows : []));
    rows[focused]?.focus();

    const notes = [];
    if (mine !== null && !prompt.options) {
      notes.push(t("Your answer: {answer}.", { answer: numeric ? mine : String(choices[+mine]) }));
    }
    if (outcome?.p !== undefined) {
      const verdict = verdictInWords(outcome.p, choices.map(String));
      const said = { step: outcome.step ?? 0, p: fixed(outcome.p), verdict };
      notes.push(t("The model at step {step}: ŷ = {p}. {verdict}.", said));
    }
    const right = standing?.right ?? null;
    let mark = counts && standing && mine === null ? t("You did not answer.") : "";
    if (right !== null) mark = right ? t("✓ You were right.") : t("✗ Your answer was wrong.");
    const own = find(".own-mark", this.root);
    [own.hidden, own.dataset.right] = [!mark, String(right)];
    find("[data-html=slip]", own).innerHTML = standing?.slip ?? "";
    show(this.root, { title, mark, outcome: notes.join(" ") });

    const J = outcome?.curve;
    find("[data-curve]", this.root).hidden = !J;
    if (!J) return;
    this.curve.draw({
      title: t("J over the steps"),
      x: { label: t("step"), low: 0, high: Math.max(1, J.length - 1), whole: true },
      y: { label: "J", low: 0, high: roundUp(Math.max(...J)), whole: false },
      marks: [{ kind: "line", tone: "ink", label: "", points: J.map((cost, i) => [i, cost]) }],
    });
  }

  /**
   * @param {Question} question
   * @param {string | Node} text
   * @param {number} number
   * @param {string | null} mine
   */
  #choice({ counts, outcome }, text, number, mine) {
    if (counts) {
      const right = outcome?.right === number;
      const share = (100 * counts[number]) / (counts.reduce((sum, count) => sum + count) || 1);
      return el(
        "div",
        { class: right ? "right" : "", style: `--share: ${share}%` },
        el(
          "span",
          {},
          right ? "✓ " : "",
          text,
          mine === String(number) ? ` (${t("your answer")})` : "",
        ),
        el("b", {}, String(counts[number])),
      );
    }
    if (!this.onAnswer) return el("div", {}, text);
    const click = () => this.onAnswer?.(String(number));
    return el(
      "button",
      { type: "button", "aria-pressed": String(mine === String(number)), click },
      text,
    );
  }
}
