"""Looking inside a run: a picture, the gallery, a race. These fit any model."""

from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query, Response
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core.learner import Outcomes
from catlab.core.metrics import confusion
from catlab.core.recipe import check_alpha
from catlab.live.runs import race
from catlab.live.runs.protocol import Card, Typed, encoded, typed
from catlab.live.runs.snapshot import Snapshot
from catlab.web.context import Body, OwnRun, TheLab
from catlab.web.responses import picture_response, sends

router = APIRouter(prefix="/api/runs/{run_id}", tags=["looking inside"])

GALLERY_SIZE = 48


class Contestants(Body):
    alphas: Annotated[list[float], Field(min_length=1, max_length=5)] | None = None


class Example(TypedDict):
    picture: int
    y: int
    z: float
    p: float
    L: float
    dz: float


class PictureReport(Example):
    step: int
    b: float
    test: bool
    pixels: str
    map: Typed  # what each part of the picture adds to z


class Gallery(TypedDict):
    step: int
    confusion: list[list[int]]  # rows are true labels, columns are answers
    matching: int
    pictures: list[Example]  # the highest losses, highest first


def _examples(table: Outcomes, rows: list[int], first: int) -> list[Example]:
    return [
        {
            "picture": first + row,
            "y": int(table.y[row]),
            "z": table.z[row],
            "p": table.p[row],
            "L": table.L[row],
            "dz": table.dz[row],
        }
        for row in rows
    ]


@router.get("/pictures/{picture}.png", **sends("image/png"))
async def get_thumbnail(picture: int, run: OwnRun) -> Response:
    """Training pictures are numbered from 0, and test pictures after them."""
    return picture_response(run.learner.picture(picture))


@router.get("/pictures/{picture}")
async def inspect_picture(picture: int, run: OwnRun, step: int | None = None) -> PictureReport:
    """x·w → z → ŷ → L → dz for one picture."""
    learner, pixels = run.learner, run.learner.picture(picture)
    test = picture >= learner.m
    first = learner.m if test else 0

    def work(at: Snapshot) -> PictureReport:
        (example,) = _examples(learner.outcomes(at.view, test), [picture - first], first)
        return {
            **example,
            "step": at.step,
            "b": at.view.b,
            "test": test,
            "pixels": encoded(pixels.tobytes()),
            "map": typed(at.predictor(run.classes).votes(learner.example(picture))),
        }

    return await run.compute(work, step)


@router.get("/gallery")
async def gallery(
    run: OwnRun,
    side: Literal["train", "test"] = "test",
    threshold: Annotated[float, Query(ge=0, le=1)] = 0.5,
    cell: Annotated[int | None, Query(ge=0, le=3, description="2·label + answer")] = None,
    step: int | None = None,
) -> Gallery:
    """The confusion matrix, and pictures by loss: all of them, or those in one of its cells."""
    learner = run.learner

    def work(at: Snapshot) -> Gallery:
        table = learner.outcomes(at.view, side == "test")
        rows = np.argsort(-table.L, kind="stable")
        if cell is not None:
            rows = rows[(2 * table.y + (table.p > threshold))[rows] == cell]
        first = learner.m if side == "test" else 0
        return {
            "step": at.step,
            "confusion": confusion(table.p, table.y, threshold),
            "matching": len(rows),
            "pictures": _examples(table, rows[:GALLERY_SIZE].tolist(), first),
        }

    return await run.compute(work, step)


@router.get("/card")
async def card(run: OwnRun) -> Card:
    """The run in brief, as of its last step, for comparing."""
    return await run.compute(lambda at: at.card(run.progress(at.step)), run.reached)


@router.post("/race")
async def run_race(body: Contestants, run: OwnRun, lab: TheLab) -> list[Card]:
    """Several α from this run's start. The default is five, from too slow to far too large."""
    learner = run.learner
    alphas = body.alphas or race.usual_alphas(learner)
    for alpha in alphas:
        check_alpha(alpha)
    steps = race.affordable_steps(learner, run.plan.steps)
    return [await lab.work(race.race, learner, alpha, steps) for alpha in alphas]
