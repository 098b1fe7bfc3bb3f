"""Whatever was last clicked or typed in, the keys and a clicker go on steering the run."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import at_step, choose, finish, ready


@pytest.fixture
def page(visit, server):
    return finish(ready(visit(f"{server.url}/?steps=50")))


def test_after_a_list_a_slider_or_a_tab_is_used_the_arrows_still_step(page):
    page.click("#more summary")
    page.dispatch_event("[name=speed]", "pointerdown")
    page.focus("[name=speed]")
    page.keyboard.press("ArrowLeft")
    at_step(page, 49)
    expect(page.locator("[name=speed]")).to_have_value("max")
    page.keyboard.press("Escape")
    expect(page.locator("[name=speed]")).to_be_hidden()

    page.click("#tool-fool-tab")
    page.keyboard.press("ArrowRight")
    at_step(page, 50)
    page.focus("#weights [role=application]")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    at_step(page, 51)
    expect(page.locator("#tool-weight")).to_be_visible()

    alpha = page.locator("#controls [name=alpha]")
    with page.expect_response(lambda answer: answer.request.method == "PATCH"):
        page.click("[name=alpha-slider]", position={"x": 2, "y": 10})
    expect(alpha).to_have_value("0.00001")
    page.keyboard.press("ArrowRight")
    at_step(page, 52)
    expect(alpha).to_have_value("0.00001")

    page.focus("#controls [name=alpha]")
    page.keyboard.press("Tab")  # whoever reaches the slider by keyboard moves it by keyboard
    page.keyboard.press("ArrowRight")
    expect(alpha).to_have_value("0.00002")
    at_step(page, 52)


def test_after_a_box_is_ticked_space_still_plays(page):
    choose(page, "speed", "1")
    page.get_by_text("log scale").click()
    page.keyboard.press("Space")
    expect(page.locator("#controls .play")).to_have_attribute("data-playing", "")
    expect(page.locator("[name=log]")).to_be_checked()


def test_the_clicker_works_in_and_after_a_field(page):
    choose(page, "speed", "1")
    page.keyboard.press("KeyP")
    page.fill("#controls [name=alpha]", "0.001")
    page.keyboard.press("Enter")
    expect(page.locator("#controls .play")).to_be_focused()
    page.focus("#controls [name=alpha]")
    page.keyboard.press("PageUp")
    at_step(page, 49)


def test_a_timeline_dragged_back_to_its_place_follows_the_run_again(page):
    box = page.locator("[name=timeline]").bounding_box()
    end, height = box["x"] + box["width"] - 2, box["y"] + box["height"] / 2
    page.mouse.move(end, height)
    page.mouse.down()
    for x in (end - 50, end + 20):
        page.mouse.move(x, height)
    page.mouse.up()
    at_step(page, 50)
    page.keyboard.press("Space")
    expect(page.locator("[name=timeline]")).to_have_value("1050")
