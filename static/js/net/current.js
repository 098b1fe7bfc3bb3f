import { ignoreRefusal } from "./api.js";

const POLL_MS = 2000;

/**
 * Keep a page in step with what other tabs and devices change. It asks again as soon as the page
 * is back in sight, as after Back, and every few seconds while it stays there.
 * @template T
 * @param {() => Promise<T>} ask
 * @param {(answer: T) => void} draw gets only an answer that is newer than the last, and differs
 * @param {boolean} [polls] false spares a guest's allowance of requests
 * @returns {() => Promise<void>} asks now
 */
export function keepCurrent(ask, draw, polls = true) {
  let [asked, answered, waiting, drawn] = [0, 0, 0, ""];
  async function refresh() {
    const turn = ++asked;
    waiting++;
    const answer = await ask().finally(() => waiting--);
    if (turn < answered) return;
    answered = turn;
    if (drawn === JSON.stringify(answer)) return;
    drawn = JSON.stringify(answer);
    draw(answer);
  }
  const quietly = () => document.hidden || refresh().catch(ignoreRefusal);
  document.addEventListener("visibilitychange", quietly);
  addEventListener("pageshow", (event) => event.persisted && quietly());
  if (polls) setInterval(() => waiting || quietly(), POLL_MS);
  return refresh;
}
