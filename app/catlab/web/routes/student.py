"""A class as its students see it. The code is all they need."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import Field

from catlab.core.curves import thin
from catlab.errors import BusyError, ConflictError, ForbiddenError
from catlab.live.classroom.room import Room
from catlab.live.runs.protocol import RunInfo
from catlab.live.runs.snapshot import PHONE_POINTS, series
from catlab.web import streams
from catlab.web.access import Visitor
from catlab.web.context import Asker, Body, TheLab, TheRoom
from catlab.web.uploads import Verdict, uploaded_picture, verdict

router = APIRouter(prefix="/api/rooms/{code}", tags=["class: students"])


class Branch(Body):
    alpha: float
    step: int | None = Field(0, description="null is the step that the teacher is on.")


class Entry(Body):
    run: str


class Answer(Body):
    question: str
    answer: str = Field(max_length=40)


def _admit(room: Room, visitor: Visitor) -> None:
    if visitor.returning and not visitor.is_host:
        room.admit(visitor.id)


def _device(room: Room, visitor: Visitor) -> str:
    """Without its cookie a device would count anew with every request."""
    if not visitor.returning:
        raise ForbiddenError("Allow cookies for this page, then reload it.")
    _admit(room, visitor)
    if not visitor.is_host and visitor.id not in room.devices:
        raise BusyError("Too many viewers are connected. Try again in a minute.")
    return visitor.id


@router.get("/events", response_class=Response, responses=streams.EVENTS)
async def watch_room(room: TheRoom, visitor: Asker) -> Response:
    """Light `frame` events, `charts`, `room` (chapter, question, `private`), and `ended`."""
    _admit(room, visitor)
    return streams.stream(room.feed, room.run, visitor)


@router.get("/snapshot")
async def poll_room(room: TheRoom, visitor: Asker) -> Response:
    """The newest events of the stream, by name."""
    _admit(room, visitor)
    return await streams.snapshot(room.feed, room.run)


@router.post("/classify")
async def classify_in_class(
    file: UploadFile, room: TheRoom, lab: TheLab, visitor: Asker
) -> Verdict:
    """The class model's verdict, unless the model is private. The picture is not kept."""
    picture, run = await uploaded_picture(file, lab.pools), room.run
    room.shown.require(run, visitor.id)
    return await run.compute(lambda at: verdict(picture, run, at))


@router.post("/offers", status_code=204)
async def offer_photo(
    file: UploadFile,
    label: Annotated[int, Form(ge=0, le=1)],
    room: TheRoom,
    lab: TheLab,
    visitor: Asker,
) -> None:
    """Offer a photo to the wall. The teacher alone sees it until approved, and then the class."""
    device = _device(room, visitor)
    picture = await uploaded_picture(file, lab.pools)
    features = await lab.work(lab.home.features.of_picture, picture)
    room.offer(device, picture.pixels, label, features)


@router.post("/branches", status_code=201)
async def branch_off(body: Branch, room: TheRoom, lab: TheLab, visitor: Asker) -> RunInfo:
    """A run of one's own that leaves the teacher's at `step`, already playing. Not if private."""
    return (await lab.rooms.branch(room, visitor.id, body.step, body.alpha)).info()


@router.post("/board", status_code=204)
async def send_curve(body: Entry, room: TheRoom, lab: TheLab, visitor: Asker) -> None:
    """Put one's own run on the class board."""
    record = (await lab.runs.get(body.run, _device(room, visitor))).record()
    if not record.reached:
        raise ConflictError("Take a few steps first: there is no curve yet.")
    J, test_J = record.costs[:, -1].tolist()
    curve = series(*thin(record.costs[0], PHONE_POINTS))
    alpha = record.alpha_at(record.reached)
    room.post(
        visitor.id,
        {"alpha": alpha, "step": record.reached, "J": J, "test_J": test_J or None, "curve": curve},
    )


@router.post("/answers", status_code=204)
async def answer_question(body: Answer, room: TheRoom, visitor: Asker) -> None:
    """A choice's number, or the typed answer to a self-check."""
    if room.poll is None or room.poll.id != body.question:
        raise ConflictError("This question is closed.")
    room.poll.answer(_device(room, visitor), body.answer)
