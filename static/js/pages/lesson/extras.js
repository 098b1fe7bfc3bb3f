/** What some figures do beyond turning their fields into formulas. */

import { bytesOf } from "../../lib/arrays.js";
import { act, find, findAll } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { loadPixels, SIDE } from "../../lib/pixels.js";
import { pictureForm } from "../../lib/shrink.js";
import { api } from "../../net/api.js";
import { drawColumns } from "../../views/lesson/columns.js";
import { showHand } from "../../views/lesson/hand.js";
import { UnrollView } from "../../views/lesson/unroll.js";
import { advance } from "./fields.js";
import { landscapes } from "./landscapes.js";
import { line } from "./lines.js";
import { playground } from "./playground.js";
import { convolution, features, maps } from "./pretrained.js";

/** @typedef {import("./figure.js").Figure} Figure */

const STAGE_MS = 1800;

/**
 * @param {string | null} dataset
 * @param {number} number
 */
const pictureAddress = (dataset, number) => `/api/lesson/pictures/${dataset}/${number}.png`;

/** @param {Figure} figure */
function sorting(figure) {
  figure.requests = (values) => {
    const guesses = findAll(".hand fieldset", figure.form).map((card) => {
      const chosen = card.querySelector(":checked");
      return chosen && Number(chosen.getAttribute("value"));
    });
    return [{ ...values, guesses }];
  };
  figure.onShown = ({ data, dataset }, { guesses }) =>
    showHand(figure.form, data.pictures, guesses, (number) => pictureAddress(dataset, number));
  act(figure.root, {
    deal: () => {
      figure.form.reset();
      advance(figure, "deal");
    },
  });
}

/** @param {Figure} figure */
function pixel(figure) {
  const view = new UnrollView(find(".visual", figure.root), (row, column) =>
    figure.set({ row, column }),
  );
  /** @type {Uint8Array | null} */
  let own = null;
  let sample = { address: "", pixels: new Uint8Array() };
  figure.requests = (values) => {
    const first = (values.row * SIDE + values.column) * 3;
    return [own ? { ...values, rgb: [...own.slice(first, first + 3)] } : values];
  };
  figure.onShown = async ({ data, dataset }, { row, column }) => {
    const address = pictureAddress(dataset, data.picture);
    if (address !== sample.address) {
      const pixels = await loadPixels(address).catch(() => {
        throw new Refusal(t("The picture did not load. Check the connection."));
      });
      sample = { address, pixels };
    }
    find(".on-show", figure.root).hidden = Boolean(own);
    view.draw(own ?? sample.pixels, row, column);
  };
  figure.onRestore = () => {
    own = null;
    view.unroll(false);
  };
  figure.form.addEventListener("change", async ({ target }) => {
    const file = target instanceof HTMLInputElement && target.files?.[0];
    if (!file) return;
    target.value = "";
    own = bytesOf((await api("POST", "/lesson/picture", await pictureForm(file))).pixels);
    figure.refresh();
  });
  act(figure.root, {
    own: () => find("[type=file]", figure.form).click(),
    sample: () => {
      own = null;
      advance(figure, "sample");
    },
    unroll: (button) => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      view.unroll(button.ariaPressed === "true");
    },
  });
}

/** @param {Figure} figure */
function columns(figure) {
  figure.onShown = () => drawColumns(figure.root);
}

/** @param {Figure} figure */
function cost(figure) {
  const list = () => find(".examples", figure.form);
  const blank = find("li", list()).cloneNode(true);

  function changed() {
    const count = list().children.length;
    for (const button of findAll("[data-do=remove]", list())) {
      button.toggleAttribute("disabled", count === 1);
    }
    const full = count >= Number(list().dataset.most);
    find("[data-do=add]", figure.form).toggleAttribute("disabled", full);
    find("li:last-child input", list()).focus({ preventScroll: true });
    figure.refresh();
  }

  act(figure.root, {
    add: () => {
      list().append(blank.cloneNode(true));
      changed();
    },
    remove: (button) => {
      button.closest("li")?.remove();
      changed();
    },
  });
}

/** @param {Figure} figure */
function loop(figure) {
  let timer = 0;

  /** @param {boolean} playing */
  function play(playing) {
    clearInterval(timer);
    find("[data-do=play]", figure.form).ariaPressed = String(playing);
    // A screen reader could never keep up.
    find(".working", figure.root).ariaLive = playing ? "off" : "polite";
    if (playing) timer = setInterval(() => document.hidden || figure.phases.move(1), STAGE_MS);
  }

  figure.phases.onWrap = () => advance(figure, "step");
  figure.onRestore = () => play(false);
  act(figure.root, { play: (button) => play(button.ariaPressed !== "true") });
}

/** @type {Record<string, ((figure: Figure) => void) | undefined>} */
export const EXTRAS = {
  convolution,
  maps,
  features,
  sorting,
  pixel,
  examples: columns,
  columns,
  cost,
  landscapes,
  loop,
  line,
  scatter: line,
  xor: line,
  playground,
  twins: playground,
};
