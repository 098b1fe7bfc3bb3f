import re

from playwright.sync_api import expect

from tests.browser.lab import ready, shown
from tests.support import App, ok

PLAN = """slide 5 sigmoid
> Ask for σ(0).
slide 9 step
ask Cat?
+ Yes
- No
class board
"""


def press(page, key="PageDown"):
    page.wait_for_timeout(400)  # a quicker press would be half of a double one
    page.keyboard.press(key)


def test_a_lesson_from_the_projector_and_the_remote(visit, tmp_path):
    with App(tmp_path, share=True) as app:
        host = app.host
        ok(host.put("/api/plans/own", files={"file": PLAN.encode()}))
        projector = ready(visit(app.link))
        projector.click("#start-class")
        expect(projector.locator("#lead")).to_contain_text("This screen leads")
        code = ok(host.get("/api/rooms"))[0]["code"]
        student = visit(f"{app.url}/join", phone=True)
        student.goto(f"{app.url}/join/{code}")
        expect(student.locator(".brand")).to_have_attribute("href", f"/join/{code}")

        projector.goto(f"{app.url}/plans")
        remote = visit(f"{app.url}/remote", phone=True)
        expect(shown(remote, "number")).to_have_text(re.compile(r"\d"))
        projector.fill("[name=number]", shown(remote, "number").inner_text())
        projector.keyboard.press("Enter")
        remote.wait_for_url("**/desk")
        projector.click("#plan-own .plan-part > button")
        expect(projector.locator("#sigmoid.current")).to_be_visible()
        expect(student.frame_locator("iframe").locator("#sigmoid")).to_be_in_viewport()
        expect(remote.locator(".notes")).to_have_text("Ask for σ(0).")

        remote.goto(app.url)
        expect(ready(remote).locator("#lead")).to_contain_text("Another screen leads")
        assert ok(host.get("/api/rooms"))[0]["chapter"] == 5
        remote.goto(f"{app.url}/desk")
        remote.dblclick("[data-do=plan-next]")
        expect(shown(remote, "phase")).to_contain_text("Phase 1 of")
        press(projector, "ArrowRight")
        expect(shown(remote, "phase")).to_contain_text("Phase 2 of")
        projector.reload()
        expect(projector.locator("#step [data-show=phase]")).to_contain_text("Phase 2 of")
        expect(student.frame_locator("iframe").locator("#step")).to_be_in_viewport()
        on_phone = student.frame_locator("iframe").locator("#step [data-show=phase]")
        expect(on_phone).to_contain_text("Phase 2 of")
        with projector.expect_popup() as opened:  # like a duplicated tab, it copies the storage
            projector.evaluate("void open('/plans')")
        expect(opened.value.locator("#lead")).to_contain_text("Another screen leads")
        opened.value.close()
        student.evaluate("history.back()")
        expect(student).to_have_url(f"{app.url}/join")  # not an emptied frame

        ok(host.put("/api/lead/step", json={"plan": "own", "position": 2}))
        expect(projector.locator("#asked")).to_contain_text("Cat?")
        expect(shown(remote, "next")).to_have_text("Reveal")
        student.goto(f"{app.url}/join/{code}")
        student.click("#nickname summary")
        student.fill("[name=nickname]", "Rude")
        student.keyboard.press("Enter")
        student.get_by_role("button", name="Yes").click()
        expect(shown(remote, "answered")).to_have_text("1")
        press(projector)
        expect(shown(remote, "next")).to_have_text("Next")
        press(remote)
        expect(projector.locator("#class-board")).to_be_visible()
        press(remote, "PageUp")
        expect(projector.locator("#asked .choices .right")).to_contain_text("1")  # not asked anew
        remote.click("#report summary")
        remote.check("[name=names]")
        remote.get_by_label("Remove the nickname Rude").click()
        expect(remote.locator("#report th[scope=row]")).to_have_text("Student 1")
        press(remote)
        expect(projector.locator("#class-board")).to_be_visible()
        projector.route("**/api/rooms", lambda route: route.abort())
        expect(projector.locator("[data-lost]")).to_be_visible()


def test_without_a_class_a_clicker_leads_and_marks_the_answer(visit, tmp_path):
    with App(tmp_path) as app:
        ok(app.host.put("/api/plans/own", files={"file": b"lab\nask Cat?\n+ Yes\n- No\nwhy 5"}))
        page = visit(f"{app.url}/plans")
        page.click("#plan-own .plan-part > button")
        page.wait_for_url("**projector=1*")
        expect(ready(page).locator("#lead")).to_contain_text("1 / 3")
        with page.expect_response(  # until the screen has said so, Next knows of no marking
            lambda answer: (
                answer.url.endswith("/lead/showing") and answer.request.post_data_json["last_phase"]
            )
        ):
            press(page)
        expect(page.locator("#aloud")).to_contain_text("Cat?")
        press(page)
        expect(page.locator(".marked [data-right]")).to_have_text("Yes")
        press(page)
        expect(page.locator("#why.current")).to_be_visible()
