"""A class as its teacher runs it."""

import io

import segno
from fastapi import APIRouter, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from catlab.errors import ConflictError, InputError
from catlab.lesson.chapters import CHAPTERS
from catlab.live.classroom.photos import PhotoNews
from catlab.live.classroom.poll import QuestionState
from catlab.live.classroom.privacy import private_sources
from catlab.live.classroom.room import Room
from catlab.live.workers import HOST
from catlab.web.addresses import Address, addresses
from catlab.web.context import HOST_ONLY, Body, TheLab, TheRoom
from catlab.web.responses import sends

router = APIRouter(prefix="/api/rooms", tags=["class: teacher"], dependencies=HOST_ONLY)


class NewRoom(Body):
    run: str
    unless_open: bool = Field(False, description="If a class is open, answer with the newest.")


class Showing(Body):
    run: str | None = Field(None, description="Phones follow this run.")
    chapter: int | None = Field(
        None, ge=1, le=CHAPTERS[-1], description="Phones show this chapter."
    )
    address: str | None = Field(None, description="One of the room's `addresses`, for the QR code.")


class Disclosure(Body):
    run: str = Field(description="The run that the class follows, so that no other is shown.")


class RoomState(TypedDict):
    code: str
    run: str
    classes: tuple[str, str]
    dataset: str  # the run's, by name
    loaded: bool  # the run starts from a model file
    private: bool  # phones get only the run's curves, scores and dots
    shown: bool  # something private has been shown to this class
    chapter: int | None
    url: str  # what the QR code holds
    addresses: list[Address]
    joined: int
    photos: PhotoNews
    offers: int
    wall: int
    board_version: int
    question: QuestionState | None
    answered: int


def _join_url(room: Room, choices: list[Address]) -> str:
    urls = [choice["url"] for choice in choices]
    return f"{room.address if room.address in urls else urls[0]}/join/{room.code}"


def room_state(room: Room, request: Request) -> RoomState:
    choices = addresses(request.app.state.settings)
    return {
        "code": room.code,
        "run": room.run.id,
        "classes": room.run.classes,
        "dataset": room.run.dataset.name,
        "loaded": room.run.plan.initial is not None,
        "private": room.private,
        "shown": bool(room.shown.sources),
        "chapter": room.chapter,
        "url": _join_url(room, choices),
        "addresses": choices,
        "joined": len(room.devices),
        "photos": room.photo_news(),
        "offers": len(room.photos.offers),
        "wall": len(room.photos.wall),
        "board_version": room.board.version,
        "question": room.poll.state() if room.poll else None,
        "answered": len(room.poll.answers) if room.poll else 0,
    }


@router.post("", status_code=201)
async def start_class(body: NewRoom, request: Request, lab: TheLab) -> RoomState:
    run = await lab.runs.get(body.run, HOST)
    return room_state(await lab.rooms.start(run, unless_open=body.unless_open), request)


@router.get("")
async def list_classes(request: Request, lab: TheLab) -> list[RoomState]:
    """Oldest first."""
    return [room_state(room, request) for room in lab.rooms.all()]


@router.patch("/{code}")
async def direct_class(body: Showing, room: TheRoom, request: Request, lab: TheLab) -> RoomState:
    if body.address is not None:
        if all(body.address != choice["url"] for choice in addresses(request.app.state.settings)):
            raise InputError("This machine does not have that address.")
        room.address = body.address
    if body.run is not None:
        room.turn_to(await lab.runs.get(body.run, HOST), body.chapter)
    elif body.chapter is not None:
        room.turn_to(room.run, body.chapter)
    await lab.rooms.save(room)
    return room_state(room, request)


@router.put("/{code}/shown")
async def show_pictures(
    body: Disclosure, room: TheRoom, request: Request, lab: TheLab
) -> RoomState:
    """Let this class see and keep the run's pictures and weights, a loaded model's included."""
    if body.run != room.run.id:
        raise ConflictError("The class now follows another run. Look at it before you show it.")
    await lab.rooms.disclose(room, private_sources(room.run))
    return room_state(room, request)


@router.delete("/{code}/shown")
async def hide_pictures(room: TheRoom, request: Request, lab: TheLab) -> RoomState:
    """Make all that was shown private again. Students' branches on it end."""
    await lab.rooms.conceal(room)
    return room_state(room, request)


@router.delete("/{code}", status_code=204)
async def end_class(room: TheRoom, lab: TheLab) -> None:
    """Its photos, board and answers go with it."""
    await lab.rooms.end(room)


@router.get("/{code}/qr.svg", **sends("image/svg+xml"))
async def qr_code(room: TheRoom, request: Request) -> Response:
    code = segno.make_qr(_join_url(room, addresses(request.app.state.settings)))
    code.save(file := io.BytesIO(), "svg", omitsize=True, light="white")
    return Response(file.getvalue(), 200, {"Cache-Control": "no-store"}, "image/svg+xml")
