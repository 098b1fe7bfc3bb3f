"""Live verdicts on Chromium's fake camera, and the time to teach it two things."""

import time
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.inputs import stocked_home
from benchmarks.table import Row
from tests.browser.chromium import launch
from tests.browser.fake_camera import camera_flags, write_film
from tests.support import Server

SECONDS = 3
MODELS = {"one neuron": "", "network": "hidden=7", "pretrained": "features=pretrained"}
COUNT_VERDICTS = """seconds => new Promise((resolve) => {
    let count = 0;
    new MutationObserver(() => count++)
        .observe(document.querySelector(".verdict"), { attributeFilter: ["data-z"] });
    setTimeout(() => resolve(count / seconds), 1000 * seconds);
})"""


def _rate(page, what) -> Row:
    return Row(f"Camera: {what}", page.evaluate(COUNT_VERDICTS, SECONDS), unit="/s", least=10)


def _teaching_rows(page, url) -> Iterator[Row]:
    started = time.perf_counter()
    page.goto(f"{url}/camera")
    page.click("[data-do=start]")
    page.wait_for_selector(".lamp")
    for key in "12":
        page.keyboard.press(key, delay=3000)
        released = time.perf_counter()
        page.wait_for_selector("[data-recording='']")
    page.wait_for_selector("[data-answering]")
    now = time.perf_counter()
    yield Row("Camera: empty page to a verdict, two 3 s takes", now - started, unit="s", limit=60)
    yield Row("Camera: end of the second take to a verdict", now - released, unit="s")
    yield _rate(page, "verdicts of the taught model")


def _lab_rows(page, url) -> Iterator[Row]:
    for model, query in MODELS.items():
        page.goto(f"{url}/?dataset=drawn&step=100&{query}")
        page.wait_for_selector("#cost .main-svg")
        page.click("[data-do=live]")
        page.wait_for_selector("#picture .lamp")
        yield _rate(page, f"verdicts in the lab, {model}, paused")
        page.click("#controls .play")
        yield _rate(page, f"verdicts in the lab, {model}, playing")
        page.click("#controls .play")


def rows() -> Iterator[Row]:
    with stocked_home(encoder=True) as home, sync_playwright() as playwright:
        browser = launch(playwright, camera_flags(write_film(home / "film.y4m")))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        with Server(home) as server:
            yield from _teaching_rows(page, server.url)
            yield from _lab_rows(page, server.url)
