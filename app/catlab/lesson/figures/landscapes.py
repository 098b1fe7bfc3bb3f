"""Chapters 8 and 9: a model with one weight, whose whole cost landscape fits on a map."""

from functools import cache, lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core import model
from catlab.core.learner import LOSSES
from catlab.core.model import Array
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import calc, n, sigma
from catlab.lesson.charts import Mark, axis, draggable, mark
from catlab.lesson.figures.inputs import Inputs, Label, Rate, Signed
from catlab.lesson.figures.marks import tangent
from catlab.lesson.numbers import listed, num, result
from catlab.lesson.sheet import Sheet

X = np.array([[-1.5, -1, 0.5, 0.5, 0.5, 1, 1, 8]])
Y = np.array([[1.0, 0, 1, 1, 1, 1, 1, 0]])
ALPHA = 1.0  # for both losses, so that nothing else differs
TITLES = {"squared": N_("Squared error"), "cross-entropy": N_("Cross-entropy")}
GOOD_START = (-2.0, 0.0)
W_AXIS, B_AXIS = axis("w", -3, 5), axis("b", -4, 5)
FULL_ROLL = 8000
AT_REST = 1e-7  # a slope this small no longer moves the third decimal
Weight = Annotated[float, Field(ge=W_AXIS["low"], le=W_AXIS["high"])]
Bias = Annotated[float, Field(ge=B_AXIS["low"], le=B_AXIS["high"])]


def cost_at(loss: str, points: Array) -> Array:
    """J at each (w, b) along the last axis."""
    return model.cost(LOSSES[loss][0](points[..., :1] * X[0] + points[..., 1:], Y[0]))


@lru_cache(maxsize=256)
def roll(loss: str, start: tuple[float, float], alpha: float, steps: int) -> Array:
    """The (w, b) of every step of descent, until the ball comes to rest."""
    w, b, path = np.array([[start[0]]]), start[1], [start]
    with np.errstate(over="ignore"):
        for _ in range(steps):
            dz = LOSSES[loss][1](model.sigmoid(model.weighted_sum(w, b, X)), Y)
            dw, db = model.gradient(X, dz)
            w, b = model.update(w, b, dw, db, alpha)
            path.append((w.item(), b))
            if abs(dw.item()) + abs(db) < AT_REST:
                break
    return np.array(path)


@cache
def bottom(loss: str) -> Array:
    lowest: Array = roll(loss, GOOD_START, ALPHA, FULL_ROLL)[-1]
    return lowest


class Terrain(TypedDict):
    w: list[float]
    b: list[float]
    costs: list[list[list[float]]]  # by loss, then by b, then by w


@cache
def terrain() -> Terrain:
    w = np.linspace(W_AXIS["low"], W_AXIS["high"], 65)
    b = np.linspace(B_AXIS["low"], B_AXIS["high"], 37)
    grid = np.stack(np.meshgrid(w, b), axis=-1)
    costs = [cost_at(loss, grid).round(4).tolist() for loss in TITLES]
    return {"w": w.tolist(), "b": b.tolist(), "costs": costs}


def _lowest_point(sheet: Sheet, loss: str) -> Mark:
    w, b = bottom(loss)
    return mark("ring", w, b, "action", sheet.words(N_("lowest point")))


def _start(w: float, b: float) -> Mark:
    return draggable(mark("dot", w, b, "w"), ("w", "b"))


class Drop(Inputs):
    w: Weight = 3
    b: Bias = -2
    steps: Annotated[int, Field(ge=1, le=FULL_ROLL)] = FULL_ROLL


def landscapes(sheet: Sheet, given: Drop) -> None:
    heights = []
    for loss in TITLES:
        path = roll(loss, (given.w, given.b), ALPHA, given.steps)
        J, least = cost_at(loss, np.array([path[-1], bottom(loss)]))
        if J - least < 1e-4:
            label = N_(r"{loss}, $\alpha = {alpha}$: **reached the bottom**")
        elif len(path) <= given.steps:
            label = N_(r"{loss}, $\alpha = {alpha}$: **stuck**")
        elif given.steps < FULL_ROLL:
            label = N_(r"{loss}, $\alpha = {alpha}$: still rolling")
        else:
            label = N_(r"{loss}, $\alpha = {alpha}$: **barely crawling** on a plateau")
        tex = rf"(w \sep b) \approx ({listed(path[-1])}) \to J {result(J, 4)}"
        sheet.line(loss, label, tex, loss=sheet.words(TITLES[loss]), alpha=num(ALPHA))
        shown = path[np.unique(np.geomspace(1, len(path), 70).round().astype(int)) - 1]
        heights.append(cost_at(loss, shown).round(4).tolist())
        sheet.chart(
            TITLES[loss],
            W_AXIS,
            B_AXIS,
            _start(given.w, given.b),
            _lowest_point(sheet, loss),
            mark("trail", shown[:, 0], shown[:, 1], label=sheet.words(N_("the ball's path"))),
        )
    sheet.stage["heights"] = heights


class Bend(Inputs):
    z: Signed = -2
    y: Label = 1


def curvature(sheet: Sheet, given: Bend) -> None:
    z, y, a = given.z, given.y, worked.sigma(given.z)
    k = a * (1 - a)
    sheet.line("a", "", rf"\hat y = {calc(sigma(z))}")
    tex = rf"k = \hat y (1 - \hat y) = {calc(n(a) * (1 - n(a)))}"
    sheet.line("cross-entropy", N_("Curvature of cross-entropy"), tex)
    tex = rf"k^2 + k (\hat y - y)(1 - 2 \hat y) = {calc(n(k) ** 2 + n(k) * (a - y) * (1 - 2 * a))}"
    sheet.line("squared", N_("Curvature of the squared error"), tex)
    zs = np.linspace(-6, 6, 61)
    for loss, top in (("cross-entropy", 6), ("squared", 0.6)):
        height, rise = LOSSES[loss]
        L, curve = float(height(np.array(z), np.array(y))), height(zs, np.array(y))
        sheet.chart(
            TITLES[loss],
            axis("z", -6, 6),
            axis("L", -top / 10, top),
            mark("line", zs, curve, "loss"),
            tangent(z, L, float(rise(np.array(a), np.array(y))), 4),
            draggable(mark("dot", z, L, "z"), ("z", ""), on=np.column_stack([zs, curve])),
        )


@cache
def _contours() -> list[Mark]:
    """A bowl rises along every ray from its bottom, so each ray crosses each level once."""
    centre = bottom("cross-entropy")
    angles, radii = np.linspace(0, 2 * np.pi, 73), np.geomspace(0.02, 30, 120)
    rays = np.column_stack([np.cos(angles), 3 * np.sin(angles)])
    heights = cost_at("cross-entropy", centre + rays[:, None] * radii[:, None])
    rings = (
        centre + rays * np.array([[np.interp(level, J, radii)] for J in heights])
        for level in (0.48, 0.56, 0.7, 0.9, 1.2, 1.6, 2.1, 2.7, 3.4)
    )
    return [mark("thin", ring[:, 0].round(2), ring[:, 1].round(2), "muted") for ring in rings]


class Walk(Inputs):
    w: Weight = 3
    b: Bias = -2
    alpha: Rate = 0.3
    steps: Annotated[int, Field(ge=1, le=200)] = 60


def bowl(sheet: Sheet, given: Walk) -> None:
    path = roll("cross-entropy", (given.w, given.b), given.alpha, given.steps)
    J, least = cost_at("cross-entropy", path), cost_at("cross-entropy", bottom("cross-entropy"))
    tex = rf"(w \sep b) \approx ({listed(path[-1])}) \to J {result(J[-1], 4)}"
    sheet.line("end", N_("Where the walk ends"), tex)
    if (np.diff(J) > 1e-9).any():
        sheet.say("verdict", N_("**Too large:** some steps jump over the valley and raise $J$."))
    elif J[-1] - least > 0.05:
        sheet.say("verdict", N_("**Too slow:** $J$ falls, but the bottom is still far away."))
    else:
        sheet.say("verdict", N_("**Just right:** $J$ falls at every step, nearly to the bottom."))
    sheet.chart(
        N_("The bowl from above"),
        W_AXIS,
        B_AXIS,
        _start(given.w, given.b),
        *_contours(),
        _lowest_point(sheet, "cross-entropy"),
        mark("trail", path[:, 0], path[:, 1], label=sheet.words(N_("the ball's path"))),
    )
    sheet.chart(
        N_("The cost at each step"),
        axis(sheet.words(N_("step")), 0, given.steps, whole=True),
        axis("J", 0, 1.1 * J.max()),
        mark("dashed", [0, given.steps], [least, least], "action", sheet.words(N_("lowest point"))),
        mark("line", np.arange(len(J)), J, "loss"),
    )
