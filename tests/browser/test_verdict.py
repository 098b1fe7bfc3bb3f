"""The panel "Your picture", and "Why this verdict?"."""

import io
import re
from decimal import Decimal

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from catlab.core.linear import spaces
from tests.browser.lab import finish, open_tool, ready, run_path, shown, upload
from tests.support import App


def numbers(locator):
    text = locator.inner_text().replace("−", "-")
    return [Decimal(found) for found in re.findall(r"-?\d+\.\d+", text)]


def striped_photo():
    """Upright it is 300×500, and its centred square is red above green, without the blue ends."""
    rows = np.repeat([[0, 0, 255], [255, 0, 0], [0, 255, 0], [0, 0, 255]], [100, 150, 150, 100], 0)
    upright = Image.fromarray(np.repeat(rows[:, None], 300, axis=1).astype(np.uint8))
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    upright.rotate(90, expand=True).save(file, "JPEG", exif=exif, quality=95)
    return upload(file.getvalue())


def test_the_votes_lie_on_the_sharp_photo_and_every_sum_adds_up(visit, server, serious_violations):
    page = ready(visit(f"{server.url}/?steps=40&start=random&center=true&l2=0.5"))
    page.set_input_files("[name=picture]", striped_photo())
    photo = page.locator("#picture .votes-photo")
    expect(photo).to_have_attribute("width", "300")
    page.reload()
    expect(photo).to_have_attribute("width", "300")
    ends = photo.evaluate(
        "c => [10, 290].map(y => [...c.getContext('2d').getImageData(150, y, 1, 1).data])"
    )
    assert np.array(ends)[:, :3] == pytest.approx(np.array([[255, 0, 0], [0, 255, 0]]), abs=12)

    finish(page)
    expect(page.locator(".verdict")).to_have_attribute("data-step", "40")
    z = float(page.get_attribute(".verdict", "data-z"))
    page.get_by_role("button", name="Why this verdict?").press("Enter")
    expect(shown(page, "when", "#why")).to_have_text("At step 40")
    for name, count in (("votes", 3), ("pictures", 4)):
        *terms, total = numbers(shown(page, name, "#why"))
        assert (len(terms), sum(terms), float(total)) == (count, total, round(z, 3))
    for camp, term, sign in zip(page.locator(".camp").all(), terms[:2], (1, -1), strict=True):
        total, *parts = numbers(camp)
        assert (len(parts), sum(parts), total) == (5, total, term)
        assert sign * parts[0] >= sign * parts[3] > 0
    assert not serious_violations(page)
    page.keyboard.press("ArrowLeft")
    expect(shown(page, "when", "#why")).to_have_text("At step 39")
    page.keyboard.press("Escape")
    expect(page.locator("#why")).to_be_hidden()


def test_an_error_is_in_view_and_takes_the_verdicts_place(visit, server):
    page = ready(visit(f"{server.url}/?steps=3&alpha=1"))
    verdict = page.locator("#picture .verdict")
    expect(verdict).to_have_text("Not sure")
    finish(page)
    expect(verdict).to_have_text(re.compile(r"^>99% (not )?cat$"))

    tool = open_tool(page, "fool")
    expect(shown(page, "before", "#tool-fool")).to_contain_text("Untouched")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.set_input_files("[name=picture]", upload(b"words", "notes.png"))
    expect(page.locator("#notice")).to_contain_text("notes.png: ")
    expect(verdict).to_be_hidden()
    page.get_by_text("Back to the last picture").click()
    expect(verdict).to_be_visible()

    page.route(f"**{run_path(page)}/{{flip,verdict}}*", lambda route: route.abort())
    tool.get_by_text("Mirror").click()
    expect(shown(page, "z", "#tool-fool")).to_have_text("…")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".tool-problem")).to_contain_text("does not answer")
    expect(page.locator(".tool-problem")).to_be_in_viewport()
    expect(shown(page, "flip", "#tool-fool")).to_be_hidden()
    expect(verdict).to_be_hidden()


def test_with_too_many_pictures_it_says_why_none_is_named(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(spaces, "MAX_PICTURE_SPACE", 100)
    with App(tmp_path) as app:
        page = ready(visit(app.url))
        page.get_by_role("button", name="Why this verdict?").click()
        expect(shown(page, "none", "#why")).to_contain_text("more than 100 training pictures")
        expect(page.locator(".camp").first).to_be_hidden()
        page.close()
