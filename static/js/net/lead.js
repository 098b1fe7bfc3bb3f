import { isHost, isShared } from "../lib/dom.js";
import { api, ignoreRefusal } from "./api.js";

/** The newest open class, if this visitor is its teacher. */
export async function openClass() {
  if (!isHost || !isShared) return null;
  /** @type {import("../state/types.js").Room[]} */
  const rooms = await api("GET", "/rooms");
  return rooms.at(-1) ?? null;
}

/**
 * Have the class follow this tab, now and whenever the teacher comes back to it.
 * @param {() => {run: string} | {chapter: number}} showing
 * @returns {() => Promise<void>} call it again when what the tab shows has changed
 */
export function leadClass(showing) {
  async function lead() {
    if (document.hidden) return;
    try {
      const room = await openClass();
      if (room) await api("PATCH", `/rooms/${room.code}`, showing());
    } catch (error) {
      ignoreRefusal(error);
    }
  }
  document.addEventListener("visibilitychange", lead);
  lead();
  return lead;
}
