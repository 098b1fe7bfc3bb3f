"""Slides, dragging, and colours that can be read."""

import re

import pytest
from playwright.sync_api import expect

from catlab.lesson.charts import axis, boundary, draggable, mark

# A chart alone on a page, with no server behind it: whatever moves, moves at once.
CHART = """async (chart) => {
    const script = document.querySelector("script[type=module]").src;
    const { ChartView } = await import(new URL("../lib/chart.js", script));
    const main = document.querySelector("main");
    main.replaceChildren();
    main.style.cssText = "display: block; --plot: 250px";
    window.view = new ChartView(main);
    view.onDrag = (values) => { window.dragged = values };
    view.draw(chart);
}"""
CRAMPED = """async () => {
    const [main, cramped] = [document.querySelector("main"), []];
    for (const slide of document.querySelectorAll(".slide")) {
        location.hash = slide.id;
        do await new Promise(requestAnimationFrame); while (!slide.matches(".current"));
        await new Promise(requestAnimationFrame);
        const spills = main.scrollHeight > main.clientHeight || main.scrollWidth > main.clientWidth;
        const size = parseInt(document.documentElement.style.fontSize);
        if (spills || size < 17) cramped.push([slide.id, size]);
    }
    return cramped;
}"""
PLACE = """() => location.pathname + location.hash + " " +
    (document.querySelector(".current [data-show=phase]")?.textContent ?? "")"""


def settled(page):
    page.wait_for_selector("[aria-busy=true]", state="detached")
    return page


@pytest.mark.parametrize("phone", [False, True])
def test_marks_follow_a_mouse_a_finger_and_the_keys(visit, server, phone):
    page = visit(f"{server.url}/lesson", phone=phone)
    marks = [
        boundary(1, 0, -5, "w1", "w2", "b"),
        draggable(mark("dot", 2, 4), ("z", ""), on=[[0, 5], [10, 0]]),
        draggable(mark("region", [7, 9, 9], [1, 1, 3]), *((f"x.{i}", f"y.{i}") for i in range(3))),
    ]
    chart = {"title": "", "x": axis("", 0, 10), "y": axis("", 0, 10), "marks": marks}
    touch = page.context.new_cdp_session(page)

    def on_screen(x, y):
        box = page.locator(".marks").bounding_box()
        return {
            "x": box["x"] + box["width"] * x / 10,
            "y": box["y"] + box["height"] * (1 - y / 10),
        }

    def drag(start, end):
        page.evaluate(CHART, chart)
        if phone:
            for kind, at in [("Start", start), ("Move", end), ("End", None)]:
                points = [on_screen(*at)] if at else []
                event = {"type": f"touch{kind}", "touchPoints": points}
                touch.send("Input.dispatchTouchEvent", event)
        else:
            page.mouse.move(**on_screen(*start))
            page.mouse.down()
            page.mouse.move(**on_screen(*end), steps=3)
            page.mouse.up()
        return page.evaluate("window.dragged")

    assert drag((5, 9), (3, 7)) == {"w1": 1, "w2": 0, "b": -3}
    assert drag((7, 5), (5, 8)) == {"w1": 0, "w2": 1, "b": -5}
    shifted = {"x.0": 7, "y.0": 6, "x.1": 9, "y.1": 6, "x.2": 9, "y.2": 8}
    if not phone:  # there the triangle is all corners
        assert drag((8.4, 1.6), (8.4, 6.6)) == shifted
    assert drag((2, 4), (4, 9)) == {"z": 4}
    dot = page.get_by_label("Move z")
    expect(dot).to_have_attribute("style", re.compile(r"top: ?(70|69\.9)"))  # on its track
    dot.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("window.dragged") == {"z": 4.2}
    page.evaluate("view.settle()")
    expect(dot).to_have_attribute("style", re.compile("left: ?20%"))
    expect(dot).to_be_focused()


def test_page_up_undoes_page_down_across_chapters(visit, server):
    page = settled(visit(f"{server.url}/lesson/10?present#chain"))

    def press(key):
        before = page.evaluate(PLACE)
        page.keyboard.press(key)
        page.wait_for_function(
            f"was => document.querySelector('.current') && ({PLACE})() !== was", arg=before
        )
        return settled(page).evaluate(PLACE)

    places = [page.evaluate(PLACE)]
    while not places[-1].startswith("/lesson/11#loop Phase 2"):
        places.append(press("PageDown"))
    assert "/lesson/11#start " in places
    assert [press("PageUp") for _ in places[1:]] == places[-2::-1]


def test_slides_show_definitions_and_the_loop_does_not_run_backwards(visit, server):
    page = settled(visit(f"{server.url}/lesson/6?present#loss-idea"))
    expect(page.locator(".formula:visible").first).to_contain_text("ln")
    expect(page.locator("figure:visible")).to_have_count(0)
    page.goto(f"{server.url}/lesson/11?present#loop")
    back = settled(page).locator("#loop [data-do=back]")
    expect(back).to_have_attribute("aria-disabled", "true")
    back.click(force=True)
    expect(page.locator("#loop [data-show=phase]")).to_contain_text("Phase 1 of")


def test_a_pressed_button_can_be_read(visit, server, serious_violations):
    page = settled(visit(f"{server.url}/lesson/2", reduced_motion="reduce"))
    page.get_by_role("button", name="Unroll").press("Enter")
    assert serious_violations(page) == []


def test_the_fullest_slides_fit_the_projector_with_their_questions_answered(visit, server):
    page = visit(f"{server.url}/lesson?lang=ru", reduced_motion="reduce")
    for number in (7, 10):  # the fullest figure, and the longest solution
        page.goto(f"{server.url}/lesson/{number}?present#why")
        settled(page).locator("#why :is(button, [type=radio]):visible").first.click()
        page.keyboard.press("PageDown")
        page.locator("#check [name=answer]").fill("7777")
        page.keyboard.press("Enter")
        expect(page.locator("#check .verdict")).to_be_visible()
        assert page.evaluate(CRAMPED) == [], number
