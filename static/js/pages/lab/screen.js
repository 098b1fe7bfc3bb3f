import { act, find, findAll } from "../../lib/dom.js";
import { setInAddress } from "./address.js";

/** Which panel fills the screen, and projector mode. */
export class Screen {
  panels = findAll(".panel");

  constructor() {
    const query = new URLSearchParams(location.search);
    this.expand(query.get("panel"));
    this.project(!["0", "false", "no", "off"].includes(query.get("projector") ?? "off"));
    find("#projector").addEventListener("click", () => this.project(true));
    act(find("#panels"), { expand: (button) => this.toggle(button.closest(".panel")?.id ?? null) });
  }

  get expanded() {
    return this.panels.find((panel) => panel.classList.contains("expanded"))?.id ?? null;
  }

  get projecting() {
    return "projector" in document.documentElement.dataset;
  }

  /** @param {string | null} id */
  expand(id) {
    const before = this.expanded;
    for (const panel of this.panels) {
      panel.classList.toggle("expanded", panel.id === id);
      find("[data-do=expand]", panel).setAttribute("aria-pressed", String(panel.id === id));
    }
    if (before !== this.expanded)
      find(`#${this.expanded ?? before}`).scrollIntoView({ block: "nearest" });
    setInAddress("panel", this.expanded);
  }

  /** @param {string | null} id */
  toggle(id) {
    this.expand(id === this.expanded ? null : id);
  }

  /** @param {boolean} on */
  project(on) {
    document.documentElement.toggleAttribute("data-projector", on);
    setInAddress("projector", on ? "1" : null);
  }
}
