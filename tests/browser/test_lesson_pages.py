"""Using the lesson: wrong input, self-checks, phones, the projector and paper."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from catlab.lesson.chapters import CHAPTERS
from catlab.lesson.checks import make_check

# Russian spells these in Latin letters too.
NAMES = {"reshape", "log", "XOR", "ReLU", "tanh", "MobileNetV", "huggingface"}
# Text outside formulas and code, with what only screen readers get.
WORDS = """() => {
    const copy = document.body.cloneNode(true);
    for (const part of copy.querySelectorAll("math, code, .source, .top")) part.remove();
    for (const part of copy.querySelectorAll(".graph *")) part.append(" "); // labels stand apart
    const hidden = [...copy.querySelectorAll("[aria-label], [alt], [title]")]
        .map(part => part.ariaLabel ?? part.alt ?? part.title);
    return [copy.textContent, ...hidden].join(" ");
}"""
SPILLING = """() => [...document.querySelectorAll("main :is(math, table, input, button, img)")]
    .filter(part => part.getBoundingClientRect().right > 360).map(part => part.outerHTML)"""


def settled(page):
    page.wait_for_selector("[aria-busy=true]", state="detached")
    return page


def test_every_page_on_a_russian_phone(visit, server, serious_violations):
    page = visit(f"{server.url}/lesson?lang=ru", phone=True, reduced_motion="reduce")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    for path in ["", *(f"/{n}" for n in sorted(CHAPTERS, key=lambda n: n == 8))]:
        assert not any("plotly-" in url for url in requested)  # chapter 8 comes last
        page.goto(f"{server.url}/lesson{path}")
        words = re.sub(r"\(англ\. .*?\)", "", settled(page).evaluate(WORDS))  # terms' English names
        english = set(re.findall(r"[A-Za-z]{3,}", words))
        assert english <= NAMES, path
        assert page.evaluate(SPILLING) == [], path
        assert page.evaluate("document.getAnimations().length") == 0, path
        assert serious_violations(page) == [], path


def test_a_wrong_input_gets_a_message_beside_its_field(visit, server):
    page = settled(visit(f"{server.url}/lesson/5"))
    field, working = page.locator("#prediction [name=b]"), page.locator("#prediction .working")
    before = working.text_content()
    for text in ("", "1e999", "11", "cat"):
        field.fill(text)
        expect(field).to_have_accessible_description("Type a number from −10 to 10.")
        settled(page)
        assert working.text_content() == before
    field.fill("−0,48")
    expect(working).to_contain_text("=1.8")
    expect(page.locator(".controls .problem")).to_have_count(0)


def test_a_figure_recovers_from_a_lost_connection(visit, server):
    page = settled(visit(f"{server.url}/lesson/6"))
    page.context.set_offline(True)
    page.locator("#loss [name=p]").fill("0.5")
    expect(page.locator("#loss .failure")).to_contain_text("does not answer")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("[data-line=L]")).to_contain_text("0.693")
    expect(page.locator("#loss .failure")).to_be_hidden()


def test_a_self_check_explains_a_slip_and_remembers_success(visit, server):
    page = visit(f"{server.url}/lesson")
    with page.expect_response("**/checks/6/*") as asked:
        page.goto(f"{server.url}/lesson/6")
    right = make_check(6, int(asked.value.url.rpartition("/")[2])).exercise.answer
    expect(page.locator(".question")).to_contain_text("Find the loss")

    def answer(text):
        page.get_by_label("Your answer").fill(text)
        page.keyboard.press("Enter")

    answer("")
    expect(page.locator("#check-problem")).to_have_text("Type your answer first.")
    answer(f"{right / 2.302585:.3f}")
    expect(page.locator("#check .marked")).to_contain_text(
        re.compile("Not quite.*base 10.*drops out")
    )
    with page.expect_response("**/checks/6/*") as asked:
        page.get_by_role("button", name="New numbers").click()
    expect(page.get_by_label("Your answer")).to_have_value("")
    answer(f"{make_check(6, int(asked.value.url.rpartition('/')[2])).answer:.2f}")
    expect(page.locator("#check .marked")).to_contain_text("That is right.")
    page.locator("textarea").fill("Sure and wrong is dear.")
    page.reload()
    expect(page.locator("textarea")).to_have_value("Sure and wrong is dear.")
    page.goto(f"{server.url}/lesson")
    expect(page.locator("[data-show=progress]")).to_have_text(
        f"Chapters done: 1 of {len(CHAPTERS)}"
    )
    expect(page.locator("[data-progress='6']")).to_contain_text("Chapter done")


def test_a_pixel_of_ones_own_picture_by_touch_and_keyboard(visit, server):
    picture = Image.new("RGB", (64, 64), (255, 0, 0))
    picture.paste((0, 51, 102), (32, 0, 64, 64))
    picture.save(file := io.BytesIO(), "PNG")
    page = settled(visit(f"{server.url}/lesson/2", phone=True))
    upload = {"name": "a.png", "mimeType": "image/png", "buffer": file.getvalue()}
    page.locator("[type=file]").set_input_files(upload)
    expect(page.locator("#pixel [data-line=R]")).to_contain_text("R = 255")
    canvas = page.locator(".unroll")
    width = canvas.bounding_box()["width"]
    canvas.tap(position={"x": 0.7 * width, "y": 0.3 * width})
    expect(page.locator("#pixel [data-line=G] mfrac mn")).to_have_text(["51", "255"])
    expect(page.locator("#pixel [data-line=G]")).to_contain_text("255=0.2")
    row = int(page.locator("[name=row]").input_value())
    canvas.press("ArrowDown")
    expect(page.locator("[name=row]")).to_have_value(str(row + 1))


def test_chapter_8_works_before_plotly_has_loaded(visit, server):
    page, held = visit(f"{server.url}/lesson"), []
    page.route("**/plotly-*", lambda route: held.append(route))
    with page.expect_request("**/plotly-*"):
        page.goto(f"{server.url}/lesson/8")
    expect(page.locator("[data-line=squared]").first).to_contain_text("stuck")
    page.locator("#landscapes .marks").last.click(position={"x": 50, "y": 50})
    expect(page.locator("[data-line=squared]").first).to_contain_text("reached the bottom")
    held[0].continue_()
    expect(page.locator(".ground .contourlayer .contour")).to_have_count(2)


def test_the_loop_lights_each_stage_beside_its_code(visit, server):
    page = settled(visit(f"{server.url}/lesson/11"))
    forward = page.locator("#loop").get_by_role("button", name="Forward")
    page.locator("#loop [data-do=back]").click(force=True)  # there is nothing before phase 1
    forward.click(click_count=5)
    expect(page.locator("#loop .working .now")).to_contain_text("Error signals")
    expect(page.locator("code.now")).to_contain_text(["dz = loss_slope(a, Y)", "return a - Y"])
    page.clock.install()
    page.get_by_role("button", name="Play slowly").click()
    page.clock.run_for(6000)
    expect(page.locator("[name=step]")).to_have_value("1")


def test_a_clicker_goes_through_a_figures_phases_and_then_on(visit, server):
    page = settled(visit(f"{server.url}/lesson/9"))
    page.get_by_role("button", name="Present", exact=True).click()
    expect(page).to_have_url(re.compile(r"/9\?present#start$"))
    page.goto(f"{server.url}/lesson/9?present#step")
    expect(page.locator("figure:visible")).to_have_id("step")
    page.locator("#step [name=b]").focus()
    for _ in range(4):
        page.keyboard.press("PageDown")
    expect(page.locator("#step table")).to_have_class(re.compile("now"))
    page.keyboard.press("PageDown")
    expect(page.locator("#step")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator("figure:visible")).to_have_count(page.locator("figure").count())


@pytest.mark.parametrize(("query", "media"), [("?embedded", "screen"), ("", "print")])
def test_a_class_phone_and_paper_get_no_navigation(visit, server, query, media):
    page = settled(visit(f"{server.url}/lesson/10{query}"))
    page.emulate_media(media=media)
    expect(page.locator("a:visible:not(.loop-map a)")).to_have_count(0)
    expect(page.locator("figure:visible")).to_have_count(4)
    if media == "print":
        expect(page.get_by_text("dJ/db = 15", exact=True)).to_be_visible()
    else:
        page.get_by_role("button", name="Glossary").click()
        expect(page.get_by_role("dialog")).to_contain_text("learning rate")


def test_the_class_follows_the_teachers_chapter(visit, shared_server):
    run = shared_server.host.post("/api/runs", json={"dataset": "drawn"}).json()
    code = shared_server.host.post("/api/rooms", json={"run": run["id"]}).json()["code"]
    page = visit(shared_server.link.replace("/?", "/lesson?"))
    page.goto(f"{shared_server.url}/lesson/7")
    expect(page.locator("#lead")).to_contain_text("This screen leads")
    room = shared_server.host.get("/api/rooms").json()[-1]
    assert (room["code"], room["chapter"]) == (code, 7)
