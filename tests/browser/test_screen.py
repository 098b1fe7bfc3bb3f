"""The lab's top bar, and the first screen as a whole."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import at_step, choose, finish, ready, run_path, set_field, shown
from tests.support import App, ok

# Axes are left out: they are drawn in SVG or on a canvas, or marked as such.
NUMBERS = r"""() => {
    const seen = (element) => element.checkVisibility({ visibilityProperty: true })
        && !element.closest("svg, .axis, .stage-is, .visually-hidden, .tools");
    const texts = [...document.querySelectorAll("main input[inputmode]")]
        .filter(seen).map((field) => field.value);
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        if (seen(walker.currentNode.parentElement)) texts.push(walker.currentNode.data);
    }
    return texts.join(" ").match(/\d+([.,]\d+)?/g);
}"""


def test_the_first_screen_states_the_task_and_shows_at_most_15_numbers(visit, server):
    page = ready(visit(f"{server.url}/?steps=150&projector=0"))
    expect(page.locator("#projector")).to_be_visible()
    expect(page.locator("#task")).to_be_visible()
    expect(page.locator("#task")).to_contain_text("“cat” or “not cat”")
    expect(page.locator("#threshold")).to_have_text("safe below 0.0025")
    expect(page.locator("#about-run")).to_be_hidden()
    at_start = page.evaluate(NUMBERS)
    finish(page)
    expect(page.locator("#task")).to_be_hidden()
    at_end = page.evaluate(NUMBERS)
    assert {"150", "0.002", "0.0025"} <= set(at_end)
    assert len(at_start) <= 15, at_start
    assert len(at_end) <= 15, at_end


def test_the_fields_take_numbers_as_people_write_them(visit, server):
    page = ready(visit(f"{server.url}/?alpha=0.0000025&center=true"))
    alpha = page.locator("#controls [name=alpha]")
    expect(alpha).to_have_value("0.0000025")
    assert alpha.evaluate("field => field.scrollWidth <= field.clientWidth")
    for text, steps in [("10,000", 10_000), ("20 000", 20_000), ("30.000", 30_000), ("40,0", 40)]:
        with page.expect_response(lambda answer: answer.request.method == "PATCH") as changed:
            set_field(page, "steps", text)
        assert changed.value.json()["steps"] == steps

    ok(server.host.patch(run_path(page), json={"name": "<b>Monday"}))
    expect(shown(page, "name", "#about-run")).to_have_text("<b>Monday")
    expect(page.locator("#about-run")).to_contain_text("mean picture")


def test_a_play_that_cannot_go_on_says_why(visit, server):
    page = ready(visit(f"{server.url}/?alpha=1&l2=10"))
    choose(page, "speed", "max")
    page.click("#controls .play")
    expect(page.locator("#alert")).to_contain_text("overflowed")
    page.click("#controls .play")
    expect(page.locator("#notice")).to_contain_text("cannot go on")
    expect(page.locator("#controls .play")).to_have_accessible_name("Play")


def test_play_at_the_last_step_allowed_names_the_limit(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("catlab.live.workers.MAX_STEPS", 30)
    with App(tmp_path) as server:
        page = finish(ready(visit(f"{server.url}/?steps=30")))
        page.click("#controls .play")
        expect(page.locator("#notice")).to_contain_text("at most 30 steps")
        page.close()


@pytest.mark.parametrize("phone", [False, True])
def test_play_stays_in_its_place_and_in_reach(visit, server, phone):
    page = ready(visit(f"{server.url}/?lang=ru{'' if phone else '&projector=1'}", phone=phone))
    play = page.locator("#controls .play")
    before = play.bounding_box()
    page.keyboard.press("ArrowRight")
    at_step(page, 1)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    assert play.bounding_box() == pytest.approx(before, abs=1)  # a second press must find it
    expect(play).to_be_in_viewport(ratio=1)
    if not phone:
        page.click("#dataset-menu summary")
        expect(page.locator("[name=dataset]")).to_be_visible()
        page.click("[data-do=class]")
        expect(page.locator("#class")).to_be_visible()
