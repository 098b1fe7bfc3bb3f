"""What only a network can show: one of its units."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Path
from typing_extensions import TypedDict

from catlab.core import model
from catlab.core.layered import Network, NetworkView
from catlab.errors import ConflictError, NotFoundError
from catlab.live.runs.protocol import Typed, encoded, typed
from catlab.live.runs.snapshot import Snapshot
from catlab.web.context import OwnRun

router = APIRouter(prefix="/api/runs/{run_id}", tags=["looking inside"])

LARGEST_TERMS = 5
FAVOURITES = 12
FromZero = Annotated[int, Path(ge=0)]


class Term(TypedDict):
    input: int  # one of the picture's numbers, or a unit of the layer before
    x: float
    w: float
    dw: float


class Favourite(TypedDict):
    picture: int
    y: int
    a: float


class UnitReport(TypedDict):
    """z = the terms' x·w + others + b, and a is z after the bend."""

    step: int
    alpha: float
    w: Typed
    dw: Typed
    learnt: Typed | None  # in the first layer: w less its random start, which hides the pattern
    b: float
    db: float
    dead: bool
    pixels: str
    terms: list[Term]  # the largest in size first
    others: float
    z: float
    a: float
    favourites: list[Favourite]  # the training pictures with the highest a; none if a never varies


@router.get("/units/{layer}/{index}")
async def inspect_unit(
    layer: FromZero, index: FromZero, run: OwnRun, picture: int = 0, step: int | None = None
) -> UnitReport:
    """One unit and its arithmetic on a picture. After the hidden layers comes the output unit."""
    learner, pixels = run.learner, run.learner.picture(picture)

    def work(at: Snapshot) -> UnitReport:
        view, sizes = at.view, [*learner.recipe.hidden, 1]
        if not (isinstance(learner, Network) and isinstance(view, NetworkView)):
            raise ConflictError("Only a network has units to look into.")
        if layer >= len(sizes) or index >= sizes[layer]:
            raise NotFoundError("This network has no such unit.")
        w, b = (array[index] for array in view.layers()[layer])
        dw, db = (array[index] for array in view.gradients()[layer])
        X = learner.sight.of(learner.example(picture))
        sums, hidden = view.predictor(run.classes).flow(X)
        with np.errstate(over="ignore"):
            flow = [X.first()[:, None], *hidden, model.sigmoid(sums[-1])]
            answers = [*view.hidden, model.sigmoid(view.z[None])][layer][index]
        x, space = flow[layer][:, 0], learner.space
        order = np.argsort(-np.abs(x * w), kind="stable")
        highest = np.argsort(-answers, kind="stable")[:FAVOURITES]
        return {
            "step": at.step,
            "alpha": run.alpha_at(at.step),
            "w": typed(w),
            "dw": typed(dw),
            "learnt": None if layer else typed(w - space.weights(space.start)[index]),
            "b": b.item(),
            "db": db.item(),
            "dead": layer < len(hidden) and view.dead()[layer][index],
            "pixels": encoded(pixels.tobytes()),
            "terms": [
                {"input": i, "x": x[i], "w": w[i], "dw": dw[i]}
                for i in order[:LARGEST_TERMS].tolist()
            ],
            "others": (x * w)[order[LARGEST_TERMS:]].sum(),
            "z": sums[layer][index, 0],
            "a": flow[layer + 1][index, 0],
            "favourites": [
                {"picture": row, "y": int(learner.train.labels[row]), "a": answers[row]}
                for row in highest.tolist()
                if answers[row] > answers.min()
            ],
        }

    return await run.compute(work, step)
