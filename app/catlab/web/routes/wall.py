"""A class's photos as its teacher handles them."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field
from typing_extensions import TypedDict

from catlab.live.classroom import collecting
from catlab.live.classroom.photos import MAX_OFFERS
from catlab.live.runs.snapshot import Snapshot
from catlab.store.datasets import DatasetEntry
from catlab.store.rooms import Photo
from catlab.web.context import HOST_ONLY, Body, TheLab, TheRoom
from catlab.web.responses import picture_response, sends

router = APIRouter(prefix="/api/rooms/{code}", tags=["class: photos"], dependencies=HOST_ONLY)

Label = Annotated[int, Field(ge=0, le=1)]


class Naming(Body):
    classes: tuple[str, str] | None = Field(description="y = 0, then y = 1; null for the run's.")


class Screenful(Body):
    labels: dict[str, Label] = Field(max_length=MAX_OFFERS, description="By the photos' ids.")


class Relabelling(Body):
    label: Label


class Title(Body):
    name: str


class Approved(TypedDict):
    approved: int


class PhotoInfo(TypedDict):
    id: str
    classes: tuple[str, str]
    label: int


class WallPhoto(PhotoInfo):
    p: float | None  # None while the run is about other classes


def photo_info(photo: Photo) -> PhotoInfo:
    return {"id": photo.id, "classes": photo.classes, "label": photo.label}


@router.put("/classes", status_code=204)
async def name_classes(body: Naming, room: TheRoom, lab: TheLab) -> None:
    """Say what students are to send photos of. Earlier photos keep their own classes."""
    await collecting.name_classes(lab, room, body.classes)


@router.get("/offers")
async def list_offers(room: TheRoom) -> list[PhotoInfo]:
    """Photos that wait for approval, oldest first."""
    return [photo_info(photo) for photo in room.photos.offers.values()]


@router.get("/photos")
async def list_approved(room: TheRoom) -> list[PhotoInfo]:
    """Approved photos of any classes, oldest first."""
    return [photo_info(photo) for photo in room.photos.wall.values()]


@router.get("/wall")
async def list_wall(room: TheRoom) -> list[WallPhoto]:
    """Approved photos of the two classes that are being collected, by ŷ or else by label."""
    photos, run = room.photos.approved(room.photo_classes), room.run
    if room.photo_classes != run.classes:
        return [{**photo_info(p), "p": None} for p in sorted(photos, key=lambda p: -p.label)]

    def judge(at: Snapshot) -> list[WallPhoto]:
        predictor = at.predictor(run.classes)
        judged = [(predictor.predict(photo.picture).p, photo) for photo in photos]
        judged.sort(key=lambda pair: -pair[0])
        return [{**photo_info(photo), "p": p} for p, photo in judged]

    return await run.compute(judge)


@router.post("/wall")
async def approve_photos(body: Screenful, room: TheRoom, lab: TheLab) -> Approved:
    """Hang exactly these waiting photos on the wall, all or none."""
    return {"approved": await collecting.approve(lab, room, body.labels)}


@router.get("/photos/{photo_id}.png", **sends("image/png"))
async def get_photo(photo_id: str, room: TheRoom) -> Response:
    return picture_response(room.photos.get(photo_id).pixels, cached=False)


@router.patch("/photos/{photo_id}", status_code=204)
async def relabel_photo(photo_id: str, body: Relabelling, room: TheRoom, lab: TheLab) -> None:
    """Correct a label. It does not approve the photo."""
    await collecting.relabel(lab, room, photo_id, body.label)


@router.delete("/photos/{photo_id}", status_code=204)
async def discard_photo(photo_id: str, room: TheRoom, lab: TheLab) -> None:
    await collecting.discard(lab, room, photo_id)


@router.post("/dataset", status_code=201)
async def save_wall(body: Title, room: TheRoom, lab: TheLab) -> DatasetEntry:
    """Keep the wall as a dataset, shown to this class only. A name that is taken gets a number."""
    return await collecting.keep_wall(lab, room, body.name)
