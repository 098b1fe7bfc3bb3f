from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import HOW_TO_GET, find_chromium, launch
from tests.browser.fake_camera import camera_flags, write_film

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    if not find_chromium():
        pytest.skip(HOW_TO_GET)
    with sync_playwright() as playwright:
        film = write_film(tmp_path_factory.mktemp("camera") / "film.y4m")
        yield (chromium := launch(playwright, camera_flags(film)))
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. A script error or a request to another host fails."""
    contexts, faults = [], []

    def open_page(url, *, phone=False, **options):
        size = {"width": 360, "height": 740} if phone else {"width": 1280, "height": 720}
        context = browser.new_context(viewport=size, has_touch=phone, is_mobile=phone, **options)
        contexts.append(context)
        own = urlsplit(url).netloc

        def check_host(request):
            if request.url.startswith("http") and urlsplit(request.url).netloc != own:
                faults.append(request.url)

        context.on("request", check_host)
        context.on("weberror", lambda failure: faults.append(failure.error.stack))
        context.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def serious_violations():
    """What axe finds serious or critical on a page."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run npm ci")

    def check(page):
        page.evaluate(AXE.read_text())
        return [
            (violation["id"], [node["html"][:160] for node in violation["nodes"][:4]])
            for violation in page.evaluate("axe.run()")["violations"]
            if violation["impact"] in ("serious", "critical")
        ]

    return check
