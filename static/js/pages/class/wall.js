import { act, find, show } from "../../lib/dom.js";
import { fixed } from "../../lib/format.js";
import { classNames, t } from "../../lib/i18n.js";
import { api } from "../../net/api.js";
import { Thumbnails } from "../../views/thumbnails.js";

/**
 * The approved photos, in the order that the model puts them in.
 * @param {import("./teacher.js").Tab} tab
 * @param {() => void} onTraining
 * @returns {(room: import("../../state/types.js").Room) => Promise<void>}
 */
export function mountWall({ root, session, send }, onTraining) {
  const thumbnails = new Thumbnails(find("[data-list=wall]", root));
  act(root, {
    async "train-on-wall"() {
      const { name } = await send("POST", "/dataset", { name: t("Class photos") });
      await session.start({ dataset: name });
      onTraining();
    },
  });

  return async (room) => {
    /** @type {{id: string, label: number, p: number}[]} */
    const photos = await api("GET", `/rooms/${room.code}/wall`);
    const names = classNames(room.classes);
    const tiles = photos.map(({ id, label, p }) => ({
      src: `/api/rooms/${room.code}/photos/${id}.png`,
      y: label,
      caption: fixed(p, 2),
      mistake: Number(p > 0.5) !== label,
    }));
    thumbnails.show(tiles, names);
    show(root, {
      offers: t("To approve: {count}", { count: room.offers }),
      wall: photos.length
        ? t("By ŷ: ● {one}, ■ {zero}. Mistakes: {count} of {total}.", {
            one: names[1],
            zero: names[0],
            count: tiles.filter(({ mistake }) => mistake).length,
            total: photos.length,
          })
        : t("Students’ photos appear here once you approve them."),
    });
  };
}
