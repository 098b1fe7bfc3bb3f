"""A class makes a dataset, from the teacher's naming to "why" on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import ready, shown, upload
from tests.support import App, ok, picture_file, wait_for
from tests.web.test_rooms import join, offer

IN_VIEW = """images => images.filter((image) => {
    const [own, box] = [image, image.closest(".snaps")].map((e) => e.getBoundingClientRect());
    return own.bottom - 0.05 * own.height <= Math.min(box.bottom, innerHeight);
}).map((image) => image.src.match(/(\\w+)\\.png/)[1])"""


@pytest.mark.parametrize("model", ["network", "pretrained"])
def test_a_class_makes_a_dataset(visit, tmp_path, request, model):
    home = request.getfixturevalue("encoder_home") if model == "pretrained" else tmp_path
    with App(home, share=True) as server:
        host, teacher = server.host, ready(visit(server.link))
        teacher.dblclick("#start-class")
        expect(shown(teacher, "code")).to_have_text(re.compile("^[A-Z0-9]{6}$"))
        (code,) = (room["code"] for room in ok(host.get("/api/rooms")))
        room, phone = f"/api/rooms/{code}", visit(f"{server.url}/join/{code}", phone=True)
        phone.fill("#own [name=alpha]", "0.001")
        phone.locator("#own button").tap()
        expect(phone.locator("#branch")).to_be_visible()

        teacher.click("#class-wall-tab")
        expect(teacher.locator("[name=one]")).to_have_attribute("placeholder", "cat")
        teacher.fill("[name=one]", "<b>shoe")
        teacher.fill("[name=zero]", "pen")
        teacher.keyboard.press("Enter")
        expect(phone.locator("#sending h3")).to_have_text(["<b>shoe", "pen"])
        files = [picture_file(seed=seed) for seed in range(3)]
        phone.set_input_files("[name=photos1]", [upload(file) for file in [b"text", *files]])
        expect(phone.locator("#sending .snap span")).to_have_text(["waiting"] * 3)
        expect(shown(phone, "progress")).to_contain_text(upload(b"")["name"])
        for student in range(6):
            other = join(server, room)
            for seed in range(10):
                ok(offer(other, room, seed % 2, 10 * student + seed + 3))

        desk = teacher.context.new_page()
        desk.goto(f"{server.url}/desk")
        desk.get_by_text("Show the photos").click()
        tiles = desk.locator("[data-list=offers] .snap")
        tiles.nth(0).locator("img").click()
        with desk.expect_response(lambda response: response.request.method == "PATCH"):
            tiles.nth(1).get_by_text("shoe").click()
        assert ok(host.get(f"{room}/wall")) == []
        _, *seen = tiles.locator("img").evaluate_all(IN_VIEW)
        assert 10 < len(seen) < 62

        desk.get_by_text(f"Approve {len(seen)}, reject 1").dblclick(delay=80)
        expect(tiles).to_have_count(62 - len(seen))
        assert [photo["id"] for photo in ok(host.get(f"{room}/photos"))] == seen
        desk.close()
        expect(phone.locator("[data-sent='1'] span")).to_have_text(["not taken", "accepted"])
        expect(phone.locator("[data-sent='0'] span")).to_have_text(["accepted"])

        teacher.dblclick(f"[data-train={model}]")
        expect(teacher.locator(f"#models [value={model}]")).to_have_attribute(
            "aria-pressed", "true"
        )
        assert [d["name"] for d in ok(host.get("/api/datasets")) if not d["built_in"]] == [
            "Class photos"
        ]
        wait_for(lambda: ok(host.get("/api/rooms"))[0]["dataset"] == "Class photos")

        phone.set_input_files("[name=camera]", upload(files[0]))
        expect(shown(phone, "judge")).to_have_text("Your own model")
        phone.locator("[data-do=return]").tap()
        expect(shown(phone, "judge")).to_be_empty()
        phone.locator("[data-do=why]").tap()
        expect(shown(phone, "judge")).to_have_text("The teacher’s model")
        expect(shown(phone, "key")).to_contain_text("“<b>shoe”")
        side = "7" if model == "pretrained" else "64"
        expect(phone.locator(".votes-map")).to_have_attribute("width", side)
        expect(phone.locator("[data-influences]")).to_be_visible(visible=model == "pretrained")
