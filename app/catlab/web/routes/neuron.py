"""What only one neuron can show: a weight, a flipped verdict, the first step, the bowl."""

from typing import Annotated, cast

import numpy as np
from fastapi import APIRouter, Path
from typing_extensions import TypedDict

from catlab.core import model
from catlab.core.examples import SIDE, Picture
from catlab.core.linear import insights, spaces
from catlab.core.linear.neuron import NeuronView
from catlab.core.model import Array
from catlab.data.pictures.render import signed_picture
from catlab.errors import ConflictError
from catlab.live.runs.protocol import Series, encoded
from catlab.live.runs.run import Run
from catlab.live.runs.snapshot import Snapshot, series
from catlab.web.context import OwnRun, TheLab
from catlab.web.picture_body import PictureBody

router = APIRouter(prefix="/api/runs/{run_id}", tags=["looking inside"])

STRONGEST_PULLS = 6
STRONGEST_INFLUENCES = 4
Coordinate = Annotated[int, Path(ge=0, lt=SIDE)]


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


class Influence(TypedDict):
    picture: int
    y: int
    term: float  # what it adds to z
    alike: bool  # it differs from the mean picture in the same way, not in the opposite one


class Camp(TypedDict):
    """The training pictures whose terms have one sign."""

    strongest: list[Influence]
    others: float  # the sum of the remaining terms


class InfluenceParts(TypedDict):
    """z = both camps' terms + plain + start."""

    pictures_for: Camp
    pictures_against: Camp
    plain: float  # z of the mean picture at this one's brightness and contrast
    start: float  # from a random start or a loaded model


class InfluenceReport(TypedDict):
    step: int
    parts: InfluenceParts | None  # None with more than `limit` training pictures
    limit: int


class Flip(TypedDict):
    pixels: str | None  # None when no picture gets the other verdict


def _view(at: Snapshot) -> NeuronView:
    insights.as_pixel_neuron(at.learner)
    return cast("NeuronView", at.view)


def _features(row: int, column: int) -> slice:
    first = (row * SIDE + column) * 3
    return slice(first, first + 3)


@router.get("/pixels/{row}/{column}")
async def inspect_pixel(
    row: Coordinate, column: Coordinate, run: OwnRun, step: int | None = None
) -> PixelReport:
    """One pixel's three weights, their update, and the pictures that pull on them most."""
    return await run.compute(lambda at: _pixel_report(at, _features(row, column), run), step)


def _pixel_report(at: Snapshot, features: slice, run: Run) -> PixelReport:
    learner, view, alpha = at.learner, _view(at), run.alpha_at(at.step)
    pulls = insights.pulls(insights.as_neuron(learner), view.z, at.step, features)
    strongest = np.argsort(-np.abs(pulls).sum(axis=1), kind="stable")[:STRONGEST_PULLS].tolist()
    w, dw = view.w[features], view.dw[features]
    return {
        "step": at.step,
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
    steps, weights = await run.compute(
        lambda at: insights.weight_trail(at.history, _features(row, column))
    )
    return [series(steps, channel) for channel in weights]


@router.post("/flip")
async def flip_verdict(
    body: PictureBody, run: OwnRun, lab: TheLab, step: int | None = None
) -> Flip:
    """The smallest change along w that gets a picture the other verdict."""
    pixels = (await body.picture(run, lab)).pixels
    flipped = await run.compute(
        lambda at: insights.smallest_flip(_view(at).w, at.view.b, pixels), step
    )
    return {"pixels": None if flipped is None else encoded(flipped.tobytes())}


@router.post("/influences")
async def find_influences(
    body: PictureBody, run: OwnRun, lab: TheLab, step: int | None = None
) -> InfluenceReport:
    """The training pictures that did most for and against the verdict on any picture."""
    picture = await body.picture(run, lab)
    return await run.compute(lambda at: influences_on(picture, at), step)


def influences_on(picture: Picture, at: Snapshot) -> InfluenceReport:
    return {
        "step": at.step,
        "parts": _influence_parts(at, picture),
        "limit": spaces.picture_space_limit(at.learner.problem),
    }


def _influence_parts(at: Snapshot, picture: Picture) -> InfluenceParts | None:
    found = insights.influences(insights.as_neuron(at.learner), at.state, picture)
    if found is None:
        return None

    def camp(sizes: Array) -> Camp:
        members = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 0)]
        return {
            "strongest": [
                {
                    "picture": i,
                    "y": int(at.learner.Y[i]),
                    "term": found.terms[i],
                    "alike": bool(found.likeness[i] > 0),
                }
                for i in members[:STRONGEST_INFLUENCES].tolist()
            ],
            "others": found.terms[members[STRONGEST_INFLUENCES:]].sum(),
        }

    return {
        "pictures_for": camp(found.terms),
        "pictures_against": camp(-found.terms),
        "plain": found.plain,
        "start": found.start,
    }


@router.get("/means")
async def class_means(run: OwnRun) -> Means:
    """Each class's mean picture, and the first step from w = 0, which is made of them."""
    learner = insights.as_pixel_neuron(run.learner)
    means = await run.compute(lambda at: insights.class_means(learner))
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
    if run.reached < 2:
        raise ConflictError("Take a few steps first: the slice is laid through the run's path.")
    found = await run.compute(lambda at: insights.bowl(at.history))
    return {
        "u": found.u.tolist(),
        "v": found.v.tolist(),
        "cost": found.cost.tolist(),
        "steps": found.steps,
        "path": found.path.tolist(),
        "held": found.held,
    }
