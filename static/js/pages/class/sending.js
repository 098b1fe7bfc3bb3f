import { act, el, find, onFiles, setText, show } from "../../lib/dom.js";
import { classNames, t } from "../../lib/i18n.js";
import { notify, Refusal } from "../../lib/notice.js";
import { ignoreRepeats, justMoved } from "../../lib/presses.js";
import { pictureForm } from "../../lib/shrink.js";
import { latestOnly, sleep } from "../../lib/timing.js";
import { api, ignoreRefusal } from "../../net/api.js";

/** @import {PhotoNews, RoomPath, SentPhoto} from "../../state/types.js" */
/** @typedef {{file: Blob, label: number, classes: string[]}} Parcel with the names that were shown */

const SPREAD_MS = 1500; // so that a class does not ask all at once

/**
 * A student's photos for the class's dataset: sending many, and what became of each.
 * @param {HTMLElement} root
 * @param {RoomPath} room
 */
export function mountSending(root, room) {
  /** @type {PhotoNews | null} */
  let news = null;
  /** @type {Parcel[]} */
  const queue = [];
  /** @type {Map<string, {tile: HTMLElement, classes: string}>} */
  const tiles = new Map();
  let sending = false;

  /** @param {SentPhoto} photo */
  function newTile({ id, classes }) {
    const withdraw = async () => {
      await api("DELETE", `${room}/mine/${id}`).finally(refresh);
      justMoved(root);
      tile.remove();
      tiles.delete(id);
    };
    const tile = el(
      "li",
      { class: "snap" },
      el("img", { class: "pixels", src: `/api${room}/mine/${id}.png`, alt: t("Your photo") }),
      el("span"),
      el("button", { type: "button", "aria-label": t("Take it back"), click: withdraw }, "✕"),
    );
    tiles.set(id, { tile, classes: JSON.stringify(classes) });
    return tile;
  }

  /** @param {SentPhoto[]} photos */
  function draw(photos) {
    for (const photo of photos) {
      const tile = tiles.get(photo.id)?.tile ?? newTile(photo);
      const list = find(`[data-sent="${photo.label}"]`, root);
      if (tile.parentElement !== list) list.append(tile);
    }
    const words = { waiting: t("waiting"), approved: t("accepted"), gone: t("not taken") };
    for (const [id, { tile, classes }] of tiles) {
      const photo = photos.find((photo) => photo.id === id);
      const state = photo ? (photo.approved ? "approved" : "waiting") : "gone";
      tile.dataset.state = state;
      tile.hidden = classes !== JSON.stringify(news?.classes);
      setText(find("span", tile), words[state]);
    }
  }

  const refresh = latestOnly(() => api("GET", `${room}/mine`).then(draw, ignoreRefusal));
  const refreshSoon = latestOnly(() => sleep(Math.random() * SPREAD_MS).then(refresh), SPREAD_MS);

  /** @param {Parcel} parcel */
  async function send({ file, label, classes }) {
    const form = await pictureForm(file, false);
    form.set("label", String(label));
    for (const name of classes) form.append("classes", name);
    await api("POST", `${room}/offers`, form);
    refresh();
  }

  /** One at a time, for poor Wi-Fi. What may yet get through stays in the queue. */
  async function drain() {
    if (sending) return;
    sending = true;
    find("[data-do=resend]", root).hidden = true;
    const problems = new Set();
    while (queue.length) {
      show(root, { progress: t("Sending. Photos left: {count}", { count: queue.length }) });
      try {
        await send(queue[0]);
      } catch (error) {
        const status = error instanceof Refusal ? error.status : 400;
        const { file } = queue[0];
        const passing = error instanceof Refusal && (status === 429 || status >= 500 || !status);
        const { message } = /** @type {Error} */ (error);
        if (passing) {
          problems.add(message);
          break;
        }
        problems.add(file instanceof File && status !== 409 ? `${file.name}: ${message}` : message);
      }
      queue.shift();
    }
    sending = false;
    const left = queue.length ? [t("Not sent yet: {count}.", { count: queue.length })] : [];
    show(root, { progress: [...left, ...problems].join(" ") });
    find("[data-do=resend]", root).hidden = !queue.length;
  }

  ignoreRepeats(root);
  for (const label of [0, 1]) {
    const input = find(`[name=photos${label}]`, root, HTMLInputElement);
    // The teacher may rename the classes while the phone's picker is open.
    /** @type {string[] | undefined} */
    let pressedFor;
    act(root, {
      [`add${label}`]() {
        pressedFor = news?.classes;
        input.click();
      },
    });
    onFiles(input, (files) => {
      const classes = pressedFor ?? news?.classes ?? [];
      queue.push(...files.map((file) => ({ file, label, classes })));
      drain();
    });
  }
  act(root, { resend: drain });

  return {
    send,
    /** @param {PhotoNews} fresh */
    show(fresh) {
      const before = news;
      if (!fresh.classes[0] || JSON.stringify(fresh) === JSON.stringify(before)) return;
      news = fresh;
      root.classList.toggle("asked", news.named);
      const renamed = String(before?.classes) !== String(news.classes);
      if (renamed && before) justMoved(document.body);
      if (renamed && before && news.named) {
        const [zero, one] = classNames(news.classes);
        notify(t("The teacher asks for photos: “{one}” and “{zero}”.", { one, zero }));
      }
      if (!before) refresh();
      else if (tiles.size) refreshSoon();
    },
  };
}
