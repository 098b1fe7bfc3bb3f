import { act, find, findAll, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { ignoreRepeats, unlessBusy } from "../../lib/presses.js";
import { api } from "../../net/api.js";
import { Screenful } from "../../views/screenful.js";

/** @import {RoomPath} from "../../state/types.js" */

const MOST_DRAWN = 200; // more than any screen holds; the rest follow as these are approved

/**
 * The photos that wait for approval, and those on the wall.
 * @param {HTMLElement} root templates/photos/approval.html
 * @returns {(room: import("../../state/types.js").Room | null) => Promise<void>} for each poll
 */
export function mountApproval(root) {
  // Covered at first, since the link here is on the projected screen and may open there.
  let uncovered = false;
  /** @type {RoomPath | null} */
  let path = null;
  let edits = 0; // a list that was asked for before an edit would undo it on the screen
  const wallCard = find("details", root, HTMLDetailsElement);
  const [waiting, wall] = ["offers", "wall"].map(
    (name) =>
      new Screenful(find(`[data-list=${name}]`, root), showButtons, (id, label) =>
        edit((room) => api("PATCH", `${room}/photos/${id}`, { label })),
      ),
  );

  function showButtons() {
    const [count, rejected] = [Object.keys(waiting.seen()).length, waiting.crossed().length];
    show(root, {
      approve: rejected
        ? t("Approve {count}, reject {rejected}", { count, rejected })
        : t("Approve {count}", { count }),
      "take-down": t("Take down {count}", { count: wall.crossed().length }),
    });
    find("[data-do=approve]", root).ariaDisabled = String(!count && !rejected);
    find("[data-do=take-down]", root).ariaDisabled = String(!wall.crossed().length);
  }

  async function showLists() {
    const [room, before] = [path, edits];
    for (const part of findAll("[data-open]", root)) part.hidden = !(room && uncovered);
    find("[data-closed]", root).hidden = Boolean(room && uncovered);
    if (!room || !uncovered) return;
    const [offers, approved] = await Promise.all([
      api("GET", `${room}/offers`),
      wallCard.open ? api("GET", `${room}/photos`) : [],
    ]);
    if (before !== edits) return;
    waiting.show(offers.slice(0, MOST_DRAWN), `/api${room}/photos`);
    wall.show(approved, `/api${room}/photos`);
    show(root, { offers: String(offers.length) });
  }

  /** @param {(room: RoomPath) => Promise<unknown>} send */
  async function edit(send) {
    if (!path) return;
    edits++;
    try {
      await send(path);
    } finally {
      edits++;
      await showLists();
    }
  }

  /** @type {(room: RoomPath, ids: string[]) => Promise<unknown>} */
  const discard = (room, ids) =>
    Promise.all(ids.map((id) => api("DELETE", `${room}/photos/${id}`)));

  ignoreRepeats(root);
  act(root, {
    async uncover() {
      uncovered = true;
      await showLists();
      find("[data-open]", root).scrollIntoView({ block: "nearest" });
    },
    approve: unlessBusy(() =>
      edit(async (room) => {
        const labels = waiting.seen();
        await discard(room, waiting.crossed());
        if (Object.keys(labels).length) await api("POST", `${room}/wall`, { labels });
      }),
    ),
    "take-down": unlessBusy(() => edit((room) => discard(room, wall.crossed()))),
  });
  wallCard.addEventListener("toggle", showLists);
  showButtons();

  return async (room) => {
    path = room && `/rooms/${room.code}`;
    find("[data-do=uncover]", root).hidden = !room;
    find("[data-unseen]", root).hidden = !room?.offers;
    show(root, {
      waiting: room ? t("To approve: {count}", { count: room.offers }) : t("No class is open."),
      wall: String(room?.wall ?? 0),
    });
    await showLists();
  };
}
