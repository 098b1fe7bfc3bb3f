import re
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.lab import at_step, finish, ready, shown, upload
from tests.support import (
    KEY,
    App,
    Server,
    control,
    import_zip,
    new_run,
    ok,
    pets_zip,
    picture_file,
    wait_for,
)


def start_class(teacher):
    ready(teacher).click("#start-class")
    expect(shown(teacher, "code")).to_have_text(re.compile("^[A-Z0-9]{6}$"))
    return shown(teacher, "code").inner_text()


def test_without_share_the_button_says_what_to_run(visit, server):
    page = ready(visit(server.url))
    page.click("#start-class")
    expect(page.locator("#class")).to_contain_text("catlab --share")


def test_a_whole_class(visit, tmp_path):
    with Server(tmp_path, "--share") as server:
        school = f"http://classroom.test:{server.port}"
        teacher = visit(f"{school}/?key={KEY}&steps=100")
        code = start_class(teacher)
        assert KEY not in teacher.url + teacher.content()
        assert KEY not in server.host.get("/api/rooms").text

        phones = [visit(f"{school}/join/{code}?lang={lang}", phone=True) for lang in ("en", "ru")]
        phones.append(visit(f"{school}/join", phone=True))
        phones[2].fill("[name=code]", code.lower())
        phones[2].keyboard.press("Enter")
        expect(shown(teacher, "joined")).to_have_text("3")
        teacher.keyboard.press("Escape")
        finish(teacher).keyboard.press("Tab")
        teacher.click("[data-do=back]")
        for phone in phones:
            at_step(phone, 99)
        assert shown(phones[0], "J").inner_text() == shown(teacher, "J").inner_text()
        assert not phones[0].evaluate("'Plotly' in window")

        branch_off(phones[1], teacher)
        send_photos(phones, teacher, school)
        answer_questions(phones, teacher)

        server.restart(signal.SIGKILL)
        teacher.reload()
        ready(teacher).click("[data-do=back]")
        for phone in phones:
            at_step(phone, 98)  # the run reopened where it was left, at step 99

        teacher.goto(f"{school}/lesson/5")
        expect(phones[1].frame_locator("iframe").locator("h1")).to_contain_text(re.compile("[а-я]"))
        ask_from_the_lesson(phones[0], teacher)
        teacher.goto(school)
        expect(phones[1].locator("iframe")).to_be_hidden()

        ready(teacher).click("#start-class")
        teacher.click("#class-wall-tab")
        teacher.click("[data-train=neuron]")
        expect(teacher.locator("[name=dataset]")).to_have_value("Class photos")
        expect(phones[0].locator("#sigmoid")).to_contain_text("of 2 right")
        teacher.click("#start-class")
        teacher.get_by_text("End class").click()
        teacher.click(".ending [value=end]")
        expect(phones[0].locator("h1")).to_contain_text("The class has ended")


def branch_off(phone, teacher):
    phone.fill("#own [name=alpha]", "0,05")
    phone.locator("#own button").tap()
    expect(shown(phone, "alpha")).to_have_text("0,05")
    expect(shown(phone, "step")).to_have_text(re.compile(r"^[2-9]$|\d\d"))
    phone.locator("[data-do=post]").tap()
    at_step(teacher, 99)
    teacher.click("#start-class")
    teacher.click("#class-board-tab")
    expect(teacher.locator("#class-board td").first).to_have_text("0.05")
    phone.locator("[data-do=return]").tap()
    expect(shown(phone, "alpha")).to_have_text("0,002")


def send_photos(phones, teacher, school):
    for i, phone in enumerate(phones):
        photo = picture_file((200, 60 * i, 40), (2800, 2000), format="JPEG")
        phone.set_input_files("[name=camera]", upload(photo))
        expect(shown(phone, "numbers")).to_contain_text("99")
        expect(phone.locator("[data-label='0']")).to_be_in_viewport(ratio=1)
        phone.locator(f"[data-label='{i % 2}']").tap()
    teacher.click("#class-wall-tab")
    expect(shown(teacher, "offers")).to_have_text("To approve: 3")
    assert teacher.locator("#class-wall img").count() == 0

    desk = teacher.context.new_page()
    desk.goto(f"{school}/desk")
    desk.get_by_text("Show the photos").click()
    desk.locator("[data-list=offers] img").nth(2).click()
    desk.get_by_text("Approve 2, reject 1").click()
    expect(shown(desk, "offers")).to_have_text("0")
    desk.close()
    expect(teacher.locator("#class-wall .thumb")).to_have_count(2)


def answer_questions(phones, teacher):
    teacher.click("#class-ask-tab")
    teacher.get_by_text("About a test picture").click()
    for phone, choice in zip(phones, (0, 0, 1), strict=True):
        phone.locator(".choices button").nth(choice).tap()
    expect(shown(teacher, "answered")).to_have_text("3")
    teacher.locator("[data-do=reveal]").click()
    for page in (teacher, phones[1]):
        expect(page.locator(".choices b")).to_have_text(["2", "1"])

    teacher.select_option("[name=chapter]", "5")
    teacher.get_by_text("Its self-check").click()
    phones[1].fill("[name=answer]", "−7,5")
    phones[1].keyboard.press("Enter")
    expect(shown(teacher, "answered")).to_have_text("1")
    teacher.locator("[data-do=reveal]").click()
    expect(teacher.locator(".choices b")).to_have_text(["0", "1"])
    teacher.get_by_text("Close the question").click()
    expect(phones[0].locator("#question")).to_be_hidden()


def ask_from_the_lesson(phone, teacher):
    ask = teacher.locator("#check").get_by_text("Ask the class")
    ask.click()
    phone.fill("#question [name=answer]", "7")
    teacher.keyboard.press("Space")
    teacher.reload()
    phone.keyboard.press("Enter")
    ask.click()
    expect(shown(teacher, "answered")).to_have_text("1")
    teacher.locator("[data-do=reveal]").click()
    # With some of the fresh numbers, 7 is a named slip and gets a row of its own.
    expect(teacher.locator(".choices > :not(.slip) b")).to_have_text(["0", "1"])
    teacher.keyboard.press("Escape")
    expect(phone.locator("#question")).to_be_hidden()


def test_private_pictures_reach_phones_only_while_the_teacher_shows_them(visit, tmp_path):
    with App(tmp_path, share=True) as server:
        import_zip(server.host, pets_zip(), "family")
        teacher = visit(f"{server.link}&dataset=family")
        phone = visit(f"{server.url}/join/{start_class(teacher)}", phone=True)
        expect(shown(teacher, "privacy")).to_contain_text("“family” is private")

        def expect_private(private):
            expect(phone.locator("#private")).to_be_visible(visible=private)
            for part in ("[data-picture=dw]", "#own"):
                expect(phone.locator(part)).to_be_visible(visible=not private)

        expect_private(True)
        phone.set_input_files("[name=camera]", upload(picture_file()))
        expect(shown(phone, "verdict")).to_contain_text("No verdict")
        teacher.get_by_text("Show to this class").dblclick()
        expect_private(False)
        phone.get_by_text("Ask again").tap()
        expect(shown(phone, "numbers")).to_contain_text("At step 0")
        phone.fill("#own [name=alpha]", "1")
        phone.locator("#own button").tap()
        expect(shown(phone, "link")).to_have_text("Your own run")
        teacher.get_by_text("Make private again").click()
        expect_private(True)


def test_space_plays_after_the_class_screen_closes(visit, shared_server):
    teacher = visit(shared_server.link)
    code = start_class(teacher)
    teacher.click("#class-ask-tab")
    teacher.keyboard.press("Escape")
    expect(teacher.locator("#start-class")).to_be_focused()
    teacher.keyboard.press("Space")
    expect(teacher.locator("#controls .play")).to_have_attribute("data-playing", "")
    ok(shared_server.host.delete(f"/api/rooms/{code}"))


def open_room(server):
    run = new_run(server.host)
    return run, ok(server.host.post("/api/rooms", json={"run": run["id"]}))["code"]


@pytest.mark.parametrize("proxy", ["refuses streams", "swallows streams"])
def test_where_streams_are_blocked_a_phone_polls(visit, shared_server, proxy):
    run, code = open_room(shared_server)
    phone = visit(f"http://classroom.test:{shared_server.port}/join", phone=True)
    held = []
    phone.route(
        "**/events*", held.append if "swallows" in proxy else lambda r: r.fulfill(status=502)
    )
    phone.goto(f"{phone.url}/{code}")
    for step in (1, 2):
        control(shared_server.host, run, "step")
        at_step(phone, step)
    for route in held:
        route.abort()


def test_a_hidden_phone_lets_go_and_catches_up_when_it_wakes(visit, shared_server):
    run, code = open_room(shared_server)
    phone = visit(f"http://classroom.test:{shared_server.port}/join/{code}", phone=True)
    at_step(phone, 0)
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with phone.expect_event("requestfailed", lambda request: request.url.endswith("/events")):
        phone.evaluate(hide, True)
    control(shared_server.host, run, "step")
    phone.evaluate(hide, False)
    at_step(phone, 1)


@contextmanager
def nginx(folder, port, upstream):
    """nginx with the very `location` block that docs/deployment.md gives."""
    program = shutil.which("nginx")
    if not program:
        pytest.skip("No nginx on PATH: apt install nginx-light")
    manual = (Path(__file__).parents[2] / "docs/deployment.md").read_text()
    location = re.search(r"location / \{.*?\}", manual, re.DOTALL)[0].replace("8000", str(upstream))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log off; {scratch} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for((folder / "pid").exists)
            yield
        finally:
            process.terminate()


def test_a_class_behind_nginx(visit, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    public = f"http://classroom.test:{port}"
    with (
        Server(tmp_path / "home", "--share", "--public-url", public) as server,
        nginx(tmp_path, port, server.port),
    ):
        teacher = visit(f"{public}/?key={KEY}")
        code = start_class(teacher)
        expect(shown(teacher, "address")).to_have_text(f"classroom.test:{port}/join")
        phone, polls = visit(f"{public}/join", phone=True), []
        phone.on("request", lambda request: "snapshot" in request.url and polls.append(request))
        phone.goto(f"{public}/join/{code}")
        teacher.keyboard.press("Escape")
        teacher.keyboard.press("ArrowRight")
        at_step(phone, 1)
        assert polls == []
        assert phone.goto(f"{public}/runs").status == 403
        with teacher.expect_response("**/classify") as answer:
            teacher.set_input_files("[name=picture]", upload(picture_file(size=(1000, 1000))))
        assert answer.value.ok
