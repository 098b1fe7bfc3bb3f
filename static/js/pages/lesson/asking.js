import { act, find, findAll } from "../../lib/dom.js";
import { ignoreRepeats } from "../../lib/presses.js";
import { latestOnly } from "../../lib/timing.js";
import { ignoreRefusal, roomApi } from "../../net/api.js";
import { openClass } from "../../net/lead.js";
import { mountTally } from "../class/tally.js";
import { mountTyping } from "../class/typing.js";
import { readFields } from "./fields.js";

const [OPEN_POLL_MS, CLOSED_POLL_MS] = [500, 2000];

/**
 * While a class is open, its teacher can put questions without leaving the lesson.
 * @param {HTMLDialogElement} dialog
 * @param {number} chapter
 */
export async function offerToClass(dialog, chapter) {
  let room = await openClass();
  if (!room) return;
  let [timer, typedHere] = [0, ""];
  const send = roomApi(
    () => room?.code,
    () => refresh(),
  );
  const tally = mountTally(dialog, send);
  const [menu, counted] = [find("[data-menu]", dialog), find("[data-tally]", dialog)];
  const form = mountTyping(dialog, ask, () => turnTo(menu));
  const askable = findAll("[data-figure]").filter(({ id }) =>
    dialog.dataset.figures?.split(" ").includes(id),
  );
  const figureOnShow = () => askable.find((figure) => figure.matches(".current"));
  const openQuestion = () => (room?.question?.counts ? null : room?.question);

  /** @param {HTMLElement} pane */
  function turnTo(pane) {
    for (const one of [menu, form, counted]) one.hidden = one !== pane;
    if (room) tally(room);
    if (!dialog.open) dialog.showModal();
    // Not Reveal, which a stray Space would press.
    (pane === form ? find("input", form) : dialog).focus();
    refresh();
  }

  /** @param {import("../class/typing.js").Asking} question */
  async function ask(question) {
    room = await send("PUT", "/question", question);
    if (question.kind === "typed") typedHere = room.question?.id ?? "";
    withhold();
    turnTo(counted);
  }

  /** A figure works its answer out for all to see, so it is covered while the class does. */
  function withhold() {
    const name = openQuestion()?.prompt.figure;
    for (const figure of askable) figure.classList.toggle("withheld", figure.id === name);
  }

  const refresh = latestOnly(async () => {
    clearTimeout(timer);
    try {
      const before = room;
      const now = await openClass();
      if (room === before) room = now; // or a question was asked meanwhile, and is newer
      withhold();
      if (room) tally(room);
      if (!room || (!room.question && !counted.hidden)) dialog.close();
    } catch (error) {
      ignoreRefusal(error);
    }
    if (room) timer = setTimeout(refresh, dialog.open ? OPEN_POLL_MS : CLOSED_POLL_MS);
  });

  /** Whether the open question was put in this chapter, and so comes back with its answers. */
  function askedHere() {
    const { id, prompt } = openQuestion() ?? {};
    const figure = askable.some(({ id }) => id === prompt?.figure);
    return figure || prompt?.chapter === chapter || id === typedHere;
  }

  ignoreRepeats(dialog);
  act(dialog, {
    "ask-why": () => ask({ kind: "why", chapter }),
    "ask-check": () => ask({ kind: "check", chapter }),
    "ask-figure"() {
      const figure = figureOnShow();
      const inputs = figure && readFields(find("form", figure, HTMLFormElement));
      // Without inputs, the slide says which number is wrong.
      return inputs ? ask({ kind: "figure", figure: figure.id, inputs }) : dialog.close();
    },
    type: () => turnTo(form),
    "stop-asking": () => dialog.close(),
  });
  act(document.body, {
    async "ask-class"(button) {
      room = (await openClass()) ?? room;
      if (button.closest("#check")) return ask({ kind: "check", chapter });
      if (button.closest("#why")) return ask({ kind: "why", chapter });
      find("[data-do=ask-figure]", menu).hidden = !figureOnShow();
      turnTo(askedHere() ? counted : menu);
    },
  });
  for (const button of findAll("[data-do=ask-class]")) button.hidden = false;
  refresh();
}
