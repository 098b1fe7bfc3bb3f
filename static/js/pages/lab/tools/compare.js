import { act, el, find } from "../../../lib/dom.js";
import { fixed } from "../../../lib/format.js";
import { datasetTitle, t } from "../../../lib/i18n.js";
import { recall, remember } from "../../../lib/memory.js";
import { Refusal } from "../../../lib/notice.js";
import { accuracy, alphasInWords, recipeInWords } from "../../../lib/wording.js";
import { api } from "../../../net/api.js";
import { presentName } from "../../../net/datasets.js";
import { settingsOf } from "../../../state/settings.js";
import { Lines, RUN_COLOURS } from "../../../views/lines.js";

/** @import {Card, Dataset, RunPath} from "../../../state/types.js" */
/** @typedef {Card & {dataset: Dataset, key: string}} Pin a pin with the same key is replaced */

/**
 * @param {Pin} card
 * @returns {string[]}
 */
function cellsOf({ dataset, recipe, loaded, alphas, frame }) {
  return [
    alphasInWords(alphas),
    fixed(frame.J),
    frame.test_J === null ? "—" : fixed(frame.test_J),
    accuracy(frame.train),
    accuracy(frame.test),
    frame.status === "overflowed" ? `${frame.step}, ${t("overflowed")}` : String(frame.step),
    datasetTitle(dataset),
    recipeInWords(recipe, loaded) || t("One neuron"),
  ];
}

/**
 * @param {import("../tools.js").Bench} bench
 * @returns {import("../tools.js").Update}
 */
export function mount({ root, session, refresh }) {
  const [trainChart, testChart] = ["train", "test"].map(
    (side) => new Lines(find(`[data-side=${side}]`, root)),
  );
  /** @type {Pin[]} */
  let pins = recall("pins") ?? [];
  /** @type {Pin[] | null} */
  let drawn = null;

  /** @param {Pin[]} chosen */
  function setPins(chosen) {
    if (chosen.length > RUN_COLOURS.length) {
      throw new Refusal(
        t("At most {most} runs fit here. Unpin some first.", { most: RUN_COLOURS.length }),
      );
    }
    pins = chosen;
    remember("pins", pins);
    refresh();
  }

  /** @type {(key: string, fetchCards: (path: RunPath) => Promise<Card | Card[]>) => Promise<void>} */
  const pin = async (key, fetchCards) => {
    if (!session.run) return;
    const { id, dataset } = session.run;
    const cards = [await fetchCards(`/runs/${id}`)].flat();
    const added = cards.map((card) => ({ ...card, dataset, key }));
    setPins([...pins.filter((old) => old.key !== key), ...added]);
  };

  act(root, {
    clear: () => setPins([]),
    pin: () => pin(session.run?.id ?? "", (path) => api("GET", `${path}/card`)),
    async race(button) {
      button.toggleAttribute("disabled", true);
      try {
        await pin("race", (path) => api("POST", `${path}/race`, {}));
      } finally {
        button.toggleAttribute("disabled", false);
      }
    },
  });

  /** @type {(card: Pin, i: number) => HTMLElement} */
  function row(card, i) {
    const { dataset, recipe, alphas, frame } = card;
    const repeat = async () => {
      await session.start(settingsOf(await presentName(dataset), recipe, alphas, frame.steps));
      scrollTo(0, 0);
    };
    const unpin = () => setPins(pins.filter((other) => other !== card));
    return el(
      "tr",
      {},
      el("th", { scope: "row", style: `color: ${RUN_COLOURS[i]}` }, String(i + 1)),
      ...cellsOf(card).map((text) => el("td", {}, text)),
      el(
        "td",
        { class: "actions" },
        el("button", { type: "button", click: repeat, hidden: card.loaded }, t("Repeat")),
        el("button", { type: "button", click: unpin }, t("Unpin")),
      ),
    );
  }

  return () => {
    if (drawn === pins) return;
    drawn = pins;
    find("[data-results]", root).hidden = !pins.length;
    find("tbody", root).replaceChildren(...pins.map(row));
    find("[data-list=weights]", root).replaceChildren(
      ...pins.map(({ weights, alphas }, i) =>
        el(
          "figure",
          { class: "tile" },
          el("img", {
            class: "pixels",
            src: `data:image/png;base64,${weights}`,
            alt: t("Weights w"),
          }),
          el(
            "figcaption",
            { style: `color: ${RUN_COLOURS[i]}` },
            `№ ${i + 1}, α = ${alphasInWords(alphas)}`,
          ),
        ),
      ),
    );
    /** @param {"train" | "test"} side */
    const curves = (side) =>
      pins.flatMap(({ curves: { [side]: series } }, i) =>
        series ? [{ series, label: String(i + 1), colour: RUN_COLOURS[i] }] : [],
      );
    trainChart.plot(curves("train"), { title: t("cost J"), log: true });
    testChart.plot(curves("test"), { title: t("cost J"), log: true });
  };
}
