import { act, find, findAll, onFiles, onSubmit, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { ignoreRepeats } from "../../lib/presses.js";
import { api } from "../../net/api.js";
import { thisScreen } from "../../net/lead.js";
import { changeLead, mountLead } from "./screen.js";

const main = find("main");
// Reached from the remote, this page steers the projector and does not take its place.
const remote = new URLSearchParams(location.search).has("remote");
const input = find("[type=file]", main, HTMLInputElement);

mountLead({
  draw({ step }) {
    find("#under-way").hidden = !step;
    if (!step) return;
    show(main, { current: `${step.position + 1} / ${step.count}. ${step.title}` });
    const here = { plan: step.plan, position: String(step.position) };
    Object.assign(find("#under-way [data-do=go]").dataset, here);
  },
});
ignoreRepeats(main);
act(main, {
  async go({ dataset: { plan = "", position } }) {
    const screen = remote ? null : thisScreen;
    await changeLead(api("PUT", "/lead/step", { plan, position: Number(position), screen }));
    if (remote) location.assign("/desk");
  },
  stop: () => changeLead(api("DELETE", "/lead/step")),
  load: () => input.click(),
});
onFiles(input, async ([file]) => {
  const form = new FormData();
  form.set("file", file);
  try {
    await api("PUT", "/plans/own", form);
    location.reload();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show(main, { mistake: error.message }); // it stays while the teacher looks for the line
  }
});
for (const form of findAll("#pair")) {
  onSubmit(/** @type {HTMLFormElement} */ (form), async (fields) => {
    show(form, { paired: "" });
    await api("PUT", "/pairing", { number: String(fields.get("number")) });
    show(form, { paired: t("That phone is now your remote.") });
  });
}
