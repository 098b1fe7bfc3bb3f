// Runs inside the lab's page. Both ways draw the same frames, one a screen refresh, and are timed
// from the first to the last, so layout and paint count too.
async (frames) => {
  const root = document.querySelector("script[type=module]").src.replace("pages/lab.js", "");
  const { floatsOf, sigmoid } = await import(`${root}lib/arrays.js`);
  const nextPaint = () => new Promise(requestAnimationFrame);

  async function time(draw) {
    let started = 0;
    for (const [i, text] of frames.entries()) {
      if (i === 3) started = performance.now();
      await draw(text);
      await nextPaint();
    }
    return (performance.now() - started) / (frames.length - 3);
  }

  const ours = await time((data) =>
    window.stream.dispatchEvent(new MessageEvent("frame", { data })),
  );

  // The obvious way: one Plotly.react for each chart, picture and heatmap, at the same sizes.
  const places = ["#cost", "#sigmoid", ".heatmaps .map"].flatMap((selector) => [
    ...document.querySelectorAll(selector),
  ]);
  const boxes = places.map((element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const box = document.createElement("div");
    box.style = `position: fixed; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
    return box;
  });
  document.body.replaceChildren(...boxes);
  const grid = (cell) =>
    Array.from({ length: 64 }, (_, row) =>
      Array.from({ length: 64 }, (_, i) => cell(3 * (row * 64 + i))),
    );
  const obvious = await time((text) => {
    const frame = JSON.parse(text);
    const z = [...floatsOf(frame.z)];
    const bend = Array.from({ length: 100 }, (_, i) => i / 5 - 10);
    const plots = [
      Object.values(frame.curves).map(({ steps, values }) => ({
        x: steps,
        y: values,
        mode: "lines",
      })),
      [
        { x: bend, y: bend.map(sigmoid), mode: "lines" },
        { x: z, y: z.map(sigmoid), mode: "markers" },
      ],
    ];
    for (const values of [floatsOf(frame.w), floatsOf(frame.dw)]) {
      const reach = Math.max(...values.map(Math.abs));
      const rgb = grid((at) => [0, 1, 2].map((c) => 127.5 + (127.5 * values[at + c]) / reach));
      plots.push([{ type: "image", z: rgb }]);
      for (const c of [0, 1, 2]) {
        plots.push([
          { type: "heatmap", z: grid((at) => values[at + c]), zmid: 0, showscale: false },
        ]);
      }
    }
    return Promise.all(
      plots.map((traces, i) => {
        const side = i < 2 ? 40 : 0;
        const margin = { l: side, r: 0, t: 0, b: side };
        return Plotly.react(
          boxes[i],
          traces,
          { margin, showlegend: false },
          { displayModeBar: false },
        );
      }),
    );
  });
  return [ours, obvious];
};
