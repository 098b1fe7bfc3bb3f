"""A class as its teacher runs it."""

import io
from typing import Annotated

import numpy as np
import segno
from fastapi import APIRouter, Request, Response
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core.examples import gathered
from catlab.data.importing.reading import Collection
from catlab.errors import ConflictError, InputError
from catlab.lesson.chapters import CHAPTERS
from catlab.live.classroom.poll import QuestionState
from catlab.live.classroom.privacy import private_sources
from catlab.live.classroom.room import Room
from catlab.live.runs.protocol import BoardEntry
from catlab.live.runs.snapshot import Snapshot
from catlab.live.workers import HOST
from catlab.store.datasets import DatasetEntry
from catlab.store.names import clean_name
from catlab.store.rooms import Photo
from catlab.web.addresses import Address, addresses
from catlab.web.context import HOST_ONLY, Body, TheLab, TheRoom
from catlab.web.responses import picture_response, sends

router = APIRouter(prefix="/api/rooms", tags=["class: teacher"], dependencies=HOST_ONLY)


class NewRoom(Body):
    run: str


class Showing(Body):
    run: str | None = Field(None, description="Phones follow this run.")
    chapter: int | None = Field(
        None, ge=1, le=CHAPTERS[-1], description="Phones show this chapter."
    )
    address: str | None = Field(None, description="One of the room's `addresses`, for the QR code.")


class Disclosure(Body):
    run: str = Field(description="The run that the class follows, so that no other is shown.")


class Approval(Body):
    label: Annotated[int, Field(ge=0, le=1)] | None = None


class Title(Body):
    name: str


class PhotoInfo(TypedDict):
    id: str
    classes: tuple[str, str]
    label: int


class WallPhoto(PhotoInfo):
    p: float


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
    offers: int
    wall: int
    board_version: int
    question: QuestionState | None
    answered: int


def _info(photo: Photo) -> PhotoInfo:
    return {"id": photo.id, "classes": photo.classes, "label": photo.label}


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
        "offers": len(room.offers),
        "wall": len(room.wall),
        "board_version": room.board_version,
        "question": room.poll.state() if room.poll else None,
        "answered": len(room.poll.answers) if room.poll else 0,
    }


@router.post("", status_code=201)
async def start_class(body: NewRoom, request: Request, lab: TheLab) -> RoomState:
    return room_state(await lab.rooms.start(await lab.runs.get(body.run, HOST)), request)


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


@router.get("/{code}/offers")
async def list_offers(room: TheRoom) -> list[PhotoInfo]:
    """Photos that wait for approval."""
    return [_info(photo) for _, photo in room.offers.values()]


@router.get("/{code}/wall")
async def list_wall(room: TheRoom) -> list[WallPhoto]:
    """Approved photos of the run's two classes, from the highest ŷ to the lowest."""
    photos, run = room.fitting_wall(), room.run

    def judge(at: Snapshot) -> list[WallPhoto]:
        predictor = at.predictor(run.classes)
        return [{**_info(photo), "p": predictor.predict(photo.picture).p} for photo in photos]

    return sorted(await run.compute(judge), key=lambda photo: -photo["p"])


@router.get("/{code}/photos/{photo_id}.png", **sends("image/png"))
async def get_photo(photo_id: str, room: TheRoom) -> Response:
    return picture_response(room.photo(photo_id).pixels, cached=False)


@router.put("/{code}/wall/{photo_id}", status_code=204)
async def approve_photo(photo_id: str, body: Approval, room: TheRoom, lab: TheLab) -> None:
    """Hang an offered photo on the wall, or correct the label of one that hangs there."""
    await lab.rooms.approve(room, photo_id, body.label)


@router.delete("/{code}/photos/{photo_id}", status_code=204)
async def discard_photo(photo_id: str, room: TheRoom, lab: TheLab) -> None:
    await lab.rooms.discard(room, photo_id)


@router.post("/{code}/dataset", status_code=201)
async def save_wall(body: Title, room: TheRoom, lab: TheLab) -> DatasetEntry:
    """Keep the wall as a dataset, shown to this class only. A name that is taken gets a number."""
    photos, store = room.fitting_wall(), lab.home.datasets
    if {photo.label for photo in photos} != {0, 1}:
        raise InputError("To train on the wall, it needs photos of both classes.")
    wall = Collection(
        room.run.classes,
        tuple(photo.id for photo in photos),
        np.array([photo.pixels for photo in photos]),
        np.array([photo.label for photo in photos]),
        positive=room.run.classes[1],
        features=gathered([photo.features for photo in photos]),
    )

    def save() -> DatasetEntry:
        return store.add(store.free_name(clean_name(body.name)), wall.to_dataset())

    entry = await lab.work(save)
    await lab.rooms.disclose(room, {entry.id})
    return entry


@router.get("/{code}/board")
async def get_board(room: TheRoom) -> list[BoardEntry]:
    """The students' curves, lowest J first."""
    return sorted(room.board.values(), key=lambda entry: entry["J"])
