"""What finishes a chapter, and the lab's worked lines on a calculator."""

import json
import re

import pytest
from playwright.sync_api import expect

from catlab.lesson.checks import make_check
from catlab.lesson.why import why_question
from tests.browser.lab import finish, open_tool, ready, shown
from tests.lesson.calculator import recompute, typed_line

STORED = "JSON.parse(localStorage['catlab.lesson'])"


def done(page):
    return sorted(int(n) for n, entry in page.evaluate(STORED).items() if entry.get("done"))


def test_only_an_unrevealed_answer_finishes_a_chapter(visit, server):
    page = visit(f"{server.url}/lesson")
    released = {"2": {"read": True, "done": True}, "6": {"read": True, "summary": "Mine"}}
    page.evaluate("text => localStorage['catlab.lesson'] = text", json.dumps(released))
    page.goto(f"{server.url}/lesson/6")
    options, right = page.locator("#why .options button"), why_question(6, "en").right
    options.filter(has_text="70% cat").click()
    expect(page.locator("#why .marked")).to_contain_text(re.compile("Not quite.*how sure"))
    with page.expect_response("**/checks/6/*") as asked:
        page.reload()
    options.nth(right).press("Enter")
    expect(page.locator("#why .marked")).to_contain_text(re.compile("right.*Only a first try"))

    def answer(off):
        check = make_check(6, int(asked.value.url.rpartition("/")[2]))
        page.get_by_label("Your answer").fill(f"{check.answer + off:.2f}")
        page.keyboard.press("Enter")
        return expect(page.locator("#check .marked"))

    answer(9).to_contain_text("Not quite")
    answer(0).to_contain_text("You had seen the solution")
    assert done(page) == [2]
    with page.expect_response("**/checks/6/*") as asked:
        page.get_by_role("button", name="New numbers").click()
    expect(page.get_by_label("Your answer")).to_have_value("")
    answer(0).to_contain_text("That is right")
    expect(page.locator("#check textarea")).to_have_value("Mine")

    page.goto(f"{server.url}/lesson/1")
    page.locator("#check").scroll_into_view_if_needed()
    page.locator("#why").scroll_into_view_if_needed()
    page.wait_for_function(f"() => {STORED}[1]?.read")
    assert done(page) == [2, 6]
    options.nth(why_question(1, "en").right).click()
    assert done(page) == [1, 2, 6]


@pytest.mark.parametrize("query", ["alpha=0.05", "loss=squared", "hidden=4&activation=tanh"])
def test_the_tools_lines_check_on_a_calculator(visit, server, query):
    page = finish(ready(visit(f"{server.url}/?steps=30&{query}")))
    tool, lines = open_tool(page, "example"), []
    for picture in range(1, 7):
        tool.locator("[name=picture]").fill(str(picture))
        expect(shown(page, "about", "#tool-example")).to_contain_text(f"№ {picture},")
        lines += [shown(page, name, "#tool-example").inner_text() for name in ("z", "p", "L", "dz")]
    if "hidden" in query:
        rows = open_tool(page, "unit").locator("[data-list=terms] tr")
        expect(rows.first).to_be_visible()
        names = ("z", "a", "next_w", "next_b")
        lines += [shown(page, name, "#tool-unit").inner_text() for name in names]
        cells = [row.locator("td").all_inner_texts() for row in rows.all()]
        lines += [f"{x} · {w} ≈ {product}" for x, w, product in cells if x]
        total = lines[24].split(" = ")[2].split(" + ")[0]
        lines.append(" + ".join(product for *_, product in cells) + f" ≈ {total}")
    else:
        updates = open_tool(page, "weight").locator("[data-list=updates] li")
        expect(updates).to_have_count(3)
        lines += [line[3:] for line in updates.all_inner_texts()]
    assert all(recompute(typed_line(line)) or "≈ 1 − exp" in line for line in lines)


def test_any_numbers_get_digits_enough_in_the_browser(visit, server):
    page = visit(f"{server.url}/lesson")
    lines, shares = page.evaluate("""async () => {
      const base = document.querySelector("script[src$='lesson.js']").src;
      const load = (name) => import(new URL(`../lib/${name}.js`, base));
      const { withBias, workedSigmoid, workedUpdate } = await load("worked");
      const { percent } = await load("format");
      const spread = (i) => Math.sin(i * i) * 10 ** (1.2 - ((i * 0.37) % 7));
      const lines = Array.from({ length: 200 }, (_, i) => [
        withBias(spread(i), spread(i + 500)),
        workedSigmoid(spread(i)),
        workedUpdate(spread(i), 0.005, spread(i + 900)),
      ]);
      return [lines.flat(), [0, 0.004, 0.5, 0.995, 1].map((share) => percent(share))];
    }""")
    assert all(recompute(typed_line(line)) for line in lines)
    assert not any(line.endswith("≈ 1") for line in lines)
    assert shares == ["0%", "<1%", "50%", ">99%", "100%"]
