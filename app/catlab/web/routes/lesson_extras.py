"""What the lesson takes in and hands out besides its figures."""

from fastapi import APIRouter, UploadFile

from catlab.lesson.figures.pretrained import Seen, see
from catlab.web.context import TheLab
from catlab.web.uploads import uploaded_picture

router = APIRouter(prefix="/api/lesson", tags=["lesson"])


@router.post("/encoded")
async def encode_own_picture(file: UploadFile, lab: TheLab) -> Seen:
    """A picture's first maps and its features. It is not kept."""
    picture = await uploaded_picture(file, lab.pools)
    return await lab.pools.figure(lambda: see(lab.home.encoder.load(), picture.sharpest))
