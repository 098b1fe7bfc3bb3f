import { bytesOf } from "../lib/arrays.js";
import { Camera, frameOf } from "../lib/camera.js";
import { act, find, onFiles, setText, show } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { notify, Refusal } from "../lib/notice.js";
import { decodeImage } from "../lib/photo.js";
import { ignoreRepeats, unlessBusy } from "../lib/presses.js";
import { latestOnly, sleep } from "../lib/timing.js";
import { Reel } from "../net/reel.js";
import { watcher } from "../net/watch.js";
import { TakesCard } from "../views/takes.js";
import { TakesCurve } from "../views/takes-curve.js";
import { showVerdict, VotesView } from "../views/votes.js";
import { offerEncoder, showWhatItSees } from "./camera/download.js";
import { onHold } from "./camera/hold.js";

/** @import {Frame} from "../lib/camera.js" */

const FRAME_MS = 100;
const RETRY_MS = 2000;
const SHORTEST_TAKE = 8; // frames, so that a mere tap records something to test on

const root = find("#studio");
const limits = JSON.parse(root.dataset.frames ?? "");
const cards = [0, 1].map((y) => new TakesCard(find(`[data-thing="${y}"]`)));
const finder = new VotesView(find(".votes"));
const curve = new TakesCurve(find(".takes-curve"));
const verdict = find(".verdict");
const reel = new Reel();
const camera = new Camera(cameraChanged);

let taken = 0;
let taught = false;
let training = false;
/** Why the last training failed. */
let setback = "";
/** The class being recorded, and whether its button is still down. */
let recording = /** @type {{y: number, held: boolean} | null} */ (null);
/** A chosen picture, which stands in for the camera. */
let still = /** @type {Frame | null} */ (null);
let facing = /** @type {"user" | "environment"} */ ("user");
let lastP = 0.5;

/** @returns {[string, string]} */
const names = () => [cards[0].name, cards[1].name];
const complain = (/** @type {string} */ problem) => setText(find("#trouble"), problem);

function nextStep() {
  const [on, missing] = [camera.state === "on", cards.find((card) => !card.list.children.length)];
  if (recording) return t("Recording. Move it about a little.");
  if (setback) return setback;
  if (missing && on) return t("Show “{name}” and hold its button.", { name: missing.name });
  if (missing) return t("Name two things, then show each to the camera.");
  if (training || !taught) return t("Training…");
  return on ? t("Wrong? Record another take.") : t("Turn on the camera, or try a picture.");
}

function refresh() {
  root.dataset.camera = camera.state;
  root.toggleAttribute("data-taught", taught);
  root.toggleAttribute("data-still", Boolean(still));
  root.dataset.recording = String(recording?.y ?? "");
  if (!taught || (camera.state !== "on" && !still)) root.removeAttribute("data-answering");
  for (const [y, card] of cards.entries()) card.hold.ariaPressed = String(recording?.y === y);
  show(root, { next: nextStep(), zero: cards[0].name, one: cards[1].name });
  showVerdict(verdict, lastP, names());
}

/** @param {string} problem */
function cameraChanged(problem) {
  complain(problem);
  if (camera.state === "on") still = null;
  finder.film(camera);
  refresh();
  watch();
}

/** @param {Frame} frame */
async function judge(frame) {
  const votes = await reel.judge(frame.file);
  if (!votes && !training) await train();
  return votes ? () => showAnswer(frame, votes) : undefined;
}

/**
 * @param {Frame} frame
 * @param {import("../state/types.js").Look} votes
 */
function showAnswer(frame, votes) {
  finder.draw({ picture: bytesOf(votes.pixels), photo: frame.photo }, votes.map);
  lastP = votes.p;
  showVerdict(verdict, votes.p, names());
  verdict.dataset.z = String(votes.z);
  show(root, { p: `ŷ = ${fixed(votes.p, 2)}` });
  curve.point(votes.z);
  root.toggleAttribute("data-answering", true);
  if (camera.state === "on") complain("");
}

const watch = watcher(
  () => camera.state === "on" && taught && !recording,
  () => judge(camera.frame()),
  complain,
);

const train = latestOnly(async () => {
  training = true;
  refresh();
  try {
    const result = await reel.train();
    taught = Boolean(result);
    curve.draw(result);
    if (reel.takes.length) showWhatItSees(reel.pretrained);
    if (result) show(root, { score: scoreInWords(result.test) });
    const tried = result && still;
    const showIt = tried && (await judge(tried));
    if (showIt && tried === still) showIt();
    setback = "";
  } catch (error) {
    taught = false;
    if (!(error instanceof Refusal)) throw error;
    setback = error.message;
    if ([0, 429].includes(error.status)) setTimeout(train, RETRY_MS); // no link, or a busy server
  } finally {
    training = false;
    refresh();
    watch();
  }
});

/** @param {import("../state/types.js").Scored} test */
function scoreInWords({ y, z }) {
  if (!y.length) return t("No test yet: the takes are too short.");
  const right = y.filter((label, i) => label === Number(z[i] > 0)).length;
  return t("Test: {right} of {total} right.", { right, total: y.length });
}

/** How many frames the next take may have. */
function room() {
  const left = limits.all - reel.takes.reduce((sum, { frames }) => sum + frames.length, 0);
  if (!left) notify(t("There is room for {most} frames. Drop a take first.", { most: limits.all }));
  return Math.min(left, limits.take);
}

/**
 * @param {number} y
 */
function startTake(y) {
  /** @type {import("../net/reel.js").Take} */
  const take = { number: taken++, y, frames: [] };
  /** @type {HTMLCanvasElement[]} */
  const photos = [];
  let dropped = false; // perhaps while it is still being recorded
  const draw = cards[y].addStrip(limits.held, () => {
    reel.takes = reel.takes.filter((other) => other !== take);
    dropped = true;
    train();
  });
  return {
    /** @param {Frame} frame */
    add({ photo, file }) {
      take.frames.push(file);
      photos.push(photo);
      draw(photos);
    },
    end() {
      photos.length = 0;
      if (!dropped) reel.takes.push(take);
      train();
    },
  };
}

/** @param {number} y */
async function record(y) {
  if (camera.state !== "on") return camera.start(facing);
  const most = recording ? 0 : room();
  if (!most) return;
  const take = startTake(y);
  recording = { y, held: true };
  refresh();
  for (let count = 0; count < most && camera.state === "on"; count++) {
    if (!recording.held && count >= SHORTEST_TAKE) break;
    const pause = sleep(FRAME_MS);
    take.add(camera.frame());
    await pause;
  }
  recording = null;
  take.end();
  refresh();
}

/** @param {File} file */
async function frameFrom(file) {
  const image = await decodeImage(file);
  if (image) return frameOf(image, [image.naturalWidth, image.naturalHeight]);
  throw new Refusal(t("{name}: this browser cannot open it as a picture.", { name: file.name }));
}

/**
 * @param {number} y
 * @param {File[]} files
 */
async function addFiles(y, files) {
  const frames = [];
  for (const file of files.slice(0, limits.take)) {
    frames.push(await frameFrom(file).catch((error) => notify(error.message)));
  }
  const [read, most] = [frames.filter((frame) => frame !== undefined), room()];
  if (!read.length || !most) return;
  if (files.length > most) notify(t("Only the first {most} pictures fit.", { most }));
  const take = startTake(y);
  for (const frame of read.slice(0, most)) take.add(frame);
  take.end();
}

for (const [y, card] of cards.entries()) {
  const release = () => {
    if (recording?.y === y) recording.held = false;
  };
  onHold(card.hold, `Digit${y + 1}`, () => record(y), release);
  const input = find("[type=file]", card.root, HTMLInputElement);
  act(card.root, { add: () => input.click() });
  onFiles(input, (files) => addFiles(y, files));
  card.input.addEventListener("input", refresh);
}

const chooser = find("[name=picture]", root, HTMLInputElement);
onFiles(chooser, async ([file]) => {
  still = await frameFrom(file);
  camera.stop();
  refresh();
  await train();
});

/** The dataset last saved, so that Back and a second press do not make another. */
let saved = { what: "", name: "" };

ignoreRepeats(find(".finder"));
act(root, {
  start: () => camera.start(facing),
  stop: () => camera.stop(),
  flip() {
    facing = facing === "user" ? "environment" : "user";
    camera.stop();
    return camera.start(facing);
  },
  try: () => chooser.click(),
  save: unlessBusy(async () => {
    const what = JSON.stringify([names(), reel.takes.map(({ number }) => number)]);
    if (what !== saved.what) {
      const [zero, one] = names().map((name) => [...name].slice(0, 36).join(""));
      saved = { what, name: (await reel.save(`${zero} – ${one}`, names())).name };
    }
    const settings = new URLSearchParams({ dataset: saved.name, center: "1" });
    if (reel.pretrained) settings.set("features", "pretrained");
    location.assign(`/?${settings}`);
  }),
});

refresh();
offerEncoder(() => {
  reel.forget();
  train();
});
