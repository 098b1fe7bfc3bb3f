import { act, el, find, findAll, show } from "../lib/dom.js";
import { classNames, t } from "../lib/i18n.js";
import { latestOnly } from "../lib/timing.js";
import { api, ignoreRefusal } from "../net/api.js";
import { openClass } from "../net/lead.js";

/** @import {PhotoInfo as Photo, Room} from "../state/types.js" */

const main = find("main");
// Covered at first, since the link here is on the projected screen and may open there.
let uncovered = false;

/**
 * @param {Room} room
 * @param {Photo} photo
 * @param {boolean} approved
 */
function card(room, { id, classes, label }, approved) {
  const path = /** @type {const} */ (`/rooms/${room.code}`);
  const names = classNames(classes);
  /** @type {(text: string, send: () => Promise<unknown>, look?: string) => HTMLElement} */
  const button = (text, send, look = "") =>
    el("button", { type: "button", class: look, click: () => send().finally(refresh) }, text);
  /** @param {number} y */
  const hang = (y) => () => api("PUT", `${path}/wall/${id}`, { label: y });
  return el(
    "div",
    { class: "stack", "data-key": `${id} ${label}` },
    el("img", {
      class: "pixels",
      src: `/api${path}/photos/${id}.png`,
      alt: t("A student’s photo"),
    }),
    el("b", { class: `y${label}` }, names[label]),
    approved ? "" : button(t("Approve"), hang(label), "primary"),
    button(t("It is “{name}”", { name: names[1 - label] }), hang(1 - label)),
    button(approved ? t("Take down") : t("Reject"), () => api("DELETE", `${path}/photos/${id}`)),
  );
}

/**
 * Cards that are still wanted stay as they are, so that none moves under a finger.
 * @param {Room} room
 * @param {"offers" | "wall"} name
 */
async function showList(room, name) {
  /** @type {Photo[]} */
  const photos = await api("GET", `/rooms/${room.code}/${name}`);
  const list = find(`[data-list=${name}]`);
  const wanted = new Map(photos.map((photo) => [`${photo.id} ${photo.label}`, photo]));
  for (const old of findAll("[data-key]", list)) {
    if (!wanted.delete(old.dataset.key ?? "")) old.remove();
  }
  list.append(...[...wanted.values()].map((photo) => card(room, photo, name === "wall")));
  show(main, { [name]: String(photos.length) });
}

const refresh = latestOnly(async () => {
  try {
    const room = await openClass();
    const open = Boolean(room) && uncovered;
    for (const section of findAll("[data-open]")) section.hidden = !open;
    find("[data-closed]").hidden = open;
    find("[data-do=uncover]").hidden = !room;
    show(main, {
      waiting: room ? t("To approve: {count}", { count: room.offers }) : t("No class is open."),
    });
    if (room && open) await Promise.all([showList(room, "offers"), showList(room, "wall")]);
  } catch (error) {
    ignoreRefusal(error);
  }
});

act(main, {
  uncover() {
    uncovered = true;
    refresh();
  },
});
setInterval(() => document.hidden || refresh(), 1000);
refresh();
