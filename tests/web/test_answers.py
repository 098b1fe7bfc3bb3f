import asyncio
import csv
import io
import math

import pytest

from catlab.errors import StorageError
from catlab.lesson.checks import make_check
from catlab.lesson.figure_questions import FIGURE_QUESTIONS
from catlab.live.classroom.poll import Given, Poll
from catlab.live.classroom.report import Report
from catlab.live.classroom.report_csv import as_text
from catlab.store.database import Database
from catlab.store.home import Home
from catlab.store.reports import ReportFile
from tests.support import App, ok, play_through
from tests.web.test_rooms import join, start_class

NEURON = {"x": [1, 0.5, 0], "w": [2, -1, 3], "b": -0.5}  # z = 1


def ask(server, room, **question):
    return ok(server.host.put(f"{room}/question", json=question))["question"]


def answer(phone, room, question, text):
    ok(phone.post(f"{room}/answers", json={"question": question["id"], "answer": text}))


def reveal(server, room):
    return ok(server.host.post(f"{room}/question/reveal"))["question"]


def name(phone, room, text):
    return ok(phone.put(f"{room}/me", json={"name": text}))["name"]


def sheet(server, room, language):
    content = server.host.get(f"{room}/report.csv?lang={language}").content
    assert content.startswith(b"\xef\xbb\xbf")
    text = io.StringIO(content.decode("utf-8-sig"))
    return list(csv.reader(text, delimiter={"ru": ";", "en": ","}[language]))


def test_marks_are_private_and_outlast_a_restart_but_not_the_class(tmp_path):
    with App(tmp_path, share=True) as server:
        room = start_class(server)[1]
        phones = [join(server, room) for _ in range(4)]
        for phone, text in zip(phones, ["Аня; Б", "=1+1", "007"], strict=False):
            name(phone, room, text)
        question = ask(server, room, kind="figure", figure="votes", inputs=NEURON)
        for phone, text in zip(phones, ["1", "1,5", "1.5", "9"], strict=True):
            answer(phone, room, question, text)
        assert ask(server, room, kind="figure", figure="votes", inputs=NEURON) == question
        mine = ok(phones[1].get(f"{room}/me"))
        assert (mine["answer"], mine["right"], mine["slip"]) == ("1,5", None, "")
        assert ok(server.host.get(f"{room}/report"))["questions"] == []

        server.restart()
        phones = [server.guest(cookies=phone.cookies) for phone in phones]
        revealed = reveal(server, room)
        assert revealed["counts"] == [3, 1]
        assert [slip["count"] for slip in revealed["outcome"]["slips"]] == [2]
        marks = [ok(phone.get(f"{room}/me")) for phone in phones]
        assert [mark["right"] for mark in marks] == [True, False, False, False]
        assert ["was left out" in mark["slip"] for mark in marks] == [False, True, True, False]
        for seen in (phones[3].get(f"{room}/snapshot"), server.host.get(f"{room}/report")):
            assert "=1+1" not in seen.text

        server.restart()
        assert sheet(server, room, "ru")[1:] == [
            ["Аня; Б", "1", "1", "1", "1", ""],
            ["'=1+1", "0", "1", "0", "1,5", "Забыт сдвиг b."],
            ["'007", "0", "1", "0", "1,5", "Забыт сдвиг b."],
            ["Ученик 4", "0", "1", "0", "9", ""],
        ]
        assert sheet(server, room, "en")[2][4:] == ["1.5", "The bias b was left out."]
        ok(server.host.delete(room))
        assert not any(b"=1+1" in path.read_bytes() for path in tmp_path.glob("*.sqlite*"))


def test_a_full_disk_stops_neither_the_answers_nor_their_erasing(tmp_path, monkeypatch):
    def full(*_):
        raise StorageError("full")

    with App(tmp_path, share=True) as server, monkeypatch.context() as patch:
        room = start_class(server)[1]
        phone = join(server, room)
        name(phone, room, "Sasha")
        assert len(list(tmp_path.glob("report-*"))) == 1
        patch.setattr(ReportFile, "write", full)
        patch.setattr(Database, "transaction", full)
        answer(phone, room, ask(server, room, kind="typed", text="2 + 2?", number="4"), "4,0")
        assert sheet(server, room, "en")[1] == ["Sasha", "1", "1", "1", "4", ""]
        ok(server.host.delete(room))
        assert not list(tmp_path.glob("report-*"))


def test_a_crowd_shares_a_few_writes(tmp_path, monkeypatch):
    home, report, poll = Home(tmp_path), Report("A"), Poll("check", {}, {}, {"right": 1})
    writes, write = [], ReportFile.write
    monkeypatch.setattr(ReportFile, "write", lambda *args: writes.append(write(*args)))

    async def student(device):
        report.answer(poll, str(device), Given("1", 1))
        await report.save(home)

    async def crowd():
        await asyncio.gather(*map(student, range(1000)))

    report.record(poll)
    asyncio.run(crowd())
    (again := Report("A")).load(home)
    assert (len(writes), len(again.polls[poll.id].answers)) == (2, 1000)

    (tmp_path / "report-A.sqlite").write_bytes(b"damaged" * 100)
    again.load(home)
    assert not again.polls
    assert "was damaged" in str(home.notices.take()[0])
    home.close()


def test_nicknames(shared_server):
    host, room = shared_server.host, start_class(shared_server)[1]
    phones = [join(shared_server, room) for _ in range(3)]
    typed = ["Sasha", " sasha\u200b", "\u202e<b>שרה</b>\n"]
    kept = ["Sasha", "sasha (2)", "<b>שרה</b>"]
    assert [name(phone, room, text) for phone, text in zip(phones, typed, strict=True)] == kept
    assert name(phones[0], room, "Sasha") == "Sasha"
    assert phones[0].put(f"{room}/me", json={"name": "x" * 31}).status_code == 422
    ok(host.delete(f"{room}/students/1/name"))
    students = ok(host.get(f"{room}/report?names=true"))["students"]
    assert [student["name"] for student in students] == ["", *kept[1:]]
    assert ok(phones[0].get(f"{room}/me"))["removed"]


def test_names_stay_text_in_a_spreadsheet():
    for text in ["=A1", "+7", "-1", "@a", "007", "1/2", "1e5", "May 5", "янв.20", "TRUE", "#N/A"]:
        assert as_text(text) == f"'{text}"
    for text in ["Maya", "Аня 2", "שרה", ""]:
        assert as_text(text) == text


def test_a_picture_is_judged_by_the_model_as_it_is_at_the_reveal(shared_server):
    host = shared_server.host
    run, room = start_class(shared_server, steps=40)
    ask(shared_server, room, kind="picture")
    picture = shared_server.lab.rooms.find(room[-6:]).poll.subject[1]
    play_through(host, run)
    outcome = reveal(shared_server, room)["outcome"]
    live = shared_server.lab.rooms.find(room[-6:]).run
    assert outcome["step"] == 40
    assert outcome["p"] == live.snapshot.predictor(live.classes).predict(picture).p != 0.5


def test_each_chapters_questions_name_the_slip(shared_server):
    room = start_class(shared_server)[1]
    phone = join(shared_server, room)
    question = ask(shared_server, room, kind="check", chapter=7)
    slip = make_check(7, shared_server.lab.rooms.find(room[-6:]).poll.seed).slips[0]
    answer(phone, room, question, f"{slip.value:.2f}")
    reveal(shared_server, room)
    assert ok(phone.get(f"{room}/me"))["slip"] == slip.html("en")

    question = ask(shared_server, room, kind="why", chapter=5)
    phones = [join(shared_server, room) for _ in question["prompt"]["options"]]
    for i, one in enumerate(phones):
        answer(one, room, question, str(i))
    right = reveal(shared_server, room)["outcome"]["right"]
    marks = [ok(one.get(f"{room}/me")) for one in phones]
    assert [(mark["right"], not mark["slip"]) for mark in marks] == [
        (i == right, i == right) for i in range(4)
    ]


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


BY_HAND = {
    "votes": (NEURON, 1),
    "sigmoid": ({"z": -1}, sigmoid(-1)),
    "prediction": (NEURON, sigmoid(1)),
    "logarithm": ({"p": 0.25}, math.log(4)),
    "loss": ({"p": 0.8, "y": 0}, math.log(5)),
    "cost": ({"p": [0.5, 0.75], "y": [1, 0]}, math.log(8) / 2),
    "step": ({**NEURON, "y": 0, "alpha": 0.5}, -0.5 - 0.5 * sigmoid(1)),
    "graph": ({"c": 4}, 12),
    "chain": ({"z": 0, "y": 1}, -0.5),
    "nudge": ({"z": 0, "y": 0, "h": 1}, 0.5),
    "product": ({"cat": -0.4, "other": 1}, 0.4),
}


@pytest.mark.parametrize("figure", FIGURE_QUESTIONS)
def test_a_figures_question_is_about_its_present_numbers(shared_server, figure):
    room, (inputs, right) = start_class(shared_server)[1], BY_HAND[figure]
    question = ask(shared_server, room, kind="figure", figure=figure, inputs=inputs)
    for value in (right, right + 0.02):
        answer(join(shared_server, room), room, question, f"{value:.2f}")
    assert reveal(shared_server, room)["counts"] == [1, 1]


def test_a_question_that_cannot_be_answered_is_refused(shared_server):
    room = start_class(shared_server)[1]
    for question in [
        {"kind": "typed", "text": "?"},
        {"kind": "typed", "text": "?", "number": "four"},
        {"kind": "typed", "text": "?", "options": ["a", "b"], "right": 2},
        {"kind": "figure", "figure": "sorting"},
        {"kind": "figure", "figure": "loss", "inputs": {"p": 2}},
        {"kind": "why", "chapter": 99},
    ]:
        assert shared_server.host.put(f"{room}/question", json=question).status_code == 422
