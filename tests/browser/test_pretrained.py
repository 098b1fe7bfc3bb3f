"""The third position of the switch: getting there, and what it shows."""

import re
import threading

import numpy as np
import pytest
from playwright.sync_api import expect

from catlab.errors import InputError
from tests.browser.lab import (
    at_step,
    open_tool,
    overflows_sideways,
    ready,
    run_path,
    shown,
    upload,
)
from tests.support import App, floats, ok, picture_file, wait_for

SWITCH = "#models [value=pretrained]"


def test_refusing_failing_and_cancelling_leave_the_old_run(visit, tmp_path, encoder_file):
    with App(tmp_path, share=True) as app:
        guest = ready(visit(f"{app.url}/?features=pretrained"))
        expect(guest.locator("#notice")).to_contain_text("Only the host can download it")
        guest.close()

        page = ready(visit(app.link))
        old, dialog = run_path(page), page.locator("#preparing")
        page.dblclick(SWITCH)
        expect(dialog).to_be_visible()  # its text is there before it opens
        expect(dialog).to_contain_text("Apache-2.0")
        page.keyboard.press("Escape")
        expect(page.locator("#notice")).to_contain_text("Cancelled")
        page.click("#controls [data-do=forward]")
        at_step(page, 1)
        expect(dialog).to_be_hidden()

        store, flowing = app.lab.home.encoder, threading.Event()

        def unreachable(progress):
            raise InputError("Cancelled.")

        def halting(progress):
            progress(1, 2)
            flowing.wait(30)
            store.copy_from(encoder_file)

        store.fetch = unreachable
        page.click(SWITCH)
        dialog.locator("[data-do=download]").click()
        expect(dialog.locator("code")).to_have_text("catlab fetch --encoder --from DIR")
        expect(dialog.locator("code")).to_be_visible()

        def endless(dataset, entry, progress, gently):
            while True:
                progress(3, 10)
                threading.Event().wait(0.01)

        store.fetch, app.lab.home.features.complete = halting, endless
        dialog.get_by_role("button", name="Try again").click()
        expect(dialog).to_contain_text("Downloading: 50%")
        flowing.set()
        expect(dialog).to_contain_text("3 of 10")
        dialog.get_by_role("button", name="Cancel").click()
        dataset = ok(app.host.get(old))["dataset"]["id"]
        wait_for(
            lambda: (
                ok(app.host.get(f"/api/datasets/{dataset}/features"))["job"]["state"] == "failed"
            )
        )
        assert run_path(page) == old
        expect(page.locator(SWITCH)).to_have_attribute("aria-pressed", "false")


def test_the_glass_box_shows_the_models_own_numbers(visit, encoder_home, serious_violations):
    with App(encoder_home) as app:
        page = ready(visit(f"{app.url}/?features=pretrained&step=20"))
        expect(page.locator(SWITCH)).to_have_attribute("aria-pressed", "true")
        path = run_path(page)
        w = floats(ok(app.host.get(f"{path}/frame"))["w"])
        for side, order in (("high", np.argsort(-w)), ("low", np.argsort(w))):
            strips = page.locator(f"#weights .{side} li")
            expect(strips).to_have_count(4)
            features = strips.evaluate_all("all => all.map(each => +each.dataset.feature)")
            assert features == order[:4].tolist()
        page.wait_for_function(
            "[...document.querySelectorAll('.ranking img')].every(image => image.naturalWidth)"
        )

        page.keyboard.press("4")
        expect(page.locator("#gradient .ranking li")).to_have_count(8)
        page.keyboard.press("Escape")

        # Noise at 224×224 is lost at 64×64, so only the full size gives the file's verdict.
        photo = picture_file(size=(224, 224), noise=90)
        verdict = ok(app.host.post(f"{path}/classify", files={"file": photo}))
        page.set_input_files("#picture [name=picture]", upload(photo))
        z = shown(page, "z", ".pipeline")
        expect(z).to_have_text(f"{verdict['z']:.2f}".replace("-", "−"))
        p = float(page.get_attribute(".verdict", "data-p"))
        assert p == pytest.approx(verdict["p"], abs=1e-3)
        expect(page.locator("#picture .votes-map")).to_have_attribute("width", "7")
        assert not serious_violations(page)

        open_tool(page, "example")
        expect(shown(page, "map", "#tool-example")).to_have_text("what each part adds to z")
        expect(page.locator("#tool-fool-tab")).to_be_hidden()

        page.click("[data-do=deepen]")
        expect(page.locator(".net-units button")).to_have_count(8)
        expect(page.locator(SWITCH)).to_have_attribute("aria-pressed", "true")
        page.click("[data-do=drop-layer]")
        expect(page.locator("#weights .glass")).to_be_visible()
        page.set_viewport_size({"width": 360, "height": 740})
        assert not overflows_sideways(page)
        page.click("#models [value=neuron]")
        expect(page).not_to_have_url(re.compile("features"))
