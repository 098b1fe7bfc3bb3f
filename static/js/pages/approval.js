import { find } from "../lib/dom.js";
import { latestOnly } from "../lib/timing.js";
import { ignoreRefusal, roomApi } from "../net/api.js";
import { openClass } from "../net/lead.js";
import { mountApproval } from "./class/approval.js";
import { mountReport } from "./class/report.js";

const report = find("#report", document, HTMLDetailsElement);
/** @type {import("../state/types.js").Room | null} */
let room = null;

const refresh = latestOnly(async () => {
  try {
    room = await openClass();
    report.hidden = !room;
    find("[data-report]", report).hidden = !report.open;
    if (room) showReport(room);
    await showPhotos(room);
  } catch (error) {
    ignoreRefusal(error);
  }
});
const showPhotos = mountApproval(find(".approval"));
const showReport = mountReport(
  report,
  roomApi(() => room?.code, refresh),
);

report.addEventListener("toggle", refresh);
setInterval(() => document.hidden || refresh(), 1000);
refresh();
