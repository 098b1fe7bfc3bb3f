"""Chapters 8 to 10: a ball on the curve of J against one weight, with the bias held still."""

from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from catlab.core import model
from catlab.core.learner import LOSSES
from catlab.core.model import Array
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import add, calc, n
from catlab.lesson.charts import Mark, axis, class_tone, draggable, mark
from catlab.lesson.figures.inputs import Inputs
from catlab.lesson.figures.landscapes import TITLES, X, Y, cost_at
from catlab.lesson.figures.marks import bar, tangent
from catlab.lesson.numbers import given as typed
from catlab.lesson.numbers import listed, result
from catlab.lesson.sheet import Sheet

BIAS = 1.7  # this cut passes through the shallow dip and the bottom of the bowl
REACH = 3
SMALL_STEP = 0.001
FLAT = 0.003
HEIGHTS = {"squared": (0.05, 0.18), "cross-entropy": (0, 4)}
Weight = Annotated[float, Field(ge=-REACH, le=REACH)]


def _cost(loss: str, w: ArrayLike) -> Array:
    return cost_at(loss, np.stack(np.broadcast_arrays(w, BIAS), axis=-1))


def _signals(w: float) -> Array:
    return model.loss_slope(model.sigmoid(w * X + BIAS), Y)


def _bowl_slope(w: float) -> float:
    return float(model.gradient(X, _signals(w))[0].item())


def _hill(
    sheet: Sheet,
    loss: str,
    w: float,
    *marks: Mark,
    window: tuple[float, float, float, float] | None = None,
) -> None:
    """The curve, these marks, and the ball to drag."""
    left, right, low, high = window or (-REACH, REACH, *HEIGHTS[loss])
    ws = np.linspace(left, right, 121)
    J = _cost(loss, ws)
    ball = draggable(mark("dot", w, _cost(loss, w), "w"), ("w", ""), on=np.column_stack([ws, J]))
    curve = mark("line", ws, J, "loss")
    sheet.chart(TITLES[loss], axis("w", left, right), axis("J", low, high), ball, curve, *marks)


class Fit(Inputs):
    w: Weight = 1
    squared: Annotated[int, Field(ge=0, le=1)] = 1


def fit(sheet: Sheet, given: Fit) -> None:
    loss, w = "squared" if given.squared else "cross-entropy", given.w
    z, xs = w * X[0] + BIAS, np.linspace(-3, 9, 121)
    sheet.line("x", N_("Features"), f"x = [{listed(X.flat)}]")
    sheet.line("y", N_("Labels"), f"y = [{listed(Y.flat)}]")
    L = LOSSES[loss][0](z, Y[0])
    sheet.line("J", N_("The mean of the eight losses"), f"J = {calc(n(L.sum()) / len(L))}")
    sheet.line("far", N_("The orange's loss"), f"L^{{(8)}} {result(L[-1])}")
    _hill(sheet, loss, w)
    places, counts = np.unique(np.vstack([X, Y]).T, axis=0, return_counts=True)
    points = [  # twins are stacked, so that all eight show
        mark("dot", [x] * count, y + 0.1 * np.arange(count), class_tone(y))
        for (x, y), count in zip(places, counts, strict=True)
    ]
    misses = [mark("dashed", [x, x], [y, worked.sigma(w * x + BIAS)], "loss") for x, y in places]
    misses[0]["label"] = sheet.words(N_("miss"))
    sheet.chart(
        N_("Cats at y = 1, the rest at y = 0"),
        axis("x", -3, 9),
        axis("y", -0.1, 1.3),
        mark("line", xs, model.sigmoid(w * xs + BIAS), "yhat", "ŷ"),
        *misses,
        *points,
    )


class Ball(Inputs):
    w: Annotated[float, Field(ge=-1.5, le=2.3)] = -1


def slope(sheet: Sheet, given: Ball) -> None:
    w, moved = given.w, given.w + SMALL_STEP
    here, there = (float(_cost("squared", at)) for at in (w, moved))
    measured = (n(there) - here) / SMALL_STEP
    label = N_("Step from $w = {start}$ to ${end}$, and divide the change in $J$ by the step")
    sheet.line("slope", label, calc(measured), start=typed(w), end=typed(moved))
    if abs(measured.value) < FLAT:
        sheet.say("verdict", N_("**Almost zero:** the ground is level here."))
    elif measured.value > 0:
        sheet.say("verdict", N_("**Positive:** the curve climbs, so the ball would roll left."))
    else:
        sheet.say("verdict", N_("**Negative:** the curve falls, so the ball would roll right."))
    line = tangent(w, here, measured.value, 0.8, sheet.words(N_("tangent")))
    _hill(sheet, "squared", w, line, window=(-1.5, 2.3, 0.05, 0.13))


class Downhill(Inputs):
    w: Weight = 2.5
    alpha: Annotated[float, Field(ge=0.01, le=3)] = 0.8
    steps: Annotated[int, Field(ge=1, le=12)] = 1


def downhill(sheet: Sheet, given: Downhill) -> None:
    path = [given.w]
    for _ in range(given.steps):
        path.append(path[-1] - given.alpha * _bowl_slope(path[-1]))
    J = _cost("cross-entropy", path)
    old, new = path[-2:]
    dw = _bowl_slope(old)
    label = N_("The slope before step {number}")
    sheet.line("dw", label, rf"\dw {result(dw)}", number=given.steps)
    sheet.line("w", N_("Step against the slope"), worked.update_tex("w", old, given.alpha, dw, new))
    if J[-1] > J[-2]:
        sheet.say("verdict", N_("This step **jumped over** the bottom and raised $J$."))
    _hill(
        sheet,
        "cross-entropy",
        given.w,
        tangent(old, J[-2], dw, 1, sheet.words(N_("tangent"))),
        mark(
            "thin",
            np.repeat(path, 2)[1:],
            np.repeat(J, 2)[:-1],
            "w",
            sheet.words(N_("the ball's path")),
        ),
        mark("dot", path[1:], J[1:], "ink"),
    )


class Tug(Inputs):
    w: Annotated[float, Field(ge=-1.5, le=0)] = -0.1


def pulls(sheet: Sheet, given: Tug) -> None:
    w, dw = given.w, _bowl_slope(given.w)
    shares = (X * _signals(w))[0]
    label = N_(r"Add up $x \cdot \dz$ over the examples")
    sheet.line("sum", label, calc(add(shares), decimals=2))
    tex = rf"\dw = {calc(n(shares.sum()) / len(shares))}"
    sheet.line("dw", N_("Their mean is the slope of the tangent"), tex)
    line = tangent(w, float(_cost("cross-entropy", w)), dw, 0.3, sheet.words(N_("tangent")))
    _hill(sheet, "cross-entropy", w, line, window=(-1.5, 0, 0.4, 0.7))
    sheet.chart(
        N_("Each example's x · dz"),
        axis(sheet.words(N_("example")), 0.4, 8.6, whole=True),
        axis("", -2, 7),
        *(part for i, y in enumerate(Y[0]) for part in bar(i + 1, shares[i], class_tone(y))),
        mark("dashed", [0.4, 8.6], [dw, dw], "slope", sheet.words(N_("their mean, dw"))),
    )
