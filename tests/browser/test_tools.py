import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.lab import at_step, finish, open_tool, ready, run_path, shown, traces
from tests.support import drawn, floats, ok


@pytest.fixture
def page(visit, server):
    return finish(ready(visit(f"{server.url}/?steps=200")))


def numbers_in(text):
    return [float(found) for found in re.findall(r"-?\d+\.?\d*", text.replace("−", "-"))]


def test_one_weights_update_can_be_checked_by_hand(page, server):
    page.click("[data-do=back]")
    at_step(page, 199)
    page.focus("#gradient .tiles")
    for key in ("ArrowUp", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(shown(page, "title", "#tool-weight")).to_contain_text("(31, 33), from step 199 to 200")
    expect(page.locator("[name=column]")).to_have_value("33")
    following = floats(ok(server.host.get(f"{run_path(page)}/steps/200"))["w"]).reshape(64, 64, 3)
    for line, weight in zip(
        page.locator(".sums li").all_inner_texts(), following[31, 33], strict=True
    ):
        w, alpha, dw, result = numbers_in(line)
        assert w - alpha * dw == pytest.approx(result, rel=1e-4) == pytest.approx(weight, rel=1e-4)


def test_the_gallery_filters_by_cell_and_opens_a_picture(page, server):
    frame, test = ok(server.host.get(f"{run_path(page)}/frame")), drawn().test
    z = test.pixels / 255 @ floats(frame["w"]) + frame["b"]
    tool = open_tool(page, "gallery")
    tool.locator("[name=threshold]").fill("0.8")
    missed = (test.labels == 1) & (1 / (1 + np.exp(-z)) <= 0.8)
    expect(shown(page, "cell2")).to_have_text(str(missed.sum()))
    tool.locator("[data-cell='2']").click()
    expect(tool.locator(".thumb")).to_have_count(int(missed.sum()))
    expect(tool.locator(".thumb.mistake")).to_have_count(int(missed.sum()))

    tool.locator(".thumb").first.click()
    worst = np.flatnonzero(missed)[z[missed].argmin()]
    expect(shown(page, "about")).to_contain_text(f"№ {300 + worst}")
    ends = {name: numbers_in(shown(page, name, "#tool-example").inner_text())[-1] for name in "zpL"}
    p = 1 / (1 + np.exp(-z[worst]))
    assert ends == pytest.approx({"z": z[worst], "p": p, "L": -np.log(p)}, abs=1e-3)


def test_a_race_and_a_pin_overlay_and_outlive_a_reload(page):
    tool = open_tool(page, "compare")
    tool.get_by_text("Race five α").click()
    expect(tool.locator("tbody tr")).to_have_count(5)
    tool.get_by_text("Pin this run").click()
    expect(tool.locator("tbody tr")).to_have_count(6)
    page.reload()
    page.wait_for_selector("#tool-compare .chart svg")
    curves = traces(page, "#tool-compare [data-side=train]")[::2]
    assert curves[1] == curves[5] != curves[0]  # the second contestant has the default α


def test_the_bowl_is_labelled_as_a_slice_and_holds_the_path(page, server):
    tool = open_tool(page, "bowl")
    expect(tool).to_contain_text("only a slice")
    assert ok(server.host.get(f"{run_path(page)}/bowl"))["held"] > 0.9
    expect(tool.locator(".chart")).to_contain_text("step 200")
    assert tool.locator(".contourlevel").count() > 5


def test_painting_and_mirroring_move_z_and_the_flip_changes_the_verdict(page):
    tool, z = open_tool(page, "fool"), shown(page, "z", "#tool-fool")
    untouched = f"{float(page.get_attribute('.verdict', 'data-z')):.3f}".replace("-", "−")
    expect(z).to_have_text(untouched)
    for change in (tool.locator(".easel"), tool.get_by_text("Mirror"), tool.get_by_text("→")):
        change.click()
        expect(z).not_to_have_text(untouched)
        tool.get_by_text("Undo all").click()
        expect(z).to_have_text(untouched)
    expect(shown(page, "original")).to_have_text(re.compile(r"\d\scat$"))
    expect(shown(page, "flipped")).to_contain_text("not cat")


def test_what_if_starts_that_run_and_puts_it_in_the_address(page):
    tool = open_tool(page, "whatif")
    tool.get_by_label("Squared error").check()
    tool.get_by_label("L2 penalty").fill("0,5")
    tool.get_by_text("Train this way").click()
    expect(page).to_have_url(re.compile("loss=squared&l2=0.5"))
    expect(page.locator("#cost .chart")).to_have_attribute("aria-label", re.compile("from 0.125"))
