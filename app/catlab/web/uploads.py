"""An uploaded picture, read within its sender's allowance, and a model's verdict on it."""

from fastapi import UploadFile
from typing_extensions import TypedDict

from catlab.core.examples import Picture
from catlab.data.pictures.reader import read_both
from catlab.errors import TooLargeError
from catlab.live.large_photos import read_large_photo
from catlab.live.runs.protocol import encoded
from catlab.live.runs.run import Run
from catlab.live.runs.snapshot import Snapshot
from catlab.live.workers import Pools


class Verdict(TypedDict):
    step: int
    z: float
    p: float  # the probability of classes[1]
    label: str
    classes: tuple[str, str]
    pixels: str  # the 64·64·3 bytes that the model saw, in base64


async def uploaded_picture(file: UploadFile, pools: Pools) -> Picture:
    """Large photos queue apart, so that those which a browser has shrunk never wait for them."""
    allowance = pools.askers
    try:
        return await pools.work(
            read_both,
            file.file,
            max_bytes=allowance.picture_bytes,
            max_pixels=allowance.picture_pixels,
        )
    except TooLargeError:
        if allowance.large_photos is None:
            raise
        workers = allowance.large_photos
    return await workers.run(read_large_photo, file.file)


def verdict(picture: Picture, run: Run, snapshot: Snapshot) -> Verdict:
    classes = run.classes
    prediction = snapshot.predictor(classes).predict(picture)
    return {
        "step": snapshot.step,
        "z": prediction.z,
        "p": prediction.p,
        "label": prediction.label,
        "classes": classes,
        "pixels": encoded(picture.pixels.tobytes()),
    }
