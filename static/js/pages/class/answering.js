import { find, onSubmit, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { dismiss } from "../../lib/notice.js";
import { justMoved } from "../../lib/presses.js";
import { api, ignoreRefusal } from "../../net/api.js";
import { QuestionView } from "../../views/question.js";

/** @import {QuestionState, RoomPath, Standing} from "../../state/types.js" */

const RETRY_MS = 3000;

/**
 * A phone's side of the questions: its nickname, its answer and, after the reveal, its mark.
 * @param {RoomPath} room
 * @returns {(question: QuestionState | null) => void}
 */
export function mountAnswering(room) {
  const [card, naming] = [find("#question"), find("#nickname", document, HTMLDetailsElement)];
  const field = find("input", naming, HTMLInputElement);
  const view = new QuestionView(find(".poll", card), answer);
  /** @type {QuestionState | null} */
  let question = null;
  /** @type {Standing | null} */
  let mine = null;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();

  /** @param {() => Promise<void>} request on poor Wi-Fi a later one could overtake it */
  function inTurn(request) {
    const done = queue.then(request).then(draw);
    queue = done.catch(() => {});
    return done;
  }

  function draw() {
    card.hidden = !question;
    card.toggleAttribute("data-open", Boolean(question && !question.counts));
    if (question) view.show(question, mine?.question === question.id ? mine : null);
    let words = mine?.name ? t("Your nickname:") : t("Add a nickname, if you like");
    if (mine?.removed) words = t("The teacher removed your nickname");
    show(naming, { naming: words, nickname: mine?.name ?? "" });
    if (!naming.open) field.value = mine?.name ?? "";
  }

  function fetchMine() {
    inTurn(async () => {
      mine = await api("GET", `${room}/me`);
    }).catch((error) => {
      ignoreRefusal(error);
      if (error.status !== 404) setTimeout(fetchMine, RETRY_MS * (1 + Math.random()));
    });
  }

  /** @param {string} text */
  function answer(text) {
    const id = question?.id ?? "";
    return inTurn(async () => {
      await api("POST", `${room}/answers`, { question: id, answer: text });
      mine = {
        name: "",
        removed: false,
        ...mine,
        question: id,
        answer: text,
        right: null,
        slip: "",
      };
      dismiss();
    });
  }

  onSubmit(find("form", naming, HTMLFormElement), () =>
    inTurn(async () => {
      mine = await api("PUT", `${room}/me`, { name: field.value });
      naming.open = false;
      find("summary", naming).focus();
      dismiss();
    }),
  );
  fetchMine();

  return (next) => {
    if (JSON.stringify(next) === JSON.stringify(question)) return;
    question = next;
    draw();
    if (!next) return;
    justMoved(card);
    card.scrollIntoView();
    if (next.counts) fetchMine();
  };
}
