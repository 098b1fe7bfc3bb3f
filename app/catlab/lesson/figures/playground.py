"""Chapter 14 live: a small network learns points on a plane. The page plays the run back."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from catlab.core import network
from catlab.core.model import Array
from catlab.core.network import Layer
from catlab.i18n import N_
from catlab.lesson.calc import calc, dot, sigma
from catlab.lesson.charts import axis, draggable, mark
from catlab.lesson.figures.inputs import Flag, Inputs
from catlab.lesson.figures.layers import BENDS, Bend
from catlab.lesson.figures.lines import XOR, dots, right_answers
from catlab.lesson.sheet import Sheet, cells

ALPHA = 0.5
STEPS = 400
STEPS_A_FRAME = 2
REACH = 2
RANDOM, ALIKE, ZEROS = range(3)

Place = Annotated[float, Field(ge=-REACH, le=REACH)]


def _spiralled(radii: Array) -> Array:
    """Points at these distances from the origin, spread evenly by the golden angle."""
    angles = np.arange(len(radii)) * np.pi * (3 - np.sqrt(5))
    return np.array([radii * np.cos(angles), radii * np.sin(angles)])


def _xor() -> tuple[Array, Array]:
    X = np.repeat(XOR, 12, axis=1) + np.random.RandomState(0).uniform(-0.6, 0.6, (48, 2)).T
    return X, (X[:1] * X[1:] < 0).astype(float)


def _ring() -> tuple[Array, Array]:
    shares = (np.arange(24) + 0.5) / 24
    X = np.hstack([_spiralled(0.75 * np.sqrt(shares)), _spiralled(1.35 + 0.4 * shares)])
    return X, np.repeat([[1.0, 0.0]], 24, axis=1)


SHAPES = [_xor(), _ring()]


class Run(Inputs):
    """Every setting is a choice of a few, so a class shares a few cached runs."""

    shape: Annotated[int, Field(ge=0, le=len(SHAPES) - 1)] = 0
    units: Annotated[int, Field(ge=1, le=8)] = 4
    bend: Bend = 2
    start: Annotated[int, Field(ge=RANDOM, le=ZEROS)] = RANDOM
    seed: Annotated[int, Field(ge=0, le=9)] = 0
    step: Annotated[int, Field(ge=0, le=STEPS)] = STEPS
    x1: Place = 0.5
    x2: Place = -0.5
    film: Flag = 1  # a page that has the run's frames need not get them again


class Twins(Run):
    shape: Annotated[int, Field(ge=0, le=len(SHAPES) - 1)] = 1
    units: Annotated[int, Field(ge=1, le=8)] = 3
    start: Annotated[int, Field(ge=RANDOM, le=ZEROS)] = ALIKE


@lru_cache(maxsize=256)
def _trained(shape: int, units: int, bend: int, start: int, seed: int) -> Array:
    """A row a step: J, the right answers, then W¹, b¹, W² and b², unrolled."""
    (X, Y), (activation, _) = SHAPES[shape], BENDS[bend]
    layers = network.start([2, units, 1], seed)
    if start != RANDOM:
        layers = [Layer(np.full_like(W, 0.5 if start == ALIKE else 0), b) for W, b in layers]
    rows = []
    for _step in range(STEPS + 1):
        right = right_answers(network.forward(layers, X, activation)[1], Y)
        numbers = [part.ravel() for layer in layers for part in layer]
        layers, J = network.step(layers, X, Y, ALPHA, activation)
        rows.append(np.concatenate([[J, right], *numbers]))
    return np.array(rows)


def _plane(sheet: Sheet, given: Run, *, probe: bool) -> list[Layer]:
    """Draws the examples, hands the run to the page, and returns the layers at this step."""
    run = _trained(given.shape, given.units, given.bend, given.start, given.seed)
    (X, Y), units = SHAPES[given.shape], given.units
    ring = draggable(mark("ring", given.x1, given.x2, "x"), ("x1", "x2"))
    sides = axis("x₁", -REACH, REACH), axis("x₂", -REACH, REACH)
    sheet.chart(N_("The network’s answers"), *sides, *dots(X, Y), *([ring] if probe else []))
    sheet.stage = {"now": run[given.step].round(3).tolist(), "all": Y.size}
    if given.film:
        sheet.stage |= {"frames": run[::STEPS_A_FRAME].round(3).tolist(), "every": STEPS_A_FRAME}
    W1, b1, W2, b2 = np.split(run[given.step, 2:], [2 * units, 3 * units, 4 * units])
    return [Layer(W1.reshape(units, 2), b1[:, None]), Layer(W2[None], b2[None])]


def playground(sheet: Sheet, given: Run) -> None:
    hidden, output = layers = _plane(sheet, given, probe=True)
    activation, written = BENDS[given.bend]
    x = [given.x1, given.x2]
    (_, A), z = network.forward(layers, np.array(x)[:, None], activation)
    first = dot(hidden.W[0], x) + hidden.b[0, 0]
    sheet.say("point", N_("At the point that you can drag"))
    sheet.line("z1", "", f"z_1 = {calc(first, decimals=2)}")
    sheet.line("a1", "", f"a_1 = {calc(written(first.value), decimals=2)}")
    sheet.line("z", "", f"z = {calc(dot(output.W.flat, A.flat) + output.b.item(), decimals=2)}")
    sheet.line("a", "", rf"\hat y = {calc(sigma(z.item()))}")


def twins(sheet: Sheet, given: Twins) -> None:
    hidden, output = _plane(sheet, given, probe=False)
    units = np.hstack([hidden.W, hidden.b, output.W.T])
    rows = [[str(i), *cells(*numbers)] for i, numbers in enumerate(units, 1)]
    sheet.table("table", [N_("Hidden unit"), "$w_1$", "$w_2$", "$b$", "$W^{[2]}$"], rows)
