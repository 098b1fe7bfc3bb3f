"""Every page but the lesson: no serious axe finding, nothing cut off, large type on a projector."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import at_step, finish, open_tool, overflows_sideways, ready, upload
from tests.support import ok, pets_zip, picture_file

TOOLS = {
    "whatif": "form",
    "weight": ".thumb",
    "example": "[data-show=dz]:not(:empty)",
    "gallery": ".thumb",
    "compare": "tbody tr",
    "bowl": "svg",
    "fool": "[data-show=flipped]:not(:empty)",
    "save": "[name=link]",
}
SMALLER_THAN = """(least) => {
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const small = [];
    while (walker.nextNode()) {
        const { parentElement: element, data } = walker.currentNode;
        const size = parseFloat(getComputedStyle(element).fontSize);
        const seen = data.trim() && element.checkVisibility();
        if (seen && size < least) small.push(`${data.trim().slice(0, 20)}: ${size}`);
    }
    return small;
}"""
CUT_OFF = """() => [...document.querySelectorAll(".panel, .controls")]
    .filter((box) => box.checkVisibility())
    .filter((box) => box.scrollHeight > box.clientHeight + 1
        || box.scrollWidth > box.clientWidth + 1
        || box.getBoundingClientRect().bottom > innerHeight)
    .map((box) => box.id)"""


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_lab_fits_the_screen_and_the_projector(visit, server, language):
    page = finish(ready(visit(f"{server.url}/?lang={language}&steps=100")))
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate(SMALLER_THAN, 14) == []
    page.keyboard.press("KeyP")
    page.keyboard.press("PageUp")
    at_step(page, 99)
    page.wait_for_function(
        "() => document.querySelector('#cost .js-plotly-plot').data.some((t) => t.line?.width >= 4)"
    )
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate(SMALLER_THAN, 24) == []
    expect(page.locator("#sigmoid [data-show=right]")).to_have_css("font-size", "48px")
    page.keyboard.press("Digit2")
    assert page.locator("#sigmoid").bounding_box()["width"] > 1200
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 1024, "height": 768})
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate(SMALLER_THAN, 24) == []


@pytest.mark.parametrize(("language", "phone"), [("en", False), ("ru", True)])
def test_no_page_has_a_serious_violation_or_spills_sideways(
    visit, shared_server, serious_violations, language, phone
):
    def check(page, ready_when):
        page.locator(ready_when).first.wait_for()
        assert serious_violations(page) == [], ready_when
        assert not overflows_sideways(page), ready_when

    page = finish(ready(visit(f"{shared_server.link}&lang={language}&steps=50", phone=phone)))
    for name, ready_when in TOOLS.items():
        open_tool(page, name)
        if name == "compare":
            page.click("[data-do=race]")
        check(page, f"#tool-{name} {ready_when}")

    page.click("#start-class")
    check(page, ".qr[src]")
    code = page.inner_text("[data-show=code]")
    student = visit(f"{shared_server.url}/join/{code}?lang={language}", phone=True)
    student.set_input_files("[name=camera]", upload(picture_file()))
    student.click("[data-label='1']")
    page.click("#class-ask-tab")
    page.click("[data-do=ask-random]")
    check(page, ".choices div")
    check(student, ".choices button")
    for tab in ("wall", "board"):
        page.click(f"#class-{tab}-tab")
        check(page, f"[data-show={tab}]:not(:empty)")

    page.goto(f"{shared_server.url}/desk")
    page.click("[data-do=uncover]")
    check(page, "[data-list=offers] img")
    for path, ready_when in [
        ("join/NOPE", ".problem"),
        ("nope", "h1"),
        ("runs", "li"),
        ("datasets", "li"),
    ]:
        page.goto(f"{shared_server.url}/{path}")
        check(page, ready_when)
    page.set_input_files("[name=files]", upload(pets_zip(), "pets.zip"))
    check(page, "#preview img")
    ok(shared_server.host.delete(f"/api/rooms/{code}"))
