"""The teacher's questions to the class."""

import time
from contextlib import suppress
from functools import partial

from fastapi import APIRouter, Request

from catlab.errors import ConflictError, StorageError
from catlab.live.classroom.poll import Poll
from catlab.live.classroom.privacy import private_sources
from catlab.live.classroom.room import Room
from catlab.live.lab import Lab
from catlab.web.context import HOST_ONLY, TheLab, TheRoom
from catlab.web.question_kinds import PictureQuestion, make_poll, verdict_on
from catlab.web.question_kinds import Question as Question
from catlab.web.routes.teacher import RoomState, room_state

router = APIRouter(
    prefix="/api/rooms/{code}/question", tags=["class: teacher"], dependencies=HOST_ONLY
)

DOUBLE_PRESS = 1.0  # seconds


def _repeats(poll: Poll, last: Poll | None) -> bool:
    """Asked again after a moment, a question about a picture is meant to bring another."""
    if last is None or last.revealed or last.asked != poll.asked:
        return False
    return poll.kind != "picture" or poll.time - last.time < DOUBLE_PRESS


async def _publish(room: Room, lab: Lab) -> None:
    room.announce()
    await room.report.save(lab.home)
    with suppress(StorageError):  # a full disk must not stop the lesson
        await lab.rooms.save(room)


async def ask(body: Question, room: Room, lab: Lab) -> None:
    run, picture = room.run, None
    if isinstance(body, PictureQuestion) and body.given:
        picture = await body.picture(run, lab)
    poll = await run.compute(partial(make_poll, body, picture, run))
    if not room.shown.includes(poll.sources):
        raise ConflictError("These pictures are private. Show them on the Join tab first.")
    poll.asked, poll.time = body.model_dump(), time.time()
    if poll.kind in ("picture", "alpha"):
        poll.asked["run"] = run.id
    if not _repeats(poll, room.poll):
        if room.poll:
            room.poll.subject = None
        room.poll = poll
        room.report.record(poll)
        await _publish(room, lab)


async def bring_back(poll: Poll, room: Room, lab: Lab) -> None:
    """An earlier question as it was left, with its answers."""
    room.poll = poll
    await _publish(room, lab)


async def _judge_again(poll: Poll, room: Room) -> None:
    """The model has gone on learning since the question, perhaps in a new run on the same data."""
    if poll.subject is None:
        return
    (run, picture), now = poll.subject, room.run
    alike = now.dataset.id == run.dataset.id and now.learner.sight is run.learner.sight
    if alike and room.shown.covers(now):
        run = now
        poll.sources |= private_sources(now)
    verdict = await run.compute(partial(verdict_on, picture, run))
    if not poll.revealed:
        poll.outcome.update(verdict)


async def reveal(room: Room, lab: Lab) -> None:
    if (poll := room.poll) is None:
        raise ConflictError("This question is closed.")
    await _judge_again(poll, room)
    if not poll.revealed:
        poll.reveal()
        room.report.record(poll)
        await _publish(room, lab)


async def close(room: Room, lab: Lab) -> None:
    if room.poll:
        room.poll.subject = None
        room.poll = None
        await _publish(room, lab)


@router.put("")
async def ask_question(body: Question, room: TheRoom, lab: TheLab, request: Request) -> RoomState:
    """It replaces the last question, unless that is the same one and still open."""
    await ask(body, room, lab)
    return room_state(room, request)


@router.post("/reveal")
async def reveal_answers(
    room: TheRoom, lab: TheLab, request: Request, question: str | None = None
) -> RoomState:
    """With a `question` id, no other is revealed."""
    if room.poll and question not in (None, room.poll.id):
        raise ConflictError("This question is closed.")
    await reveal(room, lab)
    return room_state(room, request)


@router.delete("", status_code=204)
async def close_question(room: TheRoom, lab: TheLab, question: str | None = None) -> None:
    """With a `question` id, no other is closed. Its answers stay in the report."""
    if room.poll and question in (None, room.poll.id):
        await close(room, lab)
