"""The pictures on the sigmoid, in the lab and on a phone."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.lab import finish, ready, run_path, shown
from tests.support import import_zip, ok, pets_zip
from tests.web.test_rooms import start_class


def call(page, module, expression):
    """Evaluate an expression in which `m` is one of the page's modules."""
    return page.evaluate(
        f"""async () => {{
          const page = document.querySelector("script[src*='js/pages/']").src;
          const m = await import(new URL("../{module}", page));
          return {expression};
        }}"""
    )


def told_numbers(page):
    told = page.locator(".stage-told")
    expect(told).to_contain_text("dz")
    return [float(n) for n in re.findall(r"-?\d+\.?\d*", told.text_content().replace("−", "-"))]


def test_pointing_tells_the_servers_numbers_and_opens_the_picture(visit, server):
    page = finish(ready(visit(f"{server.url}/?steps=150")))
    path, field = run_path(page), page.locator(".stage-field")
    frame = ok(server.host.get(f"{path}/frame"))
    expect(shown(page, "right", "#sigmoid")).to_have_text(str(frame["train"]["right"]))
    expect(shown(page, "baseline")).to_have_text("always “not cat”: 150")
    expect(page.locator(".stage-curve .js-line")).to_be_visible()

    page.locator(".stage-sides button").last.click()
    expect(shown(page, "total", "#sigmoid")).to_have_text("of 100 right")
    expect(page.locator(".stage-field[data-moving]")).to_have_count(0)
    for key in ("ArrowDown", "ArrowRight"):
        field.press(key)
    told = told_numbers(page)
    with page.expect_response(re.compile(r"/pictures/\d+(\?|$)")) as opened:
        field.press("Enter")
    report = opened.value.json()
    assert (report["test"], report["y"], report["step"]) == (True, 0, 150)
    assert told == pytest.approx([report["z"], report["p"], report["dz"]], abs=6e-3)

    field.blur()
    field.scroll_into_view_if_needed()
    box = field.bounding_box()
    field.hover(position={"x": 0.65 * box["width"], "y": 0.35 * box["height"]})
    z, p, dz = told_numbers(page)
    assert z > 0
    assert dz == pytest.approx(p - 1, abs=2e-3)


def test_scores_and_rows_of_thumbnails(visit, server):
    page = ready(visit(server.url))
    scores = "[[35, 50], [50, 50], [0, 50], [299, 300], [1, 30000]]"
    each = f"{scores}.map(([right, total]) => m.%s({{right, total}}))"
    ranges = ["56–81%", "93–100%", "0–7%", "98–99.94%", "0.0006–0.02%"]
    assert call(page, "views/stage/score.js", each % "rangeInWords") == ranges
    shares = ["70%", "100%", "0%", "99.7%", "0.003%"]
    assert call(page, "lib/wording.js", each % "accuracy") == shares

    z = [-9, -0.01, 0, 0.01, 0.02, 2, 3.99, 4]
    cell, places = call(
        page,
        "views/stage/layout.js",
        f"(l => [l.cell, l.arrange({z}, 4, false)])(new m.Layout(800, 300, 14))",
    )
    assert [x > 400 for x in places] == [value > 0 for value in z]
    assert all(b - a >= cell - 1e-6 for a, b in pairwise(places))
    assert cell / 2 <= places[0] < places[-1] <= 800 - cell / 2
    assert places[5] == pytest.approx((400 + places[-1]) / 2)  # with room, it stands at its z


def test_a_phone_has_dots_until_shown_and_keeps_play_and_the_way_back_in_reach(
    visit, shared_server
):
    import_zip(shared_server.host, pets_zip(names=("<b>elk", "fox")), "woods")
    run, room = start_class(shared_server, dataset="woods")
    phone = visit(shared_server.url + room.replace("/api/rooms", "/join"), phone=True)
    expect(phone.locator("[data-dots]")).to_be_visible()
    expect(shown(phone, "is1")).to_have_text("really “<b>elk”")
    with phone.expect_response("**/api/sheets/*") as sheet:
        ok(shared_server.host.put(f"{room}/shown", json={"run": run["id"]}))
    assert sheet.value.ok
    expect(phone.locator("[data-dots]")).to_be_hidden()
    field = phone.locator(".stage-field")
    field.tap(position={"x": field.bounding_box()["width"] / 2, "y": 50})
    assert told_numbers(phone) == [0, 0.5, -0.5]

    phone.fill("#own [name=alpha]", "0.001")
    phone.locator("#own button").tap()
    expect(shown(phone, "link")).to_have_text("Your own run")
    phone.locator("#photo").scroll_into_view_if_needed()
    for control in (".play", "[data-do=return]"):
        expect(phone.locator(control)).to_be_in_viewport(ratio=1)
    assert not phone.evaluate("'Plotly' in window")
