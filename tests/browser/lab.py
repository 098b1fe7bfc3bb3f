"""Driving the lab as a user does."""

import re

from playwright.sync_api import expect


def shown(page, name, within="body"):
    return page.locator(f"{within} [data-show={name}]").first


def number(locator):
    return float(locator.inner_text().replace("−", "-").replace(",", "."))


def at_step(page, step):
    expect(shown(page, "step")).to_have_text(str(step))


def ready(page):
    page.wait_for_selector("#cost .main-svg")
    expect(page.locator(".verdict")).to_have_attribute("data-p", re.compile("."))
    return page


def open_menu(page, name):
    """Unfold the top bar's menu that holds a control, if one does."""
    page.locator(f"#controls [name={name}]").evaluate(
        "field => field.closest('details:not([open])')?.querySelector('summary').click()"
    )


def choose(page, name, value):
    """Pick a speed or a dataset."""
    open_menu(page, name)
    page.select_option(f"#controls [name={name}]", value)
    page.keyboard.press("Escape")
    page.focus("#controls .play")


def set_field(page, name, text):
    open_menu(page, name)
    page.fill(f"#controls [name={name}]", text)
    page.keyboard.press("Enter")
    page.locator(f"#controls [name={name}]").blur()


def finish(page):
    choose(page, "speed", "max")
    page.click("#controls .play")
    at_step(page, page.input_value("[name=steps]"))
    return page


def run_path(page):
    return "/api/runs/" + page.evaluate("JSON.parse(sessionStorage['catlab.run']).id")


def plotted(page, step):
    """Plotly takes its turn after the numbers."""
    ends_at = "step => document.querySelector('#cost .chart').data?.[1].x.at(-1) === step"
    page.wait_for_function(ends_at, arg=step)
    return page


def traces(page, selector):
    """The x and y that Plotly holds."""
    return page.eval_on_selector(
        selector, "plot => plot.data.map(({x, y}) => [Array.from(x), Array.from(y)])"
    )


def upload(content, name="photo.png"):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def open_tool(page, name):
    page.click(f"#tool-{name}-tab")
    page.locator(f"#tool-{name}").scroll_into_view_if_needed()
    return page.locator(f"#tool-{name}")


def overflows_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
