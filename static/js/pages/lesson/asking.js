import { act, findAll } from "../../lib/dom.js";
import { latestOnly } from "../../lib/timing.js";
import { api, ignoreRefusal, roomApi } from "../../net/api.js";
import { openClass } from "../../net/lead.js";
import { mountTally } from "../class/tally.js";

const POLL_MS = 500;

/**
 * While a class is open, its teacher can put the chapter's self-check without leaving the lesson.
 * @param {HTMLDialogElement} dialog
 * @param {number} chapter
 */
export async function offerToClass(dialog, chapter) {
  let room = await openClass();
  if (!room) return;
  let timer = 0;
  const send = roomApi(
    () => room?.code,
    () => refresh(),
  );
  const tally = mountTally(dialog, send);

  const refresh = latestOnly(async () => {
    clearTimeout(timer);
    try {
      room = await openClass();
      if (room?.question) tally(room);
      else dialog.close();
    } catch (error) {
      ignoreRefusal(error);
    }
    if (dialog.open) timer = setTimeout(refresh, POLL_MS);
  });

  act(document.body, {
    async "ask-class"() {
      room = (await openClass()) ?? room;
      // An open question comes back with its answers; closing it makes way for a new one.
      if (!room?.question || room.question.counts) {
        room = await api("PUT", `/rooms/${room?.code}/question`, { kind: "check", chapter });
      }
      if (room) tally(room);
      dialog.showModal();
      dialog.focus(); // not Reveal, which a stray Space would press
      refresh();
    },
  });
  for (const button of findAll("[data-do=ask-class]")) button.hidden = false;
}
