import json
import re
import signal
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from playwright.sync_api import expect

import catlab
from tests import support
from tests.browser.lab import (
    at_step,
    choose,
    finish,
    number,
    open_tool,
    plotted,
    ready,
    run_path,
    set_field,
    shown,
    traces,
    upload,
)
from tests.support import Server, ok, picture_file, wait_for


def test_keys_play_pause_step_and_rewind(visit, server):
    page = ready(visit(server.url))
    expect(page.locator(".verdict")).to_have_text("Not sure")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    at_step(page, 3)
    page.keyboard.press("ArrowLeft")
    at_step(page, 2)
    frame = ok(server.host.get(f"{run_path(page)}/frame"))
    assert (frame["step"], frame["reached"]) == (2, 3)
    expect(shown(page, "J")).to_have_text(f"{frame['J']:.4f}")

    page.click("[data-do=forward]")  # Space plays even while that button has the focus
    page.keyboard.press("Space")
    expect(page.locator("#controls .play")).to_have_attribute("aria-label", "Pause")
    expect(shown(page, "step")).to_have_text(re.compile(r"^([6-9]|\d\d+)$"))
    page.keyboard.press("Space")
    expect(page.locator("#controls .play")).to_have_attribute("aria-label", "Play")
    page.click("[data-do=reset]")
    at_step(page, 0)


def test_a_click_on_the_curve_rewinds_and_a_new_alpha_there_branches(visit, server):
    page = finish(ready(visit(f"{server.url}/?steps=200")))
    original = run_path(page)
    box = plotted(page, 200).locator("#cost .xtick", has_text="100").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] - 30)
    expect(shown(page, "step")).to_have_text(re.compile("^(99|100|101)$"))
    step = shown(page, "step").inner_text()
    set_field(page, "alpha", "0,0005")
    expect(page).to_have_url(re.compile(f"changes={step}%7E0.0005"))
    finish(page)
    expect(page.locator("#cost .chart")).to_contain_text("α = 0.0005")
    assert ok(server.host.get(original))["reached"] == 200

    again = finish(ready(visit(page.url)))
    assert run_path(again) != run_path(page)
    assert shown(again, "J").inner_text() == shown(page, "J").inner_text()


def test_a_reload_and_a_restart_come_back_to_the_same_run(visit, tmp_path):
    with Server(tmp_path) as server:
        page, other = ready(visit(f"{server.url}/?steps=150")), ready(visit(server.url))
        path = run_path(finish(page))
        page.reload()
        at_step(ready(page), 150)
        assert (run_path(page), len(traces(page, "#cost .chart")[1][0])) == (path, 151)
        at_step(other, 0)

        server.process.kill()
        expect(page.locator("#alert")).to_contain_text("No connection")
        server.restart(signal.SIGKILL)
        expect(page.locator("#alert")).to_be_hidden()
        page.keyboard.press("ArrowRight")
        at_step(page, 151)
        expect(other.locator("#alert")).to_be_hidden()
        wait_for(lambda: other.wait_for_timeout(50) or server.host.get(run_path(other)).is_success)
        other.keyboard.press("ArrowRight")
        at_step(other, 1)


def test_every_interface_gives_the_same_p(visit, server, tmp_path):
    photo = tmp_path / "photo.jpg"
    photo.write_bytes(picture_file((120, 110, 105), (900, 600), format="JPEG"))
    page = ready(visit(f"{server.url}/?steps=120&center=true"))
    sample = page.locator("#picture [data-picture=x]").evaluate("canvas => canvas.toDataURL()")
    page.set_input_files("[name=picture]", photo)
    page.wait_for_function(
        "before => document.querySelector('#picture .votes-seen').toDataURL() !== before",
        arg=sample,
    )
    finish(page)  # the verdict keeps up with training
    expect(page.locator("#picture .verdict")).to_have_attribute("data-step", "120")
    found = {"page": float(page.get_attribute(".verdict", "data-p"))}
    classify = f"{run_path(page)}/classify"
    found["HTTP"] = ok(server.host.post(classify, files={"file": photo.read_bytes()}))["p"]

    tool = open_tool(page, "save")
    for name in ("model.npz", "script.zip"):
        expect(tool.locator(f"[data-file='{name}']")).to_have_attribute("href", re.compile(name))
        with page.expect_download() as download:
            tool.locator(f"[data-file='{name}']").click()
        download.value.save_as(tmp_path / name)
    found["Python"] = catlab.load_model(tmp_path / "model.npz").classify(photo).p
    printed = support.catlab(tmp_path, "classify", tmp_path / "model.npz", photo, "--json").stdout
    found["command line"] = json.loads(printed)["p"]
    with zipfile.ZipFile(tmp_path / "script.zip") as archive:
        archive.extractall(tmp_path / "alone")
    assert (tmp_path / "alone/library/catlab/__init__.py").is_file()
    script = [sys.executable, tmp_path / "alone/retrain.py", photo]
    found["script"] = float(subprocess.check_output(script).split()[-1])

    page.set_input_files("[name=model]", tmp_path / "model.npz")
    at_step(page, 0)
    expect(page.locator("#picture .verdict")).to_have_attribute("data-step", "0")
    found["loaded back"] = float(page.get_attribute(".verdict", "data-p"))
    assert 0.01 < found["page"] < 0.99
    assert np.ptp(list(found.values())) < 1e-6, found


@pytest.mark.parametrize("way", ["drop", "paste"])
def test_a_picture_can_be_dropped_or_pasted(visit, server, way):
    page = ready(visit(server.url))
    page.evaluate(
        """([way, bytes]) => {
            const data = new DataTransfer();
            data.items.add(new File([new Uint8Array(bytes)], "a.png"));
            const event = way === "drop"
                ? new DragEvent("drop", { dataTransfer: data, bubbles: true })
                : new ClipboardEvent("paste", { clipboardData: data, bubbles: true });
            document.body.dispatchEvent(event);
        }""",
        [way, list(picture_file((7, 8, 9), noise=0))],
    )
    page.wait_for_function(
        """() => document.querySelector("#picture .votes-seen").getContext("2d")
            .getImageData(5, 5, 1, 1).data.join() === "7,8,9,255" """
    )


def test_bad_input_is_explained_and_the_lab_goes_on(visit, server):
    page = ready(visit(f"{server.url}/?alpha=fast&lang=ru"))
    expect(page.locator("#notice")).to_contain_text("«alpha»")
    page.set_input_files("[name=picture]", upload(picture_file()[:200], "<i>кот</i>.png"))
    expect(page.locator("#picture .problem")).to_contain_text("<i>кот</i>.png: ")
    set_field(page, "alpha", "-1")
    expect(page.locator("#notice")).to_contain_text("больше 0")
    expect(page.locator("#controls [name=alpha]")).to_have_value("0,002")

    page = ready(visit(f"{server.url}/?alpha=1&l2=10"))
    choose(page, "speed", "max")
    page.click("#controls .play")
    expect(page.locator("#alert")).to_contain_text("overflowed")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#alert")).to_be_hidden()


def test_any_text_in_a_link_survives_the_trip_through_the_address(visit, server):
    page = ready(visit(server.url))
    mismatches = page.evaluate(
        """async () => {
            const lab = document.querySelector("script[type=module]").src;
            const { readSettings, writeSettings } = await import(`${lab}/../../state/settings.js`);
            let seed = 1;
            const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
            const names = "dataset alpha changes steps l2 batch __proto__ center".split(" ");
            const pieces = ["", "9e999", "NaN", ..."01,.-e~_%&<я"];
            const text = () => pick(pieces) + pick(pieces) + pick(pieces);
            return Array.from({ length: 3000 }, () => {
                const pairs = [0, 1, 2].map(() => [pick(names), text()]);
                let once;
                try {
                    once = String(writeSettings(readSettings(new URLSearchParams(pairs))));
                } catch (error) {
                    const explained = error.message.includes("step~α");
                    return explained && pairs.some(([name]) => name === "changes") ? null : pairs;
                }
                const twice = String(writeSettings(readSettings(new URLSearchParams(once))));
                return once === twice ? null : [once, twice];
            }).filter(Boolean);
        }"""
    )
    assert mismatches == []


def test_a_guests_lab_works_over_the_network_and_shrinks_its_photo(visit, shared_server):
    page = ready(visit(f"http://classroom.test:{shared_server.port}/?steps=30", phone=True))
    page.tap("[data-do=forward]")
    at_step(page, 1)
    with page.expect_response("**/classify") as answer:
        page.set_input_files(
            "[name=camera]", upload(picture_file(size=(3000, 2000), format="JPEG"))
        )
    assert answer.value.ok


def with_mirror(url):
    """catlab, downloading the classic photos from this address."""
    patch = f"from catlab.data.builtin import classic; classic.MIRRORS = ({url!r},)"
    return [sys.executable, "-c", f"{patch}; from catlab.cli import main; main()"]


def test_the_real_photos_arrive_train_live_and_judge_an_upload(visit, tmp_path, shared_data):
    (served := tmp_path / "mirror").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever).start()
        command = with_mirror(f"http://127.0.0.1:{mirror.server_port}/")
        try:
            with Server(tmp_path / "home", command=command) as server:
                page = ready(visit(server.url))
                page.click("#dataset-menu summary")
                page.click("#get-photos")
                expect(page.locator("#notice")).to_contain_text("could not be downloaded")
                for file in (shared_data / "classic").iterdir():
                    (served / file.name).symlink_to(file)
                page.click("#get-photos")
                expect(page.locator("[name=dataset]")).to_have_value("classic")
                expect(page.locator("#get-photos")).to_be_hidden()

                page = ready(visit(server.url))
                set_field(page, "alpha", "0.005")
                finish(page)
                assert number(shown(page, "b")) == -0.0159
                page.locator(".stage-sides button").last.click()
                expect(page.locator(".stage-score")).to_have_text(
                    "35 of 50 right roughly 56–81% always “cat”: 33 also in training: 1"
                )
                before = page.get_attribute(".verdict", "data-p")
                page.set_input_files("[name=picture]", shared_data / "pictures/heif_rgba8.heif")
                expect(page.locator(".verdict")).not_to_have_attribute("data-p", before)
        finally:
            mirror.shutdown()
