"""The lab, the phone page and a chapter in Safari's engine."""

import re
from urllib.parse import urlsplit

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

import catlab
from tests.browser.webkit import HOW_TO_GET, find_webkit, launch
from tests.support import drawn, picture_file, wait_for

WATCH = """window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));"""


class Page:
    def __init__(self, browser):
        self.browser, self.script = browser, browser.execute_script

    def open(self, url):
        assert not self.faults()
        self.browser.get(url)
        wait_for(lambda: self.script("return location.pathname") == urlsplit(url).path)
        self.script(WATCH)

    def faults(self):
        return self.script("return window.faults")

    def find(self, selector):
        return wait_for(lambda: self.browser.find_elements(By.CSS_SELECTOR, selector), 60)[0]

    def shows(self, selector, pattern):
        read = "return document.querySelector(arguments[0])?.textContent ?? ''"
        return wait_for(lambda: re.search(pattern, self.script(read, selector)))[0]


@pytest.fixture
def page(tmp_path):
    if not find_webkit():
        pytest.skip(HOW_TO_GET)
    with launch(tmp_path) as browser:
        browser.set_window_size(1280, 760)
        yield (page := Page(browser))
        assert page.faults() == []


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium warns about itself
def test_the_main_flow_in_webkit(page, shared_server, tmp_path):
    expected = catlab.train(drawn(), steps=200)
    cost = f"^{expected.cost[-1]:.4f}$"
    page.open(f"{shared_server.link}&steps=200&lang=en")
    page.find("#cost .main-svg")
    page.find("#more summary").click()
    Select(page.find("[name=speed]")).select_by_value("max")
    page.find("#controls .play").click()
    page.shows("[data-show=step]", "^200$")
    page.shows("[data-show=J]", cost)

    (photo := tmp_path / "photo.png").write_bytes(picture_file((120, 110, 105)))
    p = pytest.approx(expected.model.classify(photo).p, abs=1e-6)
    page.find("[name=picture]").send_keys(str(photo))
    wait_for(lambda: float(page.find(".verdict[data-p]").get_dom_attribute("data-p")) == p)

    page.find("#start-class").click()
    code = page.shows("[data-show=code]", "^[A-Z0-9]{6}$")
    page.browser.delete_all_cookies()  # a student, from here on
    page.open(f"{shared_server.url}/join/{code}?lang=en")
    page.shows("[data-show=J]", cost)
    page.find("#own [name=alpha]").send_keys("0.05")
    page.find("#own button").click()
    page.shows("[data-show=alpha]", r"^0\.05$")

    page.open(f"{shared_server.url}/lesson/5?lang=en")
    page.shows("main", r"0\.799")
    page.find(".graph svg")
    heights = """return [...document.querySelectorAll('.prose math > .tone-yhat')].map((hat) =>
        hat.getBoundingClientRect().height / parseFloat(getComputedStyle(hat).fontSize))"""
    wait_for(lambda: page.script("return document.fonts.status") == "loaded")
    assert 0.8 < max(page.script(heights)) < 1.05  # in em: more, and the hat of ŷ floats
