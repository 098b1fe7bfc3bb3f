import { el, findAll } from "../../lib/dom.js";
import { parseNumber, typed } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";

let problems = 0;

/** @param {HTMLInputElement} field */
function problemWith(field) {
  if (!field.dataset.low) return "";
  const value = parseNumber(field.value);
  const [low, high] = [Number(field.dataset.low), Number(field.dataset.high)];
  const whole = "whole" in field.dataset;
  if (value !== null && value >= low && value <= high && (!whole || Number.isInteger(value))) {
    return "";
  }
  const limits = { low: typed(low), high: typed(high) };
  return whole
    ? t("Type a whole number from {low} to {high}.", limits)
    : t("Type a number from {low} to {high}.", limits);
}

/**
 * @param {HTMLInputElement} field
 * @param {string} problem
 */
function flag(field, problem) {
  const shown = document.getElementById(field.getAttribute("aria-describedby") ?? "");
  if (shown?.textContent === problem) return;
  shown?.remove();
  field.removeAttribute("aria-describedby");
  field.setAttribute("aria-invalid", String(Boolean(problem)));
  if (!problem) return;
  const id = `problem-${problems++}`;
  field.setAttribute("aria-describedby", id);
  field.closest(".entries")?.append(el("p", { id, class: "problem", role: "alert" }, problem));
}

/**
 * A figure's numbers by name; null while any is wrong, with a message beside that one.
 * @param {HTMLFormElement} form
 */
export function readFields(form) {
  /** @type {Record<string, any>} */
  const values = {};
  let valid = true;
  for (const element of findAll("[name]:not([data-guess], [type=radio]:not(:checked))", form)) {
    const field = /** @type {HTMLInputElement} */ (element);
    const [problem, value] = [problemWith(field), parseNumber(field.value)];
    flag(field, problem);
    valid &&= !problem;
    values[field.name] = "list" in field.dataset ? [...(values[field.name] ?? []), value] : value;
    const slider = field.closest(".entry")?.querySelector("[type=range]");
    if (slider instanceof HTMLInputElement && !problem) slider.value = String(value);
  }
  return valid ? values : null;
}

/**
 * Put a number into a field, within its limits.
 * @param {HTMLInputElement} field
 * @param {number} value
 */
export function writeField(field, value) {
  const { low = -Infinity, high = Infinity } = field.dataset;
  const fitting = "whole" in field.dataset ? Math.round(value) : value;
  field.value = typed(Math.min(Math.max(fitting, Number(low)), Number(high)));
}

/**
 * Add one to a field, and start again from 0 past its limit.
 * @param {import("./figure.js").Figure} figure
 * @param {string} name
 */
export function advance(figure, name) {
  const { value, dataset } = figure.field(name);
  figure.set({ [name]: (Number(value) + 1) % (Number(dataset.high) + 1) || 0 });
}
