/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function afterPaint() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/**
 * Calls never overlap or pile up: those made while one runs collapse into the last of them.
 * @template {unknown[]} A
 * @param {(...args: A) => unknown} work
 * @param {number} [restMs] the pause after each call
 * @returns {(...args: A) => Promise<void>}
 */
export function latestOnly(work, restMs = 0) {
  /** @type {A | null} */
  let waiting = null;
  let busy = false;

  async function drain() {
    if (busy || !waiting) return;
    const args = waiting;
    [busy, waiting] = [true, null];
    try {
      await work(...args);
    } finally {
      setTimeout(() => {
        busy = false;
        drain();
      }, restMs);
    }
  }

  return (...args) => {
    waiting = args;
    return drain();
  };
}

/**
 * Draw at most once a screen refresh, however often it is asked for.
 * @param {() => void} draw
 */
export function onNextPaint(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}
