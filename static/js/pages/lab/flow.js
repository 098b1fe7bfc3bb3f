import { loadPixels } from "../../lib/pixels.js";
import { latestOnly, sleep } from "../../lib/timing.js";
import { api, ignoreRefusal } from "../../net/api.js";
import { askAbout, cameFromRun } from "../../net/sharp.js";

const PLAYING_REST_MS = 150;

/** The picture chosen last, on the stage or as your own, and the server's account of its way. */
export class Flowing {
  /** @type {{run: string, pixels: Uint8Array, flow: import("../../state/types.js").Flow} | null} */
  latest = null;
  yours = false;
  /** Whether to fetch the whole weights too, with their starting noise. */
  noisy = false;
  #loaded = { address: "", pixels: new Uint8Array() };

  /**
   * @param {import("./panels.js").Lab} lab
   * @param {() => void} redraw
   */
  constructor({ session, focus }, redraw) {
    this.session = session;
    this.focus = focus;
    this.redraw = redraw;
    let { example, picture } = focus;
    focus.onChange(() => {
      if (focus.example !== example) this.yours = false;
      else if (focus.picture !== picture) this.yours = true;
      ({ example, picture } = focus);
    });
  }

  /** The next picture that has a thumbnail, from the other class. */
  another() {
    const { pictures = [], all_labels = "" } = this.session.run?.dots ?? {};
    const { example } = this.focus;
    const others = pictures.filter((number) => all_labels[number] !== all_labels[example]);
    this.yours = false;
    this.focus.set({ example: others.find((number) => number > example) ?? others[0] ?? 0 });
  }

  /** @param {import("../../state/types.js").Run} run */
  async #pixels(run) {
    const { picture, example } = this.focus;
    if (this.yours && picture) return picture;
    const number = example < run.m_train + run.m_test ? example : 0;
    const address = `/api/runs/${run.id}/pictures/${number}.png`;
    if (address !== this.#loaded.address) {
      const pixels = await loadPixels(address).catch(() => null); // the run has gone
      if (!pixels) return null;
      cameFromRun(pixels, run, number);
      this.#loaded = { address, pixels };
    }
    return this.#loaded.pixels;
  }

  refresh = latestOnly(async () => {
    const { shown } = this.session;
    if (!shown?.frame.network) return;
    const [{ run, frame }, pixels, last] = [shown, await this.#pixels(shown.run), this.latest];
    if (!pixels) return;
    const same = last?.run === run.id && last.pixels === pixels && last.flow.step === frame.step;
    if (same && (last.flow.weights || !this.noisy)) return;
    // A playing run answers for the step that it is at, and need not replay an older one.
    const playing = frame.status === "playing";
    const query = `weights=${this.noisy}${playing ? "" : `&step=${frame.step}`}`;
    const flow = await askAbout(run, pixels, (body) =>
      api("POST", `/runs/${run.id}/flow?${query}`, body),
    ).catch(ignoreRefusal);
    this.latest = flow ? { run: run.id, pixels, flow } : null;
    if (playing) await sleep(PLAYING_REST_MS);
    // Also after a rest: the run may have stopped meanwhile, and then no frame will draw this.
    if (flow || last) this.redraw();
  });
}
