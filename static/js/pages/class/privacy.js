import { act, find, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";

/** @import {Room} from "../../state/types.js" */

/** @param {Room} room */
function inWords({ private: hidden, loaded, dataset }) {
  if (!hidden) return t("This class can see and keep the pictures and weights that you showed it.");
  if (loaded) {
    return t(
      "A loaded model is private: phones get only curves. If you show it, students can see and keep its weights, which give away what it learnt from, and every picture of this dataset.",
    );
  }
  return t(
    "“{dataset}” is private: phones get only curves. If you show it, students can see and keep every picture in it, and the weights.",
    { dataset },
  );
}

/**
 * Showing private pictures to the class, and hiding them again.
 * @param {import("./teacher.js").Tab} tab
 * @returns {(room: Room) => void}
 */
export function mountPrivacy({ root, send }) {
  const box = find(".privacy", root);
  let run = ""; // the one that the words are about
  act(box, {
    disclose: () => send("PUT", "/shown", { run }),
    conceal: () => send("DELETE", "/shown"),
  });
  return (room) => {
    run = room.run;
    box.hidden = !room.private && !room.shown;
    // Both buttons keep their places, or a double click would press one and then the other.
    find("[data-do=disclose]", box).toggleAttribute("disabled", !room.private);
    find("[data-do=conceal]", box).toggleAttribute("disabled", !room.shown);
    show(box, { privacy: inWords(room) });
  };
}
