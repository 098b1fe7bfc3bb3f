import { latestOnly } from "../../lib/timing.js";
import { ignoreRefusal, roomApi } from "../../net/api.js";
import { openClass } from "../../net/lead.js";
import { mountTally } from "../class/tally.js";

/**
 * The open question and its answers, away from the class screen.
 * @param {HTMLElement} root
 * @returns {() => Promise<boolean>} refreshes it, and says whether there is a question
 */
export function watchTally(root) {
  /** @type {import("../../state/types.js").Room | null} */
  let room = null;
  const refresh = latestOnly(async () => {
    try {
      room = await openClass();
      root.hidden = !room?.question;
      if (room) tally(room);
    } catch (error) {
      ignoreRefusal(error);
    }
  });
  const tally = mountTally(
    root,
    roomApi(() => room?.code, refresh),
  );
  return () => refresh().then(() => !root.hidden);
}
