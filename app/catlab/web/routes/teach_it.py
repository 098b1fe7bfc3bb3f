"""Giving a model the right answer. A working copy is kept on disk, so it is the host's alone."""

from typing import Literal

from fastapi import APIRouter
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core.metrics import Score
from catlab.live.runs.protocol import RunInfo, encoded
from catlab.live.runs.snapshot import Snapshot
from catlab.live.teach_it import Fate
from catlab.store.names import clean_name
from catlab.web.context import HOST_ONLY, Body, OwnRun, TheLab
from catlab.web.picture_body import PictureBody

router = APIRouter(prefix="/api/runs/{run_id}/teaching", tags=["teaching"], dependencies=HOST_ONLY)

AT_ONCE = 50


class RightAnswer(Body):
    pictures: list[PictureBody] = Field(max_length=AT_ONCE)
    label: Literal[0, 1]
    name: str | None = Field(None, description="For the working copy, if this makes it.")


class Offered(TypedDict):
    pixels: str
    fate: Fate
    p: float  # before


class Taught(TypedDict):
    run: RunInfo  # the one to go on with
    step: int  # of the run before, as is the score
    test: Score
    pictures: list[Offered]


class CopyReport(TypedDict):
    taught: int  # pictures in the dataset's working copy
    copy: str | None  # its name
    present: bool  # this run trains on it as it is now


@router.get("")
async def working_copy(run: OwnRun, lab: TheLab) -> CopyReport:
    copy = await lab.work(lab.home.copies.of, run.dataset.id)
    return {
        "taught": len(copy.answers) if copy else 0,
        "copy": copy.entry.name if copy else None,
        "present": copy is not None and copy.entry.id == run.dataset.id,
    }


@router.post("")
async def teach(body: RightAnswer, run: OwnRun, lab: TheLab) -> Taught:
    """Add pictures to the dataset's working copy, and train on it with the same recipe."""
    name = f"{run.dataset.name} +" if body.name is None else clean_name(body.name)
    pictures = [await picture.picture(run, lab) for picture in body.pictures]

    def judge(at: Snapshot) -> tuple[int, Score, list[float]]:
        predictor, test = at.predictor(run.classes), at.card(run.progress(at.step))["frame"]["test"]
        return at.step, test, [predictor.predict(picture).p for picture in pictures]

    step, test, before = await run.compute(judge)
    successor, fates = await lab.teaching.teach(run, pictures, body.label, name)
    return {
        "run": successor.info(),
        "step": step,
        "test": test,
        "pictures": [
            {"pixels": encoded(picture.pixels.tobytes()), "fate": fate, "p": p}
            for picture, fate, p in zip(pictures, fates, before, strict=True)
        ],
    }


@router.post("/undo")
async def undo_teaching(run: OwnRun, lab: TheLab) -> RunInfo:
    """Take back the working copy's last change, and train again."""
    return (await lab.teaching.undo(run)).info()
