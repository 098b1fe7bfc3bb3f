import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from catlab.errors import InputError
from catlab.lesson.plan import READY, read_plan, ready_text
from tests.support import KEY, App, new_run, ok


def go(host, plan, position=0, **more):
    return ok(host.put("/api/lead/step", json={"plan": plan, "position": position, **more}))


def press(host, state, by=1):
    return ok(host.post("/api/lead/press", json={"by": by, "turn": state["turn"]}))


def load(host, text):
    return host.put("/api/plans/own", files={"file": text.encode()})


@pytest.fixture
def app(tmp_path):
    with App(tmp_path, share=True) as app:
        yield app


def start_class(host):
    return ok(host.post("/api/rooms", json={"run": new_run(host)["id"]}))["code"]


@pytest.mark.parametrize("name", READY)
def test_a_ready_plan_is_the_same_in_both_languages_and_fits_its_time(name):
    english, russian = (read_plan(ready_text(name, each), each) for each in ("en", "ru"))
    assert list(english.minutes.values()) == list(russian.minutes.values())
    assert all(35 <= minutes <= 45 for minutes in english.minutes.values()), english.minutes
    for pair in zip(english.steps, russian.steps, strict=True):
        if pair[0].dataset == "classic" or pair[0].encoder:
            assert (pair[0].otherwise.dataset, pair[0].otherwise.encoder) == (None, False)
        for one, other in [pair] + [[each.otherwise for each in pair]] * bool(pair[0].otherwise):
            assert (one.address, one.minute) == (other.address, other.minute)
            assert [right for _, right in one.options] == [right for _, right in other.options]
            assert one.notes
            assert re.search("[а-я]", other.notes[0])


@pytest.mark.parametrize("name", READY)
def test_next_walks_a_whole_plan_and_every_step_is_there(app, name):
    host, pages = app.host, {}
    start_class(host)
    written = read_plan(ready_text(name, "en"), "en").steps
    for step in [*written, *(each.otherwise for each in written if each.otherwise)]:
        _, _, path, query, slide = urlsplit(step.address)
        for language in ("ru", "en"):
            if (path, language) not in pages:
                pages[path, language] = host.get(f"{path}?lang={language}").raise_for_status().text
            assert not slide or re.search(
                f'<(?=[^>]*slide)[^>]*id="{slide}"', pages[path, language]
            )
        for key, value in parse_qsl(query):
            prefix = {"tool": "tool-", "panel": "", "class": "class-"}.get(key)
            assert prefix is None or f'id="{prefix}{value}"' in pages["/", "en"]

    state = go(host, name)
    for position, planned in enumerate(written):
        step = state["step"]
        assert step["position"] == position
        if planned.dataset == "classic":
            assert "the real photos" in step["lacks"]
            assert step["address"] == planned.otherwise.address
        if step["kind"] == "lab":
            settings = dict(parse_qsl(urlsplit(step["address"]).query))
            tool = settings.get("tool")
            for key in ("tool", "panel", "projector", "step"):
                settings.pop(key, None)
            assert tool in [None, *ok(host.post("/api/runs", json=settings))["tools"]]
        assert step["asking"] == (step["kind"] in ("why", "check", "ask"))
        if step["asking"]:
            state = press(host, state)
            assert ok(host.get("/api/rooms"))[0]["question"]["counts"] is not None
        state = press(host, state)
    assert state["step"]["position"] == len(written) - 1
    assert "Not on this computer: the real photos" in host.get("/plans").text


def test_two_presses_at_one_step_move_once_and_the_place_survives_a_restart(app):
    ok(load(app.host, "slide 5 votes sigmoid\nwhy 5\nlab"))
    state = go(app.host, "own", screen="projector")
    assert [press(app.host, state)["step"]["position"] for _ in range(2)] == [1, 1]
    app.restart()
    state = ok(app.host.get("/api/lead"))
    assert (state["screen"], state["step"]["address"]) == ("projector", "/lesson/5?present#sigmoid")
    state = press(app.host, state)
    assert state["step"]["address"] == "/lesson/5?present#why"  # no class, so its slide
    assert press(app.host, state)["step"]["kind"] == "lab"


def test_only_the_leading_screen_moves_the_phones(app):
    host, code = app.host, start_class(app.host)

    def tell(screen, chapter):
        body = {"screen": screen, "turn": 0, "chapter": chapter, "slide": "why"}
        status = host.put("/api/lead/showing", json=body).status_code
        news = ok(app.guest().get(f"/api/rooms/{code}/snapshot"))["room"]
        return status, news["chapter"], news["slide"]

    assert tell("projector", 5) == (200, 5, "why")
    assert tell("phone", 6) == (409, 5, "why")
    ok(host.put("/api/lead/screen", json={"screen": "phone"}))
    assert tell("phone", 6) == (200, 6, "why")


def test_pairing_admits_only_the_phone_whose_number_was_typed(app):
    phone, student = app.guest(), app.guest()
    for device in (phone, student):
        device.get("/remote")
    number = ok(phone.post("/api/pairing"))["number"]
    assert student.put("/api/pairing", json={"number": number}).status_code == 403
    assert app.host.put("/api/pairing", json={"number": "12"}).status_code == 422
    ok(app.host.put("/api/pairing", json={"number": f"{number[:3]} {number[3:]}"}))
    assert ok(student.post("/api/pairing"))["number"] not in (None, number)
    assert ok(phone.post("/api/pairing")) == {"number": None}
    assert [each.get("/api/lead").status_code for each in (phone, student)] == [200, 403]
    assert KEY not in app.host.get("/plans").text


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("slid 5", "“slid”"),
        ("slide 99", "“99”"),
        ("slide 5 vote", "“vote”.*votes"),
        ("lab experiment=fast", "“fast”"),
        ("lab alfa=1", "“alfa”"),
        ("lab hidden=many", "“many”"),
        ("lab tool=hammer", "“hammer”"),
        ("ask Why?", "2 to 6 options"),
        ("else slide 5", "must follow"),
    ],
)
def test_a_mistake_names_its_line(line, named):
    with pytest.raises(InputError, match=f"Line 4 .*{named}"):
        read_plan(f"# Mine\n\nslide 1\n{line}\n", "en")


def test_a_plan_as_people_type_it(app):
    text = (
        "\ufeff# <b>Mine\r\n Slide:\t5  Votes (3 мин.)\r\nlab http://127.0.0.1:8000/?hidden=4,2\r\n"
    )
    assert ok(load(app.host, text))["steps"] == [
        "/lesson/5?present#votes",
        "/?hidden=4%2C2&projector=1",
    ]
    assert load(app.host, "slide 99").status_code == 422
    assert "&lt;b&gt;Mine" in app.host.get("/plans").text
