import { find, setText, show } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { notify } from "../lib/notice.js";
import { showVerdict, VotesView } from "./votes.js";

/** The user's picture under its votes, and the verdict; or else why there is none. */
export class PicturePanel {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.votes = new VotesView(find(".votes", root));
    this.verdict = find(".verdict", root);
    this.share = find(".tug i", root);
    this.problem = find(".problem", root);
  }

  /** @param {string} message takes the verdict's place */
  complain(message) {
    this.root.classList.add("failed");
    setText(this.problem, message);
    for (const name of ["p", "z", "step"]) delete this.verdict.dataset[name];
    // A picture can be dropped or pasted anywhere, with this panel scrolled away or covered.
    const { left, top, width, height } = this.problem.getBoundingClientRect();
    const corners = [top + 1, top + height - 1].map((y) =>
      document.elementFromPoint(left + width / 2, y),
    );
    if (corners.some((element) => element !== this.problem)) notify(message);
  }

  /**
   * @param {import("./votes.js").Subject} subject
   * @param {import("../net/verdict.js").Votes} votes
   * @param {readonly string[]} classes
   */
  draw(subject, { map, p, z, step, votes_for, votes_against }, classes) {
    this.root.classList.remove("failed");
    setText(this.problem, "");
    this.votes.draw(subject, map);
    showVerdict(this.verdict, p, classes);
    Object.assign(this.verdict.dataset, { p, z, step });
    const all = votes_for - votes_against;
    const decimals = all < 200 ? 2 : 0;
    show(this.root, {
      for: `${votes_for ? "+" : ""}${fixed(votes_for, decimals)}`,
      against: fixed(votes_against, decimals),
    });
    this.share.style.scale = `${all ? votes_for / all : 0.5} 1`;
  }
}
