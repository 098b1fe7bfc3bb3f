import { act, find, onSubmit } from "../../lib/dom.js";
import { typed } from "../../lib/format.js";
import { numberIn } from "../../lib/wording.js";
import { askAbout } from "../../net/sharp.js";
import { mountTally } from "./tally.js";

/**
 * Putting a question to the class.
 * @param {import("./teacher.js").Tab} tab
 * @returns {(room: import("../../state/types.js").Room) => void}
 */
export function mountAsking({ root, session, focus, send }) {
  /** @param {import("../../state/types.js").Sending<"PUT", "/rooms/code/question">[0]} question */
  const ask = (question) => send("PUT", "/question", question);
  act(root, {
    "ask-random": () => ask({ kind: "picture" }),
    "ask-mine": () =>
      session.run && focus.picture
        ? askAbout(session.run, focus.picture, (body) => ask({ kind: "picture", ...body }))
        : ask({ kind: "picture" }),
  });
  onSubmit(find("[data-kind=alpha]", root, HTMLFormElement), async (fields) =>
    ask({ kind: "alpha", alpha: numberIn(fields.get("alpha"), "α") }),
  );
  onSubmit(find("[data-kind=check]", root, HTMLFormElement), (fields) =>
    ask({ kind: "check", chapter: Number(fields.get("chapter")) }),
  );
  const suggestion = Number((2 * (session.run?.default_alpha ?? 0.005)).toPrecision(1));
  find("[name=alpha]", root, HTMLInputElement).value = typed(suggestion);

  return mountTally(root, send);
}
