import { language } from "./i18n.js";

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

/**
 * @param {number} value
 * @param {Intl.NumberFormatOptions} options
 */
function formatted(value, options) {
  const key = JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.NumberFormat(language, options);
  formats.set(key, format);
  const text = format.format(value);
  return /[1-9]/.test(text) ? text.replaceAll("-", "−") : text.replace("-", "");
}

/**
 * A few significant digits, with a power of ten for the very small and the very large.
 * @param {number} value
 */
export function significant(value, digits = 3) {
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-6 && size < 1e7)) {
    return formatted(value, { maximumSignificantDigits: digits, useGrouping: false });
  }
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  const power = [...String(Number(exponent))].map((sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻");
  return `${formatted(Number(mantissa), { maximumSignificantDigits: digits })}·10${power.join("")}`;
}

/**
 * A fixed number of decimals, with the language's decimal sign and a true minus.
 * @param {number} value
 */
export function fixed(value, decimals = 3) {
  if (Math.abs(value) >= 1e5) return significant(value);
  const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return formatted(value, { ...options, useGrouping: false });
}

/**
 * Only all is 100% and only none is 0%: what is merely near reads “>99%” or “<1%”.
 * @param {number} share from 0 to 1
 */
export function percent(share, decimals = 0) {
  const unit = 10 ** (-2 - decimals);
  /** @param {number} value */
  const write = (value) => formatted(value, { style: "percent", maximumFractionDigits: decimals });
  if (share > 0 && share < unit / 2) return `<${write(unit)}`;
  return share < 1 && share >= 1 - unit / 2 ? `>${write(1 - unit)}` : write(share);
}

/**
 * Whole per cent, with decimals only where it would otherwise read as 0% or 100% and is not.
 * @param {number} share from 0 to 1
 */
export function roughPercent(share) {
  const room = 100 * Math.min(share, 1 - share);
  return percent(share, room > 0 && room < 0.501 ? Math.ceil(-Math.log10(room)) : 0);
}

/**
 * A number as it is typed into a field, with every digit.
 * @param {number} value
 */
export function typed(value) {
  return formatted(value, { maximumSignificantDigits: 15, useGrouping: false });
}

/**
 * Brackets around a negative number, for use inside a formula.
 * @param {string} text
 */
export function term(text) {
  return text.startsWith("−") ? `(${text})` : text;
}

/**
 * What someone typed, with either decimal sign and any minus; null if it is no finite number.
 * @param {string} text
 */
export function parseNumber(text) {
  const plain = text.replace(/\s/g, "").replace(/[−–]/g, "-").replace(",", ".");
  const valid = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain);
  return valid && Number.isFinite(Number(plain)) ? Number(plain) : null;
}

/**
 * A count as someone typed it. It has no decimals, so in "10,000" the comma groups thousands.
 * @param {string} text
 */
export function parseCount(text) {
  const grouped = /^[1-9]\d{0,2}([,.'’]\d{3})+$/.test(text.trim());
  return parseNumber(grouped ? text.replace(/\D/g, "") : text);
}
