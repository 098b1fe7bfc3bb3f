import { act, find, onSubmit, setText, show } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { recall, remember } from "../lib/memory.js";
import { dismiss, notify } from "../lib/notice.js";
import { onNextPaint } from "../lib/timing.js";
import { numberIn } from "../lib/wording.js";
import { api } from "../net/api.js";
import { follow } from "../net/stream.js";
import { PhoneCharts } from "../views/phone-charts.js";
import { mountAnswering } from "./class/answering.js";
import { mountPhoto } from "./class/photo.js";
import { mountReader } from "./class/reader.js";

/** @import {LightFrame, RoomNews} from "../state/types.js" */

const main = find("main");
const room = /** @type {const} */ (`/rooms/${main.dataset.code}`);
const showChapter = mountReader(find("iframe", main, HTMLIFrameElement));
const charts = new PhoneCharts(find("#live"));
const showPhoto = mountPhoto(room);
const showQuestion = mountAnswering(room);

/** @type {string | null} the student's own run; null while following the teacher */
let branch = null;
/** @type {LightFrame | null} */
let frame = null;
/** @type {RoomNews} */
let lesson = {
  chapter: null,
  slide: null,
  phase: 0,
  question: null,
  private: false,
  photos: { classes: ["", ""], named: false, version: 0 },
};
let unfollow = () => {};

const paint = onNextPaint(() => {
  if (!frame) return;
  const started = performance.now();
  charts.showFrame(frame);
  const play = find(".play");
  play.toggleAttribute("data-playing", frame.status === "playing");
  play.toggleAttribute("disabled", frame.status === "overflowed");
  play.setAttribute("aria-label", frame.status === "playing" ? t("Pause") : t("Play"));
  performance.clearMeasures("frame");
  performance.measure("frame", { start: started });
});

function showLesson() {
  showPhoto(lesson, branch);
  const chapter = branch ? null : lesson.chapter;
  showChapter(chapter, lesson.slide, lesson.phase);
  find("#live").hidden = Boolean(chapter);
  find("#own").hidden = lesson.private;
  find("#private").hidden = !lesson.private || Boolean(branch);
  showQuestion(lesson.question);
}

function end() {
  unfollow();
  dismiss();
  setText(find("h1"), t("The class has ended. Thank you!"));
  for (const part of [...main.children].slice(1)) part.toggleAttribute("hidden", true);
  find("[data-do=return]").hidden = find("#transport").hidden = true;
}

/** @param {string | null} run the student's own, or null for the teacher's */
function watch(run) {
  branch = run;
  remember(room, run);
  for (const part of ["#branch", "#transport", "[data-do=return]"]) find(part).hidden = !run;
  unfollow();
  unfollow = follow(
    run ? `/runs/${run}` : room,
    run ? "?light=true" : "",
    {
      frame(message) {
        frame = message;
        paint();
      },
      charts: (message) => charts.showCharts(message),
      room(message) {
        if (JSON.stringify(message) === JSON.stringify(lesson)) return;
        lesson = message;
        showLesson();
      },
      ended: end,
    },
    (link) => {
      if (link === "gone" && !run) return end();
      if (link === "gone") {
        notify(t("Your own run is gone, so you are following the teacher again."));
        return watch(null);
      }
      const live = run ? t("Your own run") : t("Following the teacher");
      show(main, { link: link === "live" ? live : t("No connection. Trying again…") });
    },
  );
  showLesson();
}

onSubmit(find("#own", main, HTMLFormElement), async (fields) => {
  const alpha = numberIn(fields.get("alpha"), "α");
  const step = fields.has("onward") ? null : 0;
  watch((await api("POST", `${room}/branches`, { alpha, step })).id);
  dismiss();
  scrollTo(0, 0);
});
act(main, {
  return: () => watch(null),
  toggle: () =>
    api("POST", `/runs/${branch}/control`, {
      action: "toggle",
      onward: true,
    }),
  async post() {
    await api("POST", `${room}/board`, { run: branch ?? "" });
    notify(t("Your curve is on the class board."));
  },
});
watch(recall(room));
