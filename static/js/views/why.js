import { floatsOf } from "../lib/arrays.js";
import { ChartView, zip } from "../lib/chart.js";
import { el, find, findAll, show } from "../lib/dom.js";
import { fixed, term } from "../lib/format.js";
import { classNames, t } from "../lib/i18n.js";
import { showVerdict, VotesView } from "./votes.js";

/** @import {Camp, InfluenceParts, Series} from "../state/types.js" */
/** @typedef {Awaited<ReturnType<typeof import("../net/verdict.js").reasonsFor>>} Reasons */
/**
 * @typedef {object} About the model
 * @property {readonly string[]} classes of its answers
 * @property {readonly string[]} labels of its training pictures
 * @property {(picture: number) => string} thumbnail the address of a training picture
 * @property {boolean} onFeatures whether it sees pretrained features
 * @property {string} caution how far to trust it
 */

/** @param {number} value */
function thousandths(value) {
  return Math.round(1000 * value) / 1000;
}

/**
 * Round to thousandths so that the results add up to the rounded total, as a calculator will find:
 * those that were nearest to rounding the other way give way.
 * @param {number[]} values
 * @param {number} total
 */
function addingUp(values, total) {
  const rounded = values.map((value) => Math.round(1000 * value));
  const missing = Math.round(1000 * total) - rounded.reduce((sum, value) => sum + value);
  /** @param {number} i */
  const claim = (i) => Math.sign(missing) * (1000 * values[i] - rounded[i]);
  const nearest = [...values.keys()].sort((i, j) => claim(j) - claim(i));
  for (const i of nearest.slice(0, Math.abs(missing))) rounded[i] += Math.sign(missing);
  return rounded.map((value) => value / 1000);
}

/** @param {number} value */
function signed(value) {
  return `${value > 0 ? "+" : ""}${fixed(value)}`;
}

/**
 * @param {number[]} terms
 * @param {number} z
 */
function sumInFull(terms, z) {
  const shortened = [...terms, z].some((value) => Math.abs(value) >= 1e5); // see `fixed`
  const sum = terms.map((value) => term(fixed(value))).join(" + ");
  return `${sum} ${shortened ? "≈" : "="} ${fixed(thousandths(z))}`;
}

/** Fills templates/why.html. It asks the server nothing, so any page can use it. */
export class WhyView {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.votes = new VotesView(find(".votes", root));
    this.trail = new ChartView(find("[data-trail]", root));
  }

  /**
   * @param {import("./votes.js").Subject} subject
   * @param {Reasons} reasons
   * @param {About} about
   */
  draw(subject, { votes, trail, influences }, about) {
    const { z, p, step } = votes;
    const [no, yes] = classNames(about.classes);
    this.votes.draw(subject, votes.map);
    showVerdict(find(".why-verdict", this.root), p, about.classes);
    const a = 1 / (1 + Math.exp(-thousandths(z))); // what a calculator makes of the z shown
    const chance =
      a > 0.999 ? `> ${fixed(0.999)}` : a < 0.001 ? `< ${fixed(0.001)}` : `≈ ${fixed(a)}`;
    const b = thousandths(votes.bias);
    const parts = influences?.parts;
    const voted = Boolean(
      parts?.pictures_for.strongest.length || parts?.pictures_against.strongest.length,
    );
    show(this.root, {
      when: t("At step {step}", { step }),
      key: t("Orange votes for “{yes}”. Blue votes against, for “{no}”.", { yes, no }),
      votes: sumInFull(
        [...addingUp([votes.votes_for, votes.votes_against], thousandths(z) - b), b],
        z,
      ),
      chance: `ŷ = σ(z) ${chance}`,
      caution: about.caution,
      average: about.onFeatures
        ? t("The average picture’s features, scaled and shifted to fit yours")
        : t("The average picture, at your brightness and contrast"),
      for: t("Pushed towards “{name}”", { name: yes }),
      against: t("Pushed towards “{name}”", { name: no }),
      none: voted
        ? ""
        : parts
          ? t("No training picture has a say yet. Train a little.")
          : t(
              "With more than {limit} training pictures catlab keeps only w, not each picture’s share of it, so it cannot name them.",
              { limit: influences?.limit ?? 0 },
            ),
    });
    this.#drawTrail(trail, step, p);
    find("[data-influences]", this.root).hidden = !influences;
    find("[data-camps]", this.root).hidden = !voted;
    if (parts) this.#drawCamps(parts, z, about);
  }

  /**
   * @param {Series} trail
   * @param {number} step
   * @param {number} p
   */
  #drawTrail(trail, step, p) {
    const points = zip(floatsOf(trail.steps), floatsOf(trail.values));
    const last = Math.max(1, step, points[points.length - 1][0]);
    const through = [...points, [step, p]].sort(([a], [b]) => a - b);
    this.trail.draw({
      title: t("ŷ over the steps"),
      x: { label: t("step"), low: 0, high: last, whole: true },
      y: { label: "ŷ", low: 0, high: 1, whole: false },
      marks: [
        { kind: "line", tone: "ink", label: "", points: through },
        { kind: "dot", tone: "action", label: "", points: [[step, p]] },
      ],
    });
  }

  /**
   * @param {InfluenceParts} parts
   * @param {number} z
   * @param {About} about
   */
  #drawCamps({ pictures_for, pictures_against, plain, start }, z, about) {
    const camps = [pictures_for, pictures_against];
    const terms = camps.map(({ strongest, others }) => [...strongest.map((p) => p.term), others]);
    const totals = terms.map((values) => values.reduce((sum, value) => sum + value));
    const rounded = addingUp([...totals, plain, ...(start ? [start] : [])], z);
    findAll(".camp", this.root).forEach((element, i) => {
      show(element, { total: signed(rounded[i]) });
      find("ul", element).replaceChildren(
        ...cards(camps[i], addingUp(terms[i], rounded[i]), about),
      );
    });
    find("[data-start]", this.root).hidden = !start;
    show(this.root, {
      plain: signed(rounded[2]),
      start: signed(rounded[3] ?? 0),
      pictures: `z = ${sumInFull(rounded, z)}`,
    });
  }
}

/**
 * @param {Camp} camp
 * @param {number[]} terms of its strongest pictures, then of the others
 * @param {About} about
 */
function cards({ strongest }, terms, { labels, thumbnail }) {
  const names = classNames(labels);
  const pictures = strongest.map(({ picture, y, alike }, i) =>
    el(
      "li",
      {},
      el("img", { src: thumbnail(picture), alt: `№ ${picture}`, width: 64, height: 64 }),
      el("b", {}, signed(terms[i])),
      el("span", {}, names[y]),
      el("span", {}, alike ? t("like yours") : t("unlike yours")),
    ),
  );
  const others = el("b", {}, signed(terms[strongest.length]));
  return [...pictures, el("li", {}, el("i", {}, "…"), others, el("span", {}, t("all the others")))];
}
