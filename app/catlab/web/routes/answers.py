"""Students' nicknames and answers, and the teacher's report of them."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from catlab.errors import ConflictError
from catlab.live.classroom.report import Student
from catlab.live.classroom.report_csv import report_csv
from catlab.live.classroom.room import Room
from catlab.web.context import HOST_ONLY, Asker, Body, TheLab, TheRoom
from catlab.web.language import language_of
from catlab.web.question_kinds import mark
from catlab.web.responses import sends
from catlab.web.routes.student import device_in

router = APIRouter(prefix="/api/rooms/{code}", tags=["class: answers"])


class Answer(Body):
    question: str
    answer: str = Field(max_length=40)


class Nickname(Body):
    name: str = Field(description="Up to 30 characters. An empty one is none.")


class Standing(TypedDict):
    name: str
    removed: bool  # the teacher removed the nickname
    question: str | None  # the id of the one on show
    answer: str | None
    right: bool | None  # null until the reveal, and where no answer is the right one
    slip: str  # HTML; empty until the reveal


class ReportRow(TypedDict):
    number: int
    name: str
    marks: list[bool | None]  # for each question; null without an answer or a right one
    answered: list[bool]


class ClassReport(TypedDict):
    questions: list[str]
    students: list[ReportRow]


def _standing(room: Room, device: str, language: str) -> Standing:
    student, poll = room.report.students.get(device, Student(0)), room.poll
    given = poll.answers.get(device) if poll else None
    right, slip = None, ""
    if poll and given and poll.revealed:
        right = poll.is_right(given)
        slip = poll.slips[given.slip][language] if given.slip else ""
    return {
        "name": student.name,
        "removed": student.removed,
        "question": poll.id if poll else None,
        "answer": given.text if given else None,
        "right": right,
        "slip": slip,
    }


@router.post("/answers", status_code=204)
async def answer_question(body: Answer, room: TheRoom, lab: TheLab, visitor: Asker) -> None:
    """A choice's number, or the typed answer to a question that asks for a number."""
    poll = room.poll
    if poll is None or poll.id != body.question:
        raise ConflictError("This question is closed.")
    device, known = device_in(room, visitor), len(poll.slips)
    given = mark(poll, body.answer)
    if len(poll.slips) > known:
        room.report.record(poll)
    room.report.answer(poll, device, given)
    await room.report.save(lab.home)


@router.get("/me")
async def own_standing(room: TheRoom, visitor: Asker, request: Request) -> Standing:
    """This device's nickname and answer, and after the reveal its mark."""
    return _standing(room, visitor.id, language_of(request))


@router.put("/me")
async def set_nickname(
    body: Nickname, room: TheRoom, lab: TheLab, visitor: Asker, request: Request
) -> Standing:
    """Only the teacher sees it. One that is taken gets a number."""
    room.report.name(device_in(room, visitor), body.name)
    await room.report.save(lab.home)
    return _standing(room, visitor.id, language_of(request))


@router.get("/report", dependencies=HOST_ONLY)
async def get_report(room: TheRoom, request: Request, names: bool = False) -> ClassReport:
    """For a screen that the class may see: without the open question, and nameless unless asked."""
    polls = [poll for poll in room.report.answered() if poll.revealed or poll is not room.poll]
    rows: list[ReportRow] = []
    for device, student in room.report.students.items():
        given = [(poll, poll.answers.get(device)) for poll in polls]
        rows.append(
            {
                "number": student.number,
                "name": student.name if names else "",
                "marks": [poll.is_right(one) if one else None for poll, one in given],
                "answered": [one is not None for _, one in given],
            }
        )
    return {
        "questions": [poll.title[language_of(request)] for poll in polls],
        "students": sorted(rows, key=lambda row: row["number"]),
    }


@router.get("/report.csv", dependencies=HOST_ONLY, **sends("text/csv"))
async def download_report(room: TheRoom, lab: TheLab, request: Request) -> Response:
    """`?lang=ru` has semicolons and decimal commas, and `?lang=en` commas and points."""
    # Copies, since answers go on arriving while the file is written.
    polls = [replace(poll, answers=dict(poll.answers)) for poll in room.report.answered()]
    content = await lab.work(report_csv, dict(room.report.students), polls, language_of(request))
    headers = {
        "Content-Disposition": f'attachment; filename="class-{room.code}.csv"',
        "Cache-Control": "no-store",
    }
    return Response(content, headers=headers, media_type="text/csv")


@router.delete("/students/{number}/name", status_code=204, dependencies=HOST_ONLY)
async def remove_nickname(number: int, room: TheRoom, lab: TheLab) -> None:
    """The student's answers stay, under their number."""
    room.report.remove_name(number)
    await room.report.save(lab.home)
