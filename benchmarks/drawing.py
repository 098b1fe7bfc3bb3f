"""The lab in headless Chromium, with the server on the same cores: start, rewind and motion."""

import json
import os
import random
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest.mock import patch

from playwright.sync_api import sync_playwright

from benchmarks.inputs import MODELS, made_up, stocked_home
from benchmarks.table import Row, p95, timed
from tests.browser.chromium import launch
from tests.support import Server, control, new_run, ok, picture_file, play_through

DESKTOP = {"width": 1280, "height": 720}
PLAY_MS = 4000
WATCH = """
    window.EventSource = class extends EventSource {
        constructor(url) { super(url); window.stream = this; }
    };
    window.longestTask = 0;
    new PerformanceObserver((list) => {
        longestTask = Math.max(longestTask, ...list.getEntries().map((task) => task.duration));
    }).observe({ type: "longtask" });
"""
# Each of these ends after the paint that shows what it waits for.
PICTURES_THEN_PLAY = """async () => {
    const until = async (test) => {
        while (!test()) await new Promise(requestAnimationFrame);
        await new Promise((resolve) => setTimeout(resolve));
    };
    const loaded = () => performance.getEntriesByType("resource").map(({ name }) => name);
    const step = document.querySelector("#controls [data-show=step]");
    await until(() => loaded().some((name) => name.includes("/sheets/")));
    document.querySelector("#controls .play").click();
    await until(() => step.textContent !== "0");
}"""
GO_TO = """async (step) => {
    const chart = document.querySelector("#cost .chart");
    const drawn = new Promise((resolve) => {
        new MutationObserver(resolve).observe(chart, { attributeFilter: ["aria-label"] });
    });
    const started = performance.now();
    const timeline = document.querySelector("[name=timeline]");
    if (step === null) document.querySelector("[data-do=back]").click();
    else Object.assign(timeline, { value: step }).dispatchEvent(new Event("input"));
    await drawn;
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - started;
}"""
GAPS = """async (duration) => {
    const times = [];
    do {
        await new Promise(requestAnimationFrame);
        times.push(performance.now());
    } while (times.at(-1) - times[0] < duration);
    return times.slice(1).map((time, i) => time - times[i]);
}"""


def _new_page(browser):
    page = browser.new_page(viewport=DESKTOP)
    page.add_init_script(WATCH)
    return page


def _open_lab(browser, server, run):
    page = _new_page(browser)
    page.goto(f"{server.url}/?run={run['id']}")
    drawn = (
        "#cost .main-svg"
        if run["model"] != "neuron" or run["recipe"]["features"] != "pixels"
        else "#gradient .settled"
    )
    page.wait_for_selector(drawn, timeout=60_000)
    return page


def _start_up(browser, home) -> tuple[float, float, float]:
    """Until Play has moved the pictures, until the charts, and the page's longest freeze."""
    page = _new_page(browser)
    started = time.perf_counter()
    with Server(home) as server, page:
        page.goto(server.url, wait_until="domcontentloaded")
        page.evaluate(PICTURES_THEN_PLAY)
        playing = time.perf_counter()
        page.wait_for_function("() => document.querySelector('#cost .main-svg')")
        charts = time.perf_counter()
        return 1000 * (playing - started), 1000 * (charts - started), page.evaluate("longestTask")


def _start_rows(browser, home) -> Iterator[Row]:
    # An installed catlab has its bytecode, which a checkout may lack.
    bytecode = {"PYTHONPYCACHEPREFIX": str(home / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    with patch.dict(os.environ, bytecode):
        _start_up(browser, home)
        first = [_start_up(browser, home / f"new-{i}")[0] for i in range(3)]
        playing, charts, freeze = zip(*(_start_up(browser, home) for _ in range(3)), strict=True)
    yield Row("Start `catlab` → pictures, and Play has moved them", median(playing), limit=2000)
    yield Row("… the very first time, drawing the dataset", median(first), limit=2000)
    yield Row("… → the charts", median(charts))
    yield Row("… the page's longest freeze meanwhile", median(freeze))


def _rewind_rows(browser, server) -> Iterator[Row]:
    run = play_through(server.host, new_run(server.host, dataset="classic", steps=100_000))
    with _open_lab(browser, server, run) as page:
        for what, steps in (
            ("a step back", [None] * 30),
            ("any step", random.sample(range(99_000), 30)),
        ):
            times = [page.evaluate(GO_TO, step) for step in steps]
            yield Row(f"Page, 100,000 steps: {what}, p95", p95(times), limit=50)


def _motion_rows(browser, server, dataset, title, **options) -> Iterator[Row]:
    for speed, pace in ((30, "30 steps a second"), ("max", "flat out")):
        run = new_run(server.host, dataset=dataset, steps=100_000, **options)
        ok(server.host.patch(f"/api/runs/{run['id']}", json={"speed": speed}))
        with _open_lab(browser, server, run) as page:
            page.click("#controls .play")
            gaps = page.evaluate(GAPS, PLAY_MS)
        control(server.host, run, "pause")
        rate = 1000 * len(gaps) / sum(gaps)
        yield Row(f"Page, {title}, {pace}", rate, unit="refreshes/s", least=50)
        yield Row("… gap between refreshes, p95", p95(gaps), limit=34)


def _frame_rows(browser, server) -> Iterator[Row]:
    run = play_through(server.host, new_run(server.host, dataset="classic"))
    frames = [ok(server.host.get(f"/api/runs/{run['id']}/steps/{n}")) for n in range(50, 2000, 80)]
    photos = [picture_file((40 * i,) * 3, (1000, 750), format="JPEG") for i in range(1, 6)]
    with _open_lab(browser, server, run) as page:

        def classify():
            before = page.get_attribute(".verdict", "data-p")
            photo = {"name": "a", "mimeType": "", "buffer": photos.pop()}
            page.set_input_files("[name=picture]", photo)
            page.wait_for_selector(f".verdict:not([data-p='{before}'])")

        yield Row("Page: a web photo's verdict", timed(classify))
        playing = [json.dumps({**frame, "status": "playing"}) for frame in frames]
        ours, obvious = page.evaluate(Path(__file__).with_suffix(".js").read_text(), playing)
        yield Row("Page: a frame, against a `Plotly.react` each", ours, obvious, floor=1.5)


def rows() -> Iterator[Row]:
    with (
        stocked_home(encoder=True, tenfold=made_up(2090, 500)) as home,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        yield from _start_rows(browser, home)
        with Server(home) as server:
            yield from _rewind_rows(browser, server)
            for model, options in MODELS.items():
                yield from _motion_rows(browser, server, "classic", f"classic, {model}", **options)
            yield from _motion_rows(browser, server, "tenfold", "2,590 pictures")
            yield from _frame_rows(browser, server)
