"""The lab and the phone view, in headless Chromium."""

import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.inputs import made_up, stocked_home
from benchmarks.table import Row, p95, timed
from tests.browser.chromium import launch
from tests.browser.lab import choose
from tests.support import Server, control, new_run, ok, picture_file, play_through

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
KEEP_STREAM = """
    window.EventSource = class extends EventSource {
        constructor(url) { super(url); window.stream = this; }
    };
"""
RECORD_FRAMES = """
    window.drawn = [];
    new PerformanceObserver((list) => drawn.push(...list.getEntries().map((e) => e.duration)))
        .observe({ type: "measure" });
"""
PRESS_AND_WAIT = """async () => {
    const counter = document.querySelector("#controls [data-show=step]");
    const [before, started] = [counter.textContent, performance.now()];
    document.querySelector("[data-do=back]").click();
    while (counter.textContent === before) await new Promise(requestAnimationFrame);
    return performance.now() - started;
}"""


def _open_lab(browser, url):
    page = browser.new_page(viewport=DESKTOP)
    page.add_init_script(KEEP_STREAM + RECORD_FRAMES)
    page.goto(url)
    page.wait_for_selector("#gradient .main-svg", timeout=60_000)
    return page


def _lab_rows(browser, server, dataset, title) -> Iterator[Row]:
    run = play_through(server.host, new_run(server.host, dataset=dataset))
    frames = [server.host.get(f"/api/runs/{run['id']}/steps/{n}").text for n in range(50, 2000, 45)]
    page = _open_lab(browser, f"{server.url}/?run={run['id']}")
    yield Row(f"Page, {title}: step back", p95([page.evaluate(PRESS_AND_WAIT) for _ in range(20)]))

    def classify():
        before = page.get_attribute(".verdict", "data-p")
        page.set_input_files("[name=picture]", photos.pop())
        page.wait_for_selector(f".verdict:not([data-p='{before}'])")

    photos = [
        {
            "name": "a",
            "mimeType": "",
            "buffer": picture_file((40 * i,) * 3, (1000, 750), format="JPEG"),
        }
        for i in range(1, 6)
    ]
    yield Row(f"Page, {title}: a web photo's verdict", timed(classify))
    ours, obvious = page.evaluate(Path(__file__).with_suffix(".js").read_text(), frames)
    yield Row(f"Page, {title}: a frame, against a `Plotly.react` each", ours, obvious, floor=1.5)
    page.close()

    page = _open_lab(browser, f"{server.url}/?dataset={dataset}")
    choose(page, "speed", "100")
    page.click("#controls .play")
    page.wait_for_timeout(1000)
    page.evaluate("drawn.length = 0")
    page.wait_for_timeout(8000)
    yield Row(f"Page, {title}: live", page.evaluate("drawn.length") / 8, unit="frames/s")
    page.close()


def _phone_rows(browser, server) -> Iterator[Row]:
    run = new_run(server.host, dataset="classic")
    code = ok(server.host.post("/api/rooms", json={"run": run["id"]}))["code"]
    page = browser.new_page(viewport=PHONE, is_mobile=True, device_scale_factor=2)
    page.add_init_script(RECORD_FRAMES)
    devtools, loaded, streamed = page.context.new_cdp_session(page), [], []
    devtools.send("Network.enable")
    devtools.send("Performance.enable")
    devtools.on("Network.loadingFinished", lambda event: loaded.append(event["encodedDataLength"]))
    devtools.on("Network.dataReceived", lambda event: streamed.append(event["dataLength"]))
    page.goto(f"http://classroom.test:{server.port}/join/{code}?lang=ru")
    page.wait_for_selector("[data-show=step]:text-is('0')")
    yield Row(
        "Phone: loaded before live numbers, Russian", sum(loaded) / 1000, unit="kB", limit=150
    )

    def kbit_per_second():
        streamed.clear()
        page.wait_for_timeout(15_000)
        return sum(streamed) * 8 / 15_000

    def busy_ms():
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(entry["value"] for entry in metrics if entry["name"] == "TaskDuration")

    ok(server.host.patch(f"/api/runs/{run['id']}", json={"speed": 100}))
    control(server.host, run, "play")
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    before, _ = busy_ms(), page.evaluate("drawn.length = 0")
    yield Row("Phone: following", kbit_per_second(), unit="kbit/s", limit=100)
    per_frame = (busy_ms() - before) / page.evaluate("drawn.length")
    yield Row("Phone: main thread a frame, at 4× CPU throttling", per_frame, limit=50)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    page.fill("#own [name=alpha]", "0,003")
    page.click("#own button")
    page.wait_for_timeout(10_000)
    yield Row("Phone: on its own branch", kbit_per_second(), unit="kbit/s", limit=100)


def _start_up(browser, home) -> float:
    page = browser.new_page(viewport=DESKTOP)
    started = time.perf_counter()
    with Server(home) as server:
        page.goto(server.url)
        page.wait_for_selector("#gradient .main-svg")
        spent = time.perf_counter() - started
        page.close()
    return spent * 1000


def rows() -> Iterator[Row]:
    with stocked_home(tenfold=made_up(2090, 500)) as home, sync_playwright() as playwright:
        browser = launch(playwright)
        later = sorted(_start_up(browser, home) for _ in range(3))[1]
        yield Row("Start `catlab` → the lab drawn", later, limit=2000)
        yield Row("… the very first time, drawing the dataset", _start_up(browser, home / "new"))
        with Server(home) as server:
            yield from _lab_rows(browser, server, "classic", "classic")
            yield from _lab_rows(browser, server, "tenfold", "2,590 pictures")
        with Server(home, "--share") as server:
            yield from _phone_rows(browser, server)
