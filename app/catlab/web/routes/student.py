"""A class as its students see it. The code is all they need."""

from fastapi import APIRouter, Response
from pydantic import Field

from catlab.errors import BusyError, ForbiddenError
from catlab.live.classroom.room import Room
from catlab.live.runs.protocol import RunInfo
from catlab.web import streams
from catlab.web.access import Visitor
from catlab.web.context import Asker, Body, TheLab, TheRoom

router = APIRouter(prefix="/api/rooms/{code}", tags=["class: students"])


class Branch(Body):
    alpha: float
    step: int | None = Field(0, description="null is the step that the teacher is on.")


def _admit(room: Room, visitor: Visitor) -> None:
    if visitor.returning and not visitor.is_host:
        room.admit(visitor.id)


def device_in(room: Room, visitor: Visitor) -> str:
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


@router.post("/branches", status_code=201)
async def branch_off(body: Branch, room: TheRoom, lab: TheLab, visitor: Asker) -> RunInfo:
    """A run of one's own that leaves the teacher's at `step`, already playing. Not if private."""
    return (await lab.rooms.branch(room, visitor.id, body.step, body.alpha)).info()
