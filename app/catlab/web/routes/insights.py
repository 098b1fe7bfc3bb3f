"""Looking inside a run: one weight, one picture, the gallery, the bowl, a race."""

from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Path, Query, Response
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core import model
from catlab.core.examples import PICTURE_SHAPE, SIDE
from catlab.core.learner import Outcomes
from catlab.core.linear import insights
from catlab.core.linear.neuron import NeuronView
from catlab.core.metrics import confusion
from catlab.core.recipe import check_alpha
from catlab.data.pictures.render import signed_picture
from catlab.errors import ConflictError
from catlab.live.runs import race
from catlab.live.runs.protocol import Card, Series, Typed, encoded, typed
from catlab.live.runs.run import Run
from catlab.live.runs.snapshot import Snapshot, series
from catlab.web.context import Body, OwnRun
from catlab.web.responses import Pixels, decoded, picture_response, sends

router = APIRouter(prefix="/api/runs/{run_id}", tags=["looking inside"])

GALLERY_SIZE = 48
STRONGEST_PULLS = 6
Coordinate = Annotated[int, Path(ge=0, lt=SIDE)]


class Picture(Body):
    pixels: Pixels


class Contestants(Body):
    alphas: Annotated[list[float], Field(min_length=1, max_length=5)] | None = None


class Pull(TypedDict):
    picture: int
    y: int
    terms: list[float]  # its part of dw for R, G and B


class PixelReport(TypedDict):
    step: int
    alpha: float
    w: list[float]  # R, G and B, like `dw` and `next`
    dw: list[float]
    next: list[float]
    pulls: list[Pull]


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
    map: Typed  # x·w for each pixel, its channels summed


class Gallery(TypedDict):
    step: int
    confusion: list[list[int]]  # rows are true labels, columns are answers
    matching: int
    pictures: list[Example]  # the highest losses, highest first


class Means(TypedDict):
    counts: list[int]
    means: list[str]  # the mean training picture of y = 0 and of y = 1, as bytes in base64
    first_step: str  # count₁·mean₁ − count₀·mean₀, with mid-grey for zero


class BowlReport(TypedDict):
    u: list[float]
    v: list[float]
    cost: list[list[float]]
    steps: list[int]
    path: list[list[float]]
    held: float


class Flip(TypedDict):
    pixels: str | None  # None when no picture gets the other verdict


async def _expanded(run: Run, moment: Snapshot) -> NeuronView:
    """The step's view, with its slow part done off the event loop."""

    def expand() -> NeuronView:
        view = insights.as_neuron(run.history.learner).view(moment.state, moment.step)
        _ = view.w
        return view

    return await run.allowance.requests.run(expand)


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


def _features(row: int, column: int) -> slice:
    first = (row * SIDE + column) * 3
    return slice(first, first + 3)


@router.get("/pictures/{picture}.png", **sends("image/png"))
async def get_thumbnail(picture: int, run: OwnRun) -> Response:
    """Training pictures are numbered from 0, and test pictures after them."""
    return picture_response(run.history.learner.picture(picture))


@router.get("/pictures/{picture}")
async def inspect_picture(picture: int, run: OwnRun, step: int | None = None) -> PictureReport:
    """x·w → z → ŷ → L → dz for one picture."""
    pixels, moment = run.history.learner.picture(picture), await run.snapshot_at(step)
    learner, view = run.history.learner, await _expanded(run, moment)
    test = picture >= learner.m
    first = learner.m if test else 0
    (example,) = _examples(learner.outcomes(view, test), [picture - first], first)
    return {
        **example,
        "step": moment.step,
        "b": view.b,
        "test": test,
        "pixels": encoded(pixels.tobytes()),
        "map": typed((pixels / 255 * view.w).reshape(PICTURE_SHAPE).sum(axis=2)),
    }


@router.get("/pixels/{row}/{column}")
async def inspect_pixel(
    row: Coordinate, column: Coordinate, run: OwnRun, step: int | None = None
) -> PixelReport:
    """One pixel's three weights, their update, and the pictures that pull on them most."""
    moment, features = await run.snapshot_at(step), _features(row, column)
    learner, view = run.history.learner, await _expanded(run, moment)
    alpha = run.history.record.alpha_at(moment.step)
    pulls = insights.pulls(insights.as_neuron(learner), view.z, moment.step, features)
    strongest = np.argsort(-np.abs(pulls).sum(axis=1), kind="stable")[:STRONGEST_PULLS].tolist()
    w, dw = view.w[features], view.dw[features]
    return {
        "step": moment.step,
        "alpha": alpha,
        "w": w.tolist(),
        "dw": dw.tolist(),
        "next": model.update(w, view.b, dw, view.db, alpha)[0].tolist(),
        "pulls": [
            {"picture": i, "y": int(learner.Y[i]), "terms": pulls[i].tolist()}
            for i in strongest
            if pulls[i].any()
        ],
    }


@router.get("/pixels/{row}/{column}/trail")
async def pixel_trail(row: Coordinate, column: Coordinate, run: OwnRun) -> list[Series]:
    """The R, G and B weights of one pixel over the whole run."""
    steps, weights = await run.allowance.requests.run(
        insights.weight_trail, run.history, _features(row, column)
    )
    return [series(steps, channel) for channel in weights]


@router.post("/trail")
async def picture_trail(body: Picture, run: OwnRun) -> Series:
    """ŷ of any picture over the whole run."""
    lane = run.allowance.requests
    return series(*await lane.run(run.history.prediction_trail, decoded(body.pixels)))


@router.post("/flip")
async def flip_verdict(body: Picture, run: OwnRun, step: int | None = None) -> Flip:
    """The smallest change along w that gets a picture the other verdict."""
    view = await _expanded(run, await run.snapshot_at(step))
    flipped = await run.allowance.requests.run(
        insights.smallest_flip, view.w, view.b, decoded(body.pixels)
    )
    return {"pixels": None if flipped is None else encoded(flipped.tobytes())}


@router.get("/gallery")
async def gallery(
    run: OwnRun,
    side: Literal["train", "test"] = "test",
    threshold: Annotated[float, Query(ge=0, le=1)] = 0.5,
    cell: Annotated[int | None, Query(ge=0, le=3, description="2·label + answer")] = None,
    step: int | None = None,
) -> Gallery:
    """The confusion matrix, and pictures by loss: all of them, or those in one of its cells."""
    moment, learner = await run.snapshot_at(step), run.history.learner

    def work() -> Gallery:
        table = learner.outcomes(moment.view, side == "test")
        rows = np.argsort(-table.L, kind="stable")
        if cell is not None:
            rows = rows[(2 * table.y + (table.p > threshold))[rows] == cell]
        first = learner.m if side == "test" else 0
        return {
            "step": moment.step,
            "confusion": confusion(table.p, table.y, threshold),
            "matching": len(rows),
            "pictures": _examples(table, rows[:GALLERY_SIZE].tolist(), first),
        }

    return await run.allowance.requests.run(work)


@router.get("/means")
async def class_means(run: OwnRun) -> Means:
    """Each class's mean picture, and the first step from w = 0, which is made of them."""
    learner = run.history.learner
    means = await run.allowance.requests.run(insights.class_means, learner)
    counts = np.bincount(learner.train.labels, minlength=2)
    return {
        "counts": counts.tolist(),
        "means": [encoded(np.rint(mean * 255).astype(np.uint8).tobytes()) for mean in means],
        "first_step": encoded(
            signed_picture(counts[1] * means[1] - counts[0] * means[0]).tobytes()
        ),
    }


@router.get("/bowl")
async def bowl(run: OwnRun) -> BowlReport:
    """J over the plane that best holds this run's path."""
    if run.history.reached < 2:
        raise ConflictError("Take a few steps first: the slice is laid through the run's path.")
    found = await run.allowance.requests.run(insights.bowl, run.history)
    return {
        "u": found.u.tolist(),
        "v": found.v.tolist(),
        "cost": found.cost.tolist(),
        "steps": found.steps,
        "path": found.path.tolist(),
        "held": found.held,
    }


@router.get("/card")
async def card(run: OwnRun) -> Card:
    """The run in brief, as of its last step, for comparing."""
    moment = await run.snapshot_at(run.history.reached)
    progress = run.progress(moment.step)
    return await run.allowance.requests.run(moment.card, progress)


@router.post("/race")
async def run_race(body: Contestants, run: OwnRun) -> list[Card]:
    """Several α from this run's start. The default is five, from too slow to far too large."""
    learner = run.history.learner
    alphas = body.alphas or race.usual_alphas(learner)
    for alpha in alphas:
        check_alpha(alpha)
    steps = race.affordable_steps(learner, run.plan.steps)
    lane = run.allowance.requests
    return [await lane.run(race.race, learner, alpha, steps) for alpha in alphas]
