import { find } from "../lib/dom.js";
import { latestOnly } from "../lib/timing.js";
import { ignoreRefusal } from "../net/api.js";
import { openClass } from "../net/lead.js";
import { mountApproval } from "./class/approval.js";

const showPhotos = mountApproval(find(".approval"));
const refresh = latestOnly(() => openClass().then(showPhotos).catch(ignoreRefusal));

setInterval(() => document.hidden || refresh(), 1000);
refresh();
