import { show } from "../../lib/dom.js";
import { Refusal } from "../../lib/notice.js";
import { sleep } from "../../lib/timing.js";
import { api, ignoreRefusal } from "../../net/api.js";

while (true) {
  try {
    const { number } = await api("POST", "/pairing");
    if (!number) break;
    show(document, { number: `${number.slice(0, 3)} ${number.slice(3)}`, trouble: "" });
  } catch (error) {
    ignoreRefusal(error);
    if (error instanceof Refusal) show(document, { trouble: error.message });
  }
  await sleep(1000);
}
location.replace("/desk");
