"""Any model's verdict on any picture, and the votes behind it."""

from fastapi import APIRouter, UploadFile
from typing_extensions import TypedDict

from catlab.core.examples import Picture
from catlab.core.predictor import Predictor
from catlab.live.runs.protocol import Series, Typed, encoded, typed
from catlab.live.runs.snapshot import series
from catlab.web.context import OwnRun, TheLab
from catlab.web.picture_body import PictureBody
from catlab.web.uploads import uploaded_picture

router = APIRouter(prefix="/api/runs/{run_id}", tags=["looking inside"])


class Votes(TypedDict):
    """z = votes_for + votes_against + bias."""

    step: int
    z: float
    p: float  # the probability of y = 1
    label: str
    map: Typed  # what each part of the picture adds to z
    votes_for: float  # the sum of the map's positive values
    votes_against: float  # and of its negative ones
    bias: float


class Look(Votes):
    pixels: str  # the picture's 64·64·3 bytes in base64


def votes_on(picture: Picture, predictor: Predictor, step: int) -> Votes:
    prediction, votes = predictor.predict(picture), predictor.votes(picture)
    return {
        "step": step,
        "z": prediction.z,
        "p": prediction.p,
        "label": prediction.label,
        "map": typed(votes),
        "votes_for": votes[votes > 0].sum(),
        "votes_against": votes[votes < 0].sum(),
        "bias": prediction.z - votes.sum(),
    }


@router.post("/verdict")
async def count_votes(
    body: PictureBody, run: OwnRun, lab: TheLab, step: int | None = None
) -> Votes:
    """The verdict on any picture, and what each part of it adds to z."""
    picture = await body.picture(run, lab)
    return await run.compute(lambda at: votes_on(picture, at.predictor(run.classes), at.step), step)


@router.post("/look")
async def look(file: UploadFile, run: OwnRun, lab: TheLab, step: int | None = None) -> Look:
    """The same for a picture file, such as a camera's frame. It is not kept."""
    picture = await uploaded_picture(file, lab.pools)
    votes = await run.compute(
        lambda at: votes_on(picture, at.predictor(run.classes), at.step), step
    )
    return {**votes, "pixels": encoded(picture.pixels.tobytes())}


@router.post("/trail")
async def picture_trail(body: PictureBody, run: OwnRun, lab: TheLab) -> Series:
    """ŷ of any picture over the whole run."""
    picture = await body.picture(run, lab)
    return series(*await run.compute(lambda at: at.history.prediction_trail(picture)))
