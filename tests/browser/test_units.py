"""From one neuron's failure to a network, and the lab's tools on it."""

import re

from playwright.sync_api import expect

from tests.browser.lab import at_step, choose, open_tool, ready, run_path, shown
from tests.browser.test_tools import numbers_in
from tests.support import ok
from tests.web.test_rooms import start_class


def rounds_to(value, result):
    """As on a calculator: to the digits that the result shows, of which there are four or more."""
    return any(float(f"{value:.{digits}g}") == result for digits in range(4, 10))


def test_one_click_leads_from_failure_to_success(visit, server):
    page = ready(visit(f"{server.url}/?experiment=negatives&tool=bowl"))
    expect(page.locator("#stuck")).to_contain_text("stays at 50%")
    expect(page.locator("#tool-unit-tab")).to_be_hidden()
    choose(page, "speed", "max")
    page.click("#stuck button")
    at_step(page, 2000)
    expect(page.locator("#stuck")).to_be_hidden()
    frame = ok(server.host.get(f"{run_path(page)}/frame"))
    assert frame["network"]["dead"] == [[False] * 8]
    test = frame["test"]
    assert test["right"] > 0.8 * test["total"]
    expect(page.locator(".tool-unfit")).to_contain_text("for one neuron only")

    tool = open_tool(page, "unit")
    expect(page.locator("#tool-bowl-tab")).to_be_hidden()
    tool.locator("[name=layer]").select_option("output")
    expect(tool.locator("[data-list=weights] tr")).to_have_count(8)
    rows = tool.locator("[data-list=terms] td:last-child").all_inner_texts()
    total, b, z = numbers_in(shown(page, "z", "#tool-unit").inner_text())
    assert rounds_to(sum(numbers_in(" ".join(rows))), total)
    assert rounds_to(total + b, z)

    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("(tool => tool.scrollWidth <= tool.clientWidth)(window['tool-unit'])")
    page.set_viewport_size({"width": 1280, "height": 720})

    expect(open_tool(page, "gallery").locator(".thumb")).to_have_count(48)
    page.locator("#tool-gallery .thumb").first.click()
    expect(shown(page, "sum", "#tool-example")).to_contain_text("Σ a·w")
    expect(page.locator(".tool-problem")).to_be_empty()


def test_a_dead_network_offers_a_fresh_start(visit, server):
    page = ready(visit(f"{server.url}/?hidden=3&alpha=50&step=20"))
    expect(page.locator("#stuck")).to_contain_text("has died")
    page.click("#stuck button")
    expect(page.locator("#stuck")).to_be_hidden()
    expect(page).to_have_url(re.compile(r"alpha=0\.0.*hidden=3"))


def test_a_phone_shows_each_unit(visit, shared_server):
    _, room = start_class(shared_server, hidden=[7])
    page = visit(shared_server.url + room.replace("/api/rooms", "/join"), phone=True)
    expect(page.locator(".units canvas")).to_have_count(7)
    expect(page.locator("[data-neuron]")).to_be_hidden()
