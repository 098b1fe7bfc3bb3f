"""The weights, gradient and cost panels."""

import numpy as np
import pytest
from playwright.sync_api import expect

import catlab
from tests import support
from tests.browser.lab import (
    at_step,
    finish,
    number,
    plotted,
    ready,
    run_path,
    set_field,
    shown,
    traces,
)
from tests.support import floats, ok

CANVAS_BYTES = "canvas => [...canvas.getContext('2d').getImageData(0, 0, 64, 64).data]"


def test_a_run_at_rest_shows_exact_pictures_and_values_only_when_asked(visit, server):
    page = ready(visit(f"{server.url}/?alpha=0.004&steps=300"))
    expect(page.locator("#weights .blank")).to_contain_text("every weight starts at zero")
    expect(page.locator("#gradient .blank")).to_be_hidden()
    plotted(finish(page), 300)
    expect(page.locator("#weights .blank")).to_be_hidden()
    test, train = traces(page, "#cost .chart")[:2]
    assert train[1] == pytest.approx(catlab.train(support.drawn(), 0.004, 300).cost, rel=1e-6)
    assert test[0] == list(range(301))
    page.check("[name=log]")
    page.wait_for_function(
        "() => document.querySelector('#cost .chart').layout.yaxis.type == 'log'"
    )

    frame = ok(server.host.get(f"{run_path(page)}/frame"))
    for panel, name, green_at in (("#weights", "w", (78, 20)), ("#gradient", "dw", (10, 88))):
        values = floats(frame[name]).reshape(64, 64, 3)
        page.wait_for_selector(f"{panel} .settled")
        painted = np.reshape(page.eval_on_selector(f"{panel} canvas", CANVAS_BYTES), (64, 64, 4))
        assert painted[..., :3] == pytest.approx(127.5 * (1 + values / abs(values).max()), abs=0.51)
        heatmap = page.eval_on_selector(f"{panel} .plot", "p => p.data[0].z.map((row) => [...row])")
        assert np.array(heatmap)[green_at] == values[10, 20, 1]

        cursor = page.locator(f"{panel} .cursor").first
        expect(cursor).to_be_hidden()
        box = page.locator(f"{panel} .map").nth(2).bounding_box()
        cell = box["height"] / 64
        page.mouse.move(box["x"] + 20.5 * cell, box["y"] + 10.5 * cell)
        expect(cursor).to_be_visible()
        expect(shown(page, "pixel", panel)).to_have_text("row 10, column 20")
        assert number(shown(page, "G", panel)) == pytest.approx(values[10, 20, 1], rel=1e-3)
        page.mouse.move(0, 0)
        expect(cursor).to_be_hidden()

    page.locator("[name=timeline]").fill("100")
    at_step(page, 100)
    set_field(page, "alpha", "0.001")
    plotted(page, 100)
    assert traces(page, "#cost .chart")[2] == train  # the original, behind its branch


def test_play_and_pictures_need_no_plotly_and_values_fit_a_phone(visit, server):
    page = visit(f"{server.url}/healthz", phone=True)
    page.route("**/plotly-*", lambda route: None)  # it never arrives
    page.goto(f"{server.url}/?steps=40&alpha=0.00001&lang=ru", wait_until="domcontentloaded")
    expect(page.locator("#weights .blank")).to_be_visible()
    finish(page)
    expect(page.locator("#weights .blank")).to_be_hidden()
    for panel in ("#weights", "#gradient"):
        page.tap(f"{panel} .whole")
        expect(page.locator(".readout:visible")).to_have_count(1)
        R, G, B = (each.bounding_box() for each in page.locator(f"{panel} .readout > span").all())
        assert R["x"] + R["width"] < G["x"] < G["x"] + G["width"] < B["x"] < 360 - B["width"]
