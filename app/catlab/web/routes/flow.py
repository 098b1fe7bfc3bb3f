"""One picture's way through a network: forward to z, and its error back to the weights."""

from typing import NotRequired

import numpy as np
from fastapi import APIRouter
from typing_extensions import TypedDict

from catlab.core import model, network
from catlab.core.examples import Picture
from catlab.core.layered import NetworkView
from catlab.errors import ConflictError
from catlab.live.runs.protocol import Tiles
from catlab.live.runs.snapshot import Snapshot
from catlab.live.runs.wiring import tiles
from catlab.web.context import OwnRun, TheLab
from catlab.web.picture_body import PictureBody

router = APIRouter(prefix="/api/runs/{run_id}", tags=["looking inside"])


class Flow(TypedDict):
    """z = the sum of `adds` + b."""

    step: int
    sums: list[list[float]]  # each hidden unit's own z; it fires when that is positive
    outputs: list[list[float]]  # each hidden unit's a
    adds: list[float]  # w·a, for each unit of the last hidden layer
    b: float
    z: float
    p: float
    weights: NotRequired[Tiles]  # W₁ with its random start, when asked for


class Backflow(TypedDict):
    picture: int
    y: int
    flow: Flow
    dz: float
    signals: list[list[float]]  # each hidden unit's own dz, for this picture
    batch: int  # how many pictures the step learns from
    nudges: Tiles  # dW₁, from all of them


def _network(at: Snapshot) -> NetworkView:
    if not isinstance(at.view, NetworkView):
        raise ConflictError("Only a network has hidden units.")
    return at.view


def _flow(at: Snapshot, picture: Picture) -> Flow:
    classifier = _network(at).predictor(("", ""))
    (*sums, z), outputs = classifier.flow(classifier.sight.of(picture))
    return {
        "step": at.step,
        "sums": [Z[:, 0].tolist() for Z in sums],
        "outputs": [A[:, 0].tolist() for A in outputs],
        "adds": (classifier.layers[-1].W[0] * outputs[-1][:, 0]).tolist(),
        "b": at.view.b,
        "z": z.item(),
        "p": model.sigmoid(z).item(),
    }


@router.post("/flow")
async def flow_forward(
    body: PictureBody, run: OwnRun, lab: TheLab, step: int | None = None, weights: bool = False
) -> Flow:
    """What each unit of a network makes of any picture, and what it adds to z."""
    picture = await body.picture(run, lab)

    def work(at: Snapshot) -> Flow:
        flow = _flow(at, picture)
        if weights:
            flow["weights"] = tiles(at.view.pictures())
        return flow

    return await run.compute(work, step)


@router.get("/backflow")
async def flow_back(run: OwnRun, picture: int = 0, step: int | None = None) -> Backflow:
    """One picture's part in a step. If the step does not learn from `picture`, it takes another."""
    learner = run.learner

    def work(at: Snapshot) -> Backflow:
        view, rows = _network(at), learner.batch_rows(at.step).tolist()
        row = picture if picture in rows else min(rows)
        flow = _flow(at, learner.example(row))
        dz = learner.loss_slope(np.array([[flow["p"]]]), learner.Y[row : row + 1])
        hidden = [np.array(A)[:, None] for A in flow["outputs"]]
        activation = network.ACTIVATIONS[learner.recipe.activation]
        signals = network.backward(view.layers()[1:], hidden, dz, activation)
        return {
            "picture": row,
            "y": int(learner.Y[row]),
            "flow": flow,
            "dz": dz.item(),
            "signals": [dZ[:, 0].tolist() for dZ in signals[:-1]],
            "batch": len(rows),
            "nudges": tiles(learner.sight.drawn(view.gradients()[0].W)),
        }

    return await run.compute(work, step)
