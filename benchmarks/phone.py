"""A student's phone in a class, in headless Chromium."""

from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.inputs import stocked_home
from benchmarks.table import Row
from tests.browser.chromium import launch
from tests.support import Server, control, new_run, ok

PHONE = {"width": 360, "height": 740}
RECORD_FRAMES = """
    window.drawn = [];
    new PerformanceObserver((list) => drawn.push(...list.getEntries().map((e) => e.duration)))
        .observe({ type: "measure" });
"""


def _phone_rows(browser, server) -> Iterator[Row]:
    run = new_run(server.host, dataset="classic")
    code = ok(server.host.post("/api/rooms", json={"run": run["id"]}))["code"]
    page = browser.new_page(viewport=PHONE, is_mobile=True, device_scale_factor=2)
    page.add_init_script(RECORD_FRAMES)
    devtools, loaded, streamed = page.context.new_cdp_session(page), [], []
    devtools.send("Network.enable")
    devtools.send("Performance.enable")
    devtools.on("Network.loadingFinished", loaded.append)
    sheets = set()  # the numbers do not wait for the thumbnails
    devtools.on(
        "Network.requestWillBeSent",
        lambda event: "/sheets/" in event["request"]["url"] and sheets.add(event["requestId"]),
    )
    devtools.on("Network.dataReceived", lambda event: streamed.append(event["dataLength"]))
    page.goto(f"http://classroom.test:{server.port}/join/{code}?lang=ru")
    page.wait_for_selector("[data-show=step]:text-is('0')")
    early = sum(each["encodedDataLength"] for each in loaded if each["requestId"] not in sheets)
    yield Row("Phone: loaded before live numbers, Russian", early / 1000, unit="kB", limit=150)
    sheet = server.host.get(run["dots"]["sheet"]).content
    yield Row("Phone: thumbnails, once", len(sheet) / 1000, unit="kB")
    page.wait_for_timeout(2000)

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


def rows() -> Iterator[Row]:
    with stocked_home() as home, sync_playwright() as playwright, Server(home, "--share") as server:
        yield from _phone_rows(launch(playwright), server)
