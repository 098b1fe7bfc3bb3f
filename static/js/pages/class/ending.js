import { el } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { ignoreRepeats, justMoved } from "../../lib/presses.js";
import { downloadLinks } from "./report.js";

/**
 * Offer the report, and end the class once the teacher confirms.
 * @param {import("../../state/types.js").Room | null} room
 * @param {import("../../state/types.js").RoomApi} send
 */
export async function endClass(room, send) {
  if (!room || document.querySelector(".ending")) return;
  const warning = t(
    "Nicknames and answers will be erased. So will the photos, unless you made them a dataset.",
  );
  const dialog = el(
    "dialog",
    { class: "card ending", "aria-label": t("End the class?") },
    el(
      "form",
      { method: "dialog", class: "stack" },
      el("h2", {}, t("End the class?")),
      el("p", {}, warning),
      el("p", { "data-downloads": true }, ...downloadLinks(room.code)),
      el(
        "div",
        { class: "row" },
        el("button", { value: "end" }, t("End and erase")),
        el("button", {}, t("Cancel")),
      ),
    ),
  );
  document.body.append(dialog);
  ignoreRepeats(dialog);
  justMoved(dialog);
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed));
  dialog.remove();
  if (dialog.returnValue === "end") await send("DELETE", "");
}
