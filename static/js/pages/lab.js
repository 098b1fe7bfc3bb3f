import { find, isHost, setText, show } from "../lib/dom.js";
import { WHAT_IFS } from "../lib/facts.js";
import { t } from "../lib/i18n.js";
import { recall } from "../lib/memory.js";
import { notify } from "../lib/notice.js";
import { onNextPaint } from "../lib/timing.js";
import { numberIn, recipeInWords } from "../lib/wording.js";
import { api } from "../net/api.js";
import { keepCurrent } from "../net/current.js";
import { Session } from "../net/session.js";
import { cameFromPhoto } from "../net/sharp.js";
import { Focus } from "../state/focus.js";
import { Controls } from "../views/controls.js";
import { closeMenu } from "../views/menus.js";
import { troubleWith } from "../views/story.js";
import { offerClassic } from "./classic.js";
import { openFromAddress } from "./lab/address.js";
import { bindKeys } from "./lab/keys.js";
import { switchModel } from "./lab/model.js";
import { followRenames } from "./lab/news.js";
import { mountPanels } from "./lab/panels.js";
import { startPrepared } from "./lab/preparing.js";
import { Screen } from "./lab/screen.js";
import { mountTools } from "./lab/tools.js";
import { transportOf } from "./lab/transport.js";
import { mountLead } from "./lead/screen.js";

const session = new Session();
session.create = startPrepared;
const focus = new Focus();
focus.onChange(() => focus.picture && focus.photo && cameFromPhoto(focus.picture, focus.photo));
const screen = new Screen();
const openTool = mountTools(session, focus, screen);

/** @type {import("./lab/transport.js").Transport} */
const transport = transportOf(session, (playing) => controls.expect(playing));
const controls = new Controls(find("#controls"), {
  buttons: {
    ...transport,
    model: (button) => switchModel(session, button.getAttribute("value")),
    class: () => find("#start-class").click(),
    projector: () => screen.project(false),
  },
  seek: session.seek,
  fields: {
    alpha: async (text) => session.change({ alpha: numberIn(text, "α") }),
    async steps(text) {
      const steps = numberIn(text, t("Steps"), true);
      await session.change({ steps });
      if (session.run && session.run.steps > steps) {
        notify(t("The run is already past step {steps}. Rewind it first.", { steps }));
      }
    },
    speed: (text) => session.change({ speed: text === "auto" || text === "max" ? text : +text }),
    async dataset(dataset) {
      find("#panels").ariaBusy = "true";
      await session.start({ ...session.run?.recipe, dataset }).finally(() => {
        find("#panels").ariaBusy = null;
      });
    },
  },
});

const drawPanels = mountPanels({
  session,
  focus,
  screen,
  openTool,
  repaint: () => paint(),
});

const paint = onNextPaint(() => {
  const lost = session.link === "lost" ? t("No connection. Trying again…") : "";
  const trouble =
    lost || (session.shown ? troubleWith(session.shown.run, session.shown.frame) : "");
  setText(find("#alert"), trouble);
  find("#alert").hidden = !trouble;
  if (!session.shown) return;

  const started = performance.now();
  // The class screen covers the panels.
  if (!document.querySelector("dialog.classroom[open]")) drawPanels(session.shown);
  const { run, frame } = session.shown;
  controls.update(run, frame);
  const changes = recipeInWords(run.recipe, run.loaded, WHAT_IFS);
  show(find("#about-run"), {
    name: run.name ?? "",
    whatifs: changes && t("What if: {changes}", { changes }),
  });
  performance.clearMeasures("frame");
  performance.measure("frame", { start: started }); // for the browser's profiler and benchmarks
});

const listDatasets = keepCurrent(
  () => api("GET", "/datasets"),
  (datasets) => {
    controls.listDatasets(datasets);
    if (isHost) offerClassic(datasets, () => session.start({ dataset: "classic" }).then(closeMenu));
  },
  isHost,
);

session.on("frame", paint);
session.on("link", paint);
session.on("run", listDatasets);
session.on("run", () => {
  if (session.shown?.run.loaded && !session.run?.loaded) {
    notify(t("This run does not start from the loaded model. Load it again to use it here."));
  }
});
focus.onChange(paint);
bindKeys(session, screen, transport);
if (isHost) followRenames(session);
const opened = openFromAddress(session);
// The first pictures come first, but in a plan Next must work while a run is still being prepared.
Promise.resolve(recall("arrival") ?? opened).then(() =>
  session.on("run", mountLead({ showing: () => ({ run: session.run?.id }) })),
);
opened.then(async () => {
  if (isHost) (await import("./class/teacher.js")).mountClass(session, focus, paint);
});
