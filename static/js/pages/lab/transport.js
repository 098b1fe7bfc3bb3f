import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";

/** @typedef {Record<"toggle" | "back" | "forward" | "reset", () => Promise<void>>} Transport */

/**
 * Play, step and start again, for the buttons and the keys alike. A run that cannot go on says why.
 * @param {import("../../net/session.js").Session} session
 * @param {(playing: boolean | null) => void} expect shows Play's effect before the server answers
 * @returns {Transport}
 */
export function transportOf(session, expect) {
  let waiting = 0;

  /** @param {"toggle" | "step" | "back" | "reset"} action */
  async function send(action) {
    const onward = action === "toggle" || action === "step";
    const settled = waiting++ === 0 && session.run?.status !== "paused";
    const before = session.shown?.frame;
    if (action === "toggle") expect(before?.status !== "playing");
    try {
      await session.control(action);
    } finally {
      if (--waiting === 0) expect(null);
    }
    const run = session.run;
    if (!onward || !run || run.step !== before?.step || run.status !== before.status) return;
    if (run.status === "overflowed") {
      throw new Refusal(t("This run cannot go on. Rewind it and choose a smaller α."));
    }
    if (run.status === "finished" && settled) {
      const { steps } = run;
      throw new Refusal(t("A run has at most {steps} steps. Rewind it or start again.", { steps }));
    }
  }

  return {
    toggle: () => send("toggle"),
    back: () => send("back"),
    forward: () => send("step"),
    reset: () => send("reset"),
  };
}
