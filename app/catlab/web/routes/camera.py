"""The camera's page, and the model that its takes teach."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Path, Request, Response, UploadFile
from fastapi.responses import HTMLResponse
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core.recipe import DEFAULT_STEPS
from catlab.core.sight import PIXELS, Pretrained
from catlab.data.names import fold
from catlab.errors import InputError, TooLargeError
from catlab.live import takes
from catlab.live.runs.protocol import encoded
from catlab.store.datasets import DatasetEntry
from catlab.store.names import clean_name
from catlab.web.context import HOST_ONLY, Asker, Body, TheLab
from catlab.web.rendering import page
from catlab.web.routes.verdicts import Look, votes_on
from catlab.web.uploads import uploaded_picture

router = APIRouter(tags=["camera"])


async def _own_reel(reel_id: str, lab: TheLab, visitor: Asker) -> takes.Reel:
    return lab.reels.get(reel_id, visitor.id)


OwnReel = Annotated[takes.Reel, Depends(_own_reel)]
TakeNumber = Annotated[int, Path(ge=0, le=1_000_000)]


class Names(Body):
    name: str = Field(description="Of the dataset. It is numbered if it is taken.")
    classes: tuple[str, str] = Field(description="The names of y = 0 and y = 1.")


class NewReel(TypedDict):
    id: str
    pretrained: bool  # whether its model sees features, not pixels


class Scored(TypedDict):
    y: list[int]
    z: list[float]


class Training(TypedDict):
    train: Scored
    test: Scored  # the last quarter of each take


@router.get("/camera", response_class=HTMLResponse)
async def camera_page(request: Request) -> Response:
    limits = {"take": takes.TAKE_FRAMES, "all": takes.MAX_FRAMES, "held": takes.HELD_OUT}
    return page(request, "camera.html", frames=limits)


@router.post("/api/reels", status_code=201)
async def start_reel(lab: TheLab, visitor: Asker) -> NewReel:
    """A place in memory for takes, which only its maker can reach."""
    store = lab.home.encoder
    encoder = await lab.work(lambda: store.load() if store.present else None)
    sight = Pretrained(lambda: encoder) if encoder else PIXELS
    return {"id": lab.reels.start(visitor.id, sight).id, "pretrained": encoder is not None}


@router.post("/api/reels/{reel_id}/takes/{number}", status_code=204)
async def add_take(
    number: TakeNumber,
    y: Annotated[int, Form(ge=0, le=1)],
    file: list[UploadFile],
    reel: OwnReel,
    lab: TheLab,
) -> None:
    """Frames of one class, in order. Sending a number again replaces that take."""
    if len(file) > takes.TAKE_FRAMES:
        raise TooLargeError("A take has at most {most} frames.", most=takes.TAKE_FRAMES)
    # A job for each frame, so that other guests do not wait for a whole take's features.
    kept = [await lab.work(reel.to_keep, await uploaded_picture(each, lab.pools)) for each in file]
    await lab.work(reel.add, number, y, kept)


@router.delete("/api/reels/{reel_id}/takes/{number}", status_code=204)
async def drop_take(number: TakeNumber, reel: OwnReel, lab: TheLab) -> None:
    await lab.work(reel.drop, number)


@router.post("/api/reels/{reel_id}/train")
async def train_on_takes(reel: OwnReel, lab: TheLab) -> Training:
    def work() -> Training:
        taught = reel.train()
        train, test = (
            [take.y for take in taught.takes for _ in take.pictures[take.rows(held_out)]]
            for held_out in (False, True)
        )
        return {
            "train": {"y": train, "z": taught.view.z.tolist()},
            "test": {"y": test, "z": taught.view.test_z.tolist()},
        }

    return await lab.work(work)


@router.post("/api/reels/{reel_id}/look")
async def judge_by_takes(file: UploadFile, reel: OwnReel, lab: TheLab) -> Look:
    predictor = reel.taught.predictor
    frame = await uploaded_picture(file, lab.pools)
    votes = await lab.work(votes_on, frame, predictor, DEFAULT_STEPS)
    return {**votes, "pixels": encoded(frame.pixels.tobytes())}


@router.post("/api/reels/{reel_id}/save", status_code=201, dependencies=HOST_ONLY)
def save_takes(body: Names, reel: OwnReel, lab: TheLab) -> DatasetEntry:
    """Keep the takes that were last trained on as a dataset. Only this writes frames to disk."""
    zero, one = map(clean_name, body.classes)
    if fold(zero) == fold(one):
        raise InputError("Give the two things different names.")
    store = lab.home.datasets
    return store.add(store.free_name(clean_name(body.name)), reel.dataset((zero, one)))


@router.delete("/api/reels/{reel_id}", status_code=204)
async def forget_reel(reel: OwnReel, lab: TheLab) -> None:
    lab.reels.drop(reel)
