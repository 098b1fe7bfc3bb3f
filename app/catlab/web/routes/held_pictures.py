"""Uploaded pictures, held at the size that pretrained features need."""

from fastapi import APIRouter, UploadFile
from typing_extensions import TypedDict

from catlab.live.runs.protocol import encoded
from catlab.web.context import Asker, TheLab
from catlab.web.uploads import uploaded_picture

router = APIRouter(prefix="/api", tags=["features"])


class HeldPicture(TypedDict):
    id: str
    pixels: str  # its 64·64·3 bytes in base64


@router.post("/pictures", status_code=201)
async def hold_picture(file: UploadFile, lab: TheLab, visitor: Asker) -> HeldPicture:
    """Hold a picture in memory for its sender, until it has gone unused for ten minutes."""
    picture = await uploaded_picture(file, lab.pools)
    return {
        "id": lab.pictures.add(picture, visitor.id),
        "pixels": encoded(picture.pixels.tobytes()),
    }


@router.delete("/pictures/{picture_id}", status_code=204)
async def drop_picture(picture_id: str, lab: TheLab, visitor: Asker) -> None:
    lab.pictures.remove(picture_id, visitor.id)
