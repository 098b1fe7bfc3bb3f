import { act, find, findAll, onSubmit, show } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { classNames, t } from "../../lib/i18n.js";
import { justMoved } from "../../lib/presses.js";
import { api } from "../../net/api.js";
import { Thumbnails } from "../../views/thumbnails.js";
import { MODELS } from "../lab/model.js";

/**
 * What the class collects, and the approved photos in the order that the model puts them in.
 * @param {import("./teacher.js").Tab} tab
 * @param {() => void} onTraining
 * @returns {(room: import("../../state/types.js").Room) => Promise<void>}
 */
export function mountWall({ root, session, send }, onTraining) {
  const thumbnails = new Thumbnails(find("[data-list=wall]", root));
  const form = find("form", root, HTMLFormElement);
  const inputs = ["zero", "one"].map((name) => find(`[name=${name}]`, form, HTMLInputElement));
  let [filledFor, starting] = ["", false];

  onSubmit(form, () => send("PUT", "/classes", { classes: [inputs[0].value, inputs[1].value] }));
  act(root, {
    unname: () => send("PUT", "/classes", { classes: null }),
    async "train-on-wall"({ dataset: { train = "" } }) {
      if (starting) return;
      starting = true;
      try {
        const { name } = await send("POST", "/dataset", { name: t("Class photos") });
        await session.start({ ...MODELS[train], dataset: name });
        justMoved(document.body);
        onTraining();
        await session.control("play");
      } finally {
        starting = false;
      }
    },
  });

  return async ({ code, photos: { classes, named }, offers, wall }) => {
    const photos = await api("GET", `/rooms/${code}/wall`);
    const names = classNames(classes);
    if (filledFor !== JSON.stringify([code, classes, named])) {
      filledFor = JSON.stringify([code, classes, named]);
      for (const [y, input] of inputs.entries()) {
        [input.value, input.placeholder] = [named ? classes[y] : "", names[y]];
      }
    }
    find("[data-do=unname]", root).hidden = !named;
    const tiles = photos.map(({ id, label, p }) => ({
      src: `/api/rooms/${code}/photos/${id}.png`,
      y: label,
      caption: p === null ? "" : fixed(p, 2),
      mistake: p !== null && Number(p > 0.5) !== label,
    }));
    thumbnails.show(tiles, names);
    const ones = photos.filter(({ label }) => label).length;
    const [zeros, aside] = [photos.length - ones, wall - photos.length];
    for (const button of findAll("[data-train]", root)) {
      button.toggleAttribute("disabled", !ones || !zeros);
    }
    const count = tiles.filter(({ mistake }) => mistake).length;
    const sentences = [
      `● ${names[1]}: ${ones}, ■ ${names[0]}: ${zeros}.`,
      !photos.length && t("Students’ photos appear here once you approve them."),
      photos.some(({ p }) => p !== null) &&
        t("Sorted by ŷ. Mistakes: {count} of {total}.", { count, total: photos.length }),
      aside > 0 && t("Photos of other classes, set aside: {count}.", { count: aside }),
    ];
    show(root, {
      offers: t("To approve: {count}", { count: offers }),
      wall: sentences.filter(Boolean).join(" "),
    });
  };
}
