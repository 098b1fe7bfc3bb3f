"""The live camera in the lab, and the page that it teaches."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.fake_camera import await_scene
from tests.browser.lab import finish, overflows_sideways, ready, shown, upload
from tests.support import App, ok, picture_file

SPY = """
const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.tracks = [];
navigator.mediaDevices.getUserMedia = async (wanted) => {
  if (window.failure) throw new DOMException("", window.failure);
  const stream = await ask(wanted);
  tracks.push(...stream.getTracks());
  return stream;
};
"""


def spied(page):
    page.evaluate(f"() => {{ {SPY} }}")
    return page


def tracks(page):
    return page.evaluate("tracks.map(track => track.readyState)")


def test_your_picture_follows_the_camera_until_the_user_leaves(server, visit):
    page = spied(finish(ready(visit(f"{server.url}/?steps=200"))))
    verdict, button = page.locator("#picture .verdict"), page.locator("[data-do=live]")
    lamp = page.locator("#picture .lamp")
    expect(lamp).to_be_hidden()
    button.click()
    expect(lamp).to_be_visible()
    for _ in range(3):
        expect(verdict).not_to_have_attribute("data-z", verdict.get_attribute("data-z"))
    assert tracks(page) == ["live"]

    page.click("#picture .samples button")
    expect(lamp).to_be_hidden()
    assert tracks(page) == ["ended"]
    remembered = page.evaluate("sessionStorage['catlab.picture']")

    button.click()
    expect(lamp).to_be_visible()
    page.click(".top a[href='/lesson']")
    page.wait_for_url("**/lesson")
    page.go_back(wait_until="commit")
    expect(button).to_have_attribute("aria-pressed", "false")
    assert tracks(page) == ["ended"] * 2  # the spy is still here, so the page came from the cache
    assert page.evaluate("sessionStorage['catlab.picture']") == remembered

    button.click()
    expect(lamp).to_be_visible()
    page.evaluate("""() => {
        Object.defineProperty(document, "hidden", {value: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    assert tracks(page) == ["ended"] * 3


@pytest.mark.parametrize("features", ["pixels", "pretrained"])
def test_two_things_are_taught_and_saved(features, tmp_path, visit, request, serious_violations):
    home = request.getfixturevalue("encoder_home") if features == "pretrained" else tmp_path
    with App(home) as server:
        page = visit(f"{server.url}/camera")
        expect(page.locator("#get-encoder")).to_be_visible(visible=features == "pixels")
        things = [page.locator(f"[data-thing='{y}']") for y in (0, 1)]
        things[0].locator(".thing-name").fill("<b>other")
        things[1].locator(".thing-name").fill("кот")
        page.click("[data-do=start]")
        expect(page.locator(".lamp")).to_be_visible()

        things[0].locator(".hold").hover()
        await_scene(page, cat=False)
        page.mouse.down()
        expect(things[0].locator(".count")).to_have_text(re.compile(r"\d\d"))
        page.mouse.up()
        await_scene(page, cat=True)
        page.keyboard.press("2")  # a tap records the shortest take
        expect(shown(page, "score")).to_have_text(re.compile(r"Test: (\d+) of \1 right"))
        for name in ("кот", "<b>other", "кот"):
            expect(page.locator(".verdict")).to_have_text(re.compile(rf"9\d% {name}"))
        assert not serious_violations(page)

        things[1].locator(".hold").press("Space")
        expect(things[1].locator(".count")).to_have_text(["8", "8"])
        things[1].get_by_role("button", name="Drop this take").first.click()
        server.restart()  # the page sends its takes again
        frames = int(things[0].locator(".count").inner_text())
        page.click("[data-do=save]")
        ready(page)
        saved = ok(server.host.get("/api/datasets"))[-1]
        assert (saved["classes"], saved["m_test"]) == (["<b>other", "кот"], frames // 4 + 2)
        assert saved["m_train"] + saved["m_test"] == frames + 8
        expect(shown(page, "dataset")).to_have_text(saved["name"])
        assert ("features=pretrained" in page.url) == (features == "pretrained")


def test_without_a_camera_it_says_why_and_takes_files(shared_server, visit):
    page = spied(visit(f"{shared_server.url}/camera", phone=True))
    for failure, words in [
        ("NotFoundError", "No camera"),
        ("NotAllowedError", "refused"),
        ("NotReadableError", "in use"),
    ]:
        page.evaluate("name => window.failure = name", failure)
        page.locator(".hold").first.tap()
        expect(page.locator("#trouble")).to_contain_text(words)

    page = visit(f"{shared_server.url}/camera".replace("127.0.0.1", "classroom.test"), phone=True)
    page.tap("[data-do=start]")
    expect(page.locator("#trouble")).to_contain_text("HTTPS")
    colours = [(20, 40, 200), (220, 120, 20)]
    for y, colour in enumerate(colours):
        files = [upload(picture_file(colour, seed=seed)) for seed in range(4)]
        page.set_input_files(f"[data-thing='{y}'] [type=file]", files)
    expect(shown(page, "score")).to_have_text("Test: 2 of 2 right.")
    page.set_input_files("[name=picture]", upload(picture_file(colours[1], seed=9)))
    expect(page.locator(".verdict")).to_contain_text("Thing 2")
    expect(page.locator("[data-do=save]")).to_have_count(0)
    assert not overflows_sideways(page)
