"""The class board."""

from fastapi import APIRouter

from catlab.live.classroom.board import Contest
from catlab.web.context import HOST_ONLY, Asker, Body, TheLab, TheRoom
from catlab.web.routes.student import device_in

router = APIRouter(prefix="/api/rooms/{code}/board", tags=["class: board"])


class Entry(Body):
    run: str


@router.post("", status_code=204)
async def send_curve(body: Entry, room: TheRoom, lab: TheLab, visitor: Asker) -> None:
    """Put one's own run on the class board."""
    room.board.post(visitor.id, await lab.runs.get(body.run, device_in(room, visitor)))


@router.get("", dependencies=HOST_ONLY)
async def get_board(room: TheRoom) -> list[Contest]:
    """The students' curves, grouped so that those ranked together differ only in α."""
    return room.board.contests(room.run)


@router.delete("", status_code=204, dependencies=HOST_ONLY)
async def clear_board(room: TheRoom) -> None:
    room.board.clear()
