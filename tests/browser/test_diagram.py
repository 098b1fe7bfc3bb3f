"""The switch of models, and a network's diagram."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import at_step, number, open_tool, overflows_sideways, ready, run_path, shown
from tests.support import floats, ok


def test_the_switch_and_the_diagram_shape_a_network(visit, server, serious_violations):
    page = ready(visit(f"{server.url}/?alpha=0.05"))
    units = page.locator(".net-units button")
    page.dblclick("#models [value=network]")
    expect(units).to_have_count(8)
    run = ok(server.host.get(run_path(page)))
    assert run["alpha"] == run["default_alpha"]
    expect(page.locator("#threshold")).to_be_hidden()
    expect(shown(page, "whatifs")).to_have_text("What if: Subtract the mean picture")

    page.locator("[data-do=add-unit]").first.dblclick()
    page.click("[data-do=add-layer]")
    page.click("[data-do=activation][value=tanh]")
    expect(page).to_have_url(re.compile("hidden=10%2C4&activation=tanh"))
    size = page.locator(".net-sizes input").first
    size.fill("65")
    size.press("Enter")
    expect(size).to_have_value("10")
    page.goto(f"{server.url}/runs")
    page.go_back(wait_until="commit")
    expect(units).to_have_count(14)
    assert not serious_violations(page)

    units.first.focus()
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.get_by_label("Layer 2, unit 2")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("tool=unit"))

    form = open_tool(page, "whatif")
    form.locator("[name=start]").select_option("zeros")
    form.locator("form .primary").click()
    expect(page).to_have_url(re.compile("hidden=10%2C4&activation=tanh&start=zeros"))
    expect(shown(page, "whatifs")).to_contain_text("What if: Starting weights: all zeros")
    page.click("#models [value=neuron]")
    expect(page.locator("#gradient")).to_be_visible()
    expect(page).not_to_have_url(re.compile("hidden|activation|start|center"))


def test_a_picture_flows_through_and_a_step_goes_slowly_on_a_phone(visit, server):
    page = ready(visit(f"{server.url}/?hidden=8&step=200", phone=True, reduced_motion="reduce"))
    at_step(page, 200)
    path, z, words = run_path(page), shown(page, "z", ".net"), page.locator(".net-words")
    before = ok(server.host.get(f"{path}/frame"))
    expect(words).to_contain_text("of 8")
    assert number(z) == pytest.approx(floats(before["z"])[0], abs=0.006)
    dead = page.locator(".net-units [title*=dead]")
    assert dead.count() == sum(before["network"]["dead"][0]) > 0
    first = z.inner_text()
    page.tap("[data-do=another]")
    expect(z).not_to_have_text(first)
    assert not overflows_sideways(page)

    for phrase in ("Forward", "The last neuron", "the error dz", "Backward", "(300 in all)"):
        page.tap("[data-do=slow]")
        expect(words).to_contain_text(phrase)
    at_step(page, 200)
    page.tap("[data-do=slow]")
    at_step(page, 201)
    after = ok(server.host.get(f"{path}/frame"))
    expect(words).to_contain_text(f"J was {before['J']:.5g} and is now {after['J']:.5g}.")
    page.tap("#controls [data-do=back]")
    expect(words).to_contain_text("Units that fire")

    page.keyboard.press("4")
    expect(page.locator(".net-nudges canvas")).to_have_count(8)
