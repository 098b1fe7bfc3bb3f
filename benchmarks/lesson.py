"""How soon the lesson's figures answer an edit, and how soon its text can be read."""

import tempfile
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.table import Row, p95, timed
from tests.browser.chromium import launch
from tests.support import Server, ok

LIMIT_MS = 50
REPEATS = 8
POOR_WIFI = {"offline": False, "latency": 100, "downloadThroughput": 1e6, "uploadThroughput": 1e6}

# chapter: figure, field, its first value and its increment. No value repeats, so none is cached.
EDITS: dict[int, list[tuple[str, str, float, float]]] = {
    2: [("pixel", "row", 1, 1)],
    3: [("examples", "i", 5, 5)],
    4: [("stack", "first", 0.01, 0.01), ("columns", "i", 5, 5)],
    5: [("sigmoid", "z", 0.1, 0.1), ("prediction", "b", 0.1, 0.1)],
    6: [("loss", "p", 0.01, 0.01)],
    7: [("cost", "p", 0.01, 0.01)],
    9: [("step", "b", 0.1, 0.1), ("bowl", "alpha", 0.01, 0.01), ("rates", "alpha", 1e-4, 1e-4)],
    10: [("graph", "c", 0.1, 0.1), ("chain", "z", 0.01, 0.01), ("nudge", "h", 0.1, 0.1)],
    11: [("loop", "step", 7, 31)],
    12: [("report", "steps", 111, 111), ("mistakes", "steps", 111, 111)],
    8: [("landscapes", "b", 0.1, 0.1), ("curvature", "z", 0.1, 0.1)],
}

# From the input event until the new formulas are in the page and laid out.
TIME_EDITS = """async ([name, field, first, by, repeats]) => {
    const figure = document.getElementById(name);
    const [input, working] = [`[name=${field}]`, ".working"].map(s => figure.querySelector(s));
    const times = [];
    for (let i = 0; i < repeats; i++) {
        do await new Promise(done => setTimeout(done, 20)); while (figure.ariaBusy === "true");
        const answered = new Promise(done =>
            new MutationObserver(done).observe(working, {childList: true}));
        const started = performance.now();
        input.value = (first + i * by).toFixed(4);
        input.dispatchEvent(new Event("input", {bubbles: true}));
        await answered;
        working.getBoundingClientRect();
        times.push(performance.now() - started);
    }
    return times;
}"""
LOADING = """() => [
    performance.getEntriesByName("first-contentful-paint")[0].startTime,
    performance.getEntriesByType("resource").find(f => f.name.includes("plotly-")).responseEnd,
]"""
WEIGHT = """() => ["navigation", "resource"].flatMap(kind => performance.getEntriesByType(kind))
    .reduce((sum, file) => sum + file.transferSize, 0)"""


def _open(page: Page, url: str, chapter: int) -> None:
    page.goto(f"{url}/lesson/{chapter}")
    page.wait_for_selector("[aria-busy=true]", state="detached")
    if chapter == 8:
        page.wait_for_function("() => document.querySelectorAll('.ground .contour').length == 2")


def _edits(page: Page, url: str) -> Iterator[Row]:
    times: dict[str, list[float]] = {}
    for chapter, edits in EDITS.items():
        _open(page, url, chapter)
        for edit in edits:
            times[edit[0]] = page.evaluate(TIME_EDITS, [*edit, REPEATS])
    every = [time for figure in times.values() for time in figure]
    yield Row("Lesson: a figure answers an edit, median", median(every), limit=LIMIT_MS)
    yield Row("Lesson: a figure answers an edit, 95th percentile", p95(every), limit=LIMIT_MS)
    slowest = max(times, key=lambda name: median(times[name]))
    yield Row(f"Lesson: the slowest figure ({slowest})", median(times[slowest]), limit=LIMIT_MS)
    _open(page, url, 12)
    retraining = page.evaluate(TIME_EDITS, ["report", "alpha", 1e-4, 1e-4, REPEATS])
    yield Row("Lesson: a new α in chapter 12 trains 2000 steps", median(retraining), limit=LIMIT_MS)


def _whole_roll(server: Server) -> Row:
    """The path that follows the ball's first steps, from a new start each time."""
    starts = iter(range(-3, 5))

    def drop() -> None:
        ok(server.host.post("/api/lesson/figures/landscapes", json={"w": next(starts), "b": 1}))

    return Row("Lesson: chapter 8's ball, to the end of its path", timed(drop, REPEATS))


def _first_visit(browser: Browser, url: str) -> Iterator[Row]:
    page = browser.new_page()
    _open(page, url, 5)
    page.wait_for_load_state("networkidle")
    yield Row("Lesson: chapter 5, first visit", page.evaluate(WEIGHT) / 1000, unit="kB")
    page = browser.new_page()
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", POOR_WIFI)
    _open(page, url, 8)
    text, plotly = page.evaluate(LOADING)
    yield Row(
        "Lesson: chapter 8's text at 8 Mbit/s, against Plotly's arrival", text, plotly, floor=1
    )
    page.close()


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as home, Server(home) as server, sync_playwright() as driver:
        browser = launch(driver)
        yield from _edits(browser.new_page(), server.url)
        yield _whole_roll(server)
        yield from _first_visit(browser, server.url)
        browser.close()
