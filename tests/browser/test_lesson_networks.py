"""Chapters 13 and 14 by hand: dragging, descent played back, and colours true to the numbers."""

import math
import re

import pytest
from playwright.sync_api import expect

# ŷ as the plane's colour gives it, at a share of the way across and down.
SHADE = """(canvas, [across, down]) => {
    const at = [across, down].map(share => Math.floor(share * canvas.width));
    const [red, , blue, alpha] = canvas.getContext("2d").getImageData(...at, 1, 1).data;
    return 0.5 + (red > blue ? 1 : -1) * alpha / 510;
}"""


def opened(visit, server, chapter, **options):
    page = visit(f"{server.url}/lesson/{chapter}?lang=en", **options)
    page.wait_for_selector("[aria-busy=true]", state="detached")
    return page


def test_a_point_is_dragged_and_descent_moves_the_line(visit, server):
    page = opened(visit, server, 13)
    page.clock.install()
    expect(page.locator("#scatter .thumbnails span")).to_have_count(40)
    right = page.locator("#line [data-line=right]")
    expect(right).to_contain_text("4 of 8")
    page.locator("#line .handle.tone-y1").last.drag_to(
        page.locator("#line .marks"), target_position={"x": 60, "y": 30}
    )
    expect(right).to_contain_text("5 of 8")

    page.click("#xor [data-do=play]")
    expect(page.locator("#xor .graph-title")).to_contain_text("Step")
    page.clock.fast_forward(5000)
    J = page.locator("#xor [data-line=J]")
    expect(J).to_contain_text(f"{math.log(2):.3f}")
    expect(page.locator("#xor [name=w2]")).to_have_value("0")


def test_a_run_plays_without_the_server_and_its_colours_match_its_numbers(visit, server):
    page = opened(visit, server, 14, phone=True)
    page.clock.install()
    figure = page.locator("#playground")
    title = figure.locator(".charts .graph-title")
    figure.get_by_label("ring").check()
    expect(figure).to_have_class(re.compile("playing"))
    requests = []
    page.on("request", lambda request: requests.append(request.post_data_json))
    page.clock.fast_forward(9000)
    expect(title).to_have_text(re.compile("Step 400: .* 48 of 48"))
    expect(figure).to_have_attribute("aria-busy", "false")
    assert [(asked["step"], asked["film"]) for asked in requests] == [(400, 0)]
    expect(figure.locator(".marks .dashed")).to_have_count(4)

    figure.locator("[name=step]").fill("61")
    expect(title).to_contain_text("Step 61:")
    p = float(figure.locator("[data-line=a]").text_content().split("≈")[-1])
    shade = figure.locator(".ground canvas").evaluate(SHADE, [2.5 / 4, 2.5 / 4])
    assert shade == pytest.approx(p, abs=0.03)
