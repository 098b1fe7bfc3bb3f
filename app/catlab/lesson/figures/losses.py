"""Chapters 6 and 7: the fine for one answer, and its mean over many."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from catlab.core import model
from catlab.core.model import Array
from catlab.errors import InputError
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import add, calc, exp, ln, n, sigma
from catlab.lesson.charts import axis, class_tone, draggable, mark
from catlab.lesson.figures.inputs import Inputs, Label, Probability
from catlab.lesson.sheet import Sheet, cells

LOSS_TABLE = ((1, 0.98), (1, 0.7), (1, 0.01), (0, 0.7))
MOST_EXAMPLES = 8
TUNED_X, TUNED_Y = np.array([0.9, 0.6, 0.4]), np.array([1, 1, 0])
LOWEST_W, HIGHEST_W = -2, 8


def _curve(y: int, top: float) -> Array:
    """Rows of (ŷ, L), closest together where the loss is steep."""
    z = np.linspace(-top, top, 61)
    return np.column_stack([model.sigmoid(z), model.loss(z, np.array(y))])


class Chance(Inputs):
    p: Annotated[float, Field(ge=0.01, le=1)] = 0.4


def logarithm(sheet: Sheet, given: Chance) -> None:
    p, fine = given.p, -math.log(given.p)
    sheet.line("fine", N_("The fine"), calc(-ln(p)))
    sheet.line("back", N_("Check: this exponent gives $p$ back"), calc(exp(-fine)))
    sheet.line("half", N_("At half the probability"), calc(-ln(p / 2)))
    curve = _curve(1, 5)
    sheet.chart(
        N_("The less expected, the larger the fine"),
        axis("p", 0, 1),
        axis("−ln p", 0, 5),
        mark("line", curve[:, 0], curve[:, 1], "loss"),
        mark("dashed", [p, p, 0], [0, fine, fine], "muted"),
        draggable(mark("dot", p, fine, "loss", sheet.plain(fine)), ("p", ""), on=curve),
    )


class Guess(Inputs):
    p: Probability = 0.7
    y: Label = 1


def loss(sheet: Sheet, given: Guess) -> None:
    p, y = given.p, given.y
    sheet.line("general", "", r"L = -[y \ln \hat y + (1 - y) \ln (1 - \hat y)]")
    L = worked.loss(sheet, p, y)
    other = -ln(1 - n(p) if y else p)
    if p != 0.5:
        label = N_("The loss when wrong, divided by the loss when right")
        sheet.line("ratio", label, calc(n(max(L, other.value)) / min(L, other.value), decimals=1))
    Y, P = np.array(LOSS_TABLE).T
    rows = [[r"$\hat y$", *cells(*P)], ["$L$", *cells(*model.loss(worked.logit(P), Y))]]
    sheet.table("table", ["$y$", *cells(*Y)], rows)
    top = max(5, 1.05 * L)
    curves = {label: _curve(label, top) for label in (1, 0)}
    names = {1: "y = 1:  −ln ŷ", 0: "y = 0:  −ln(1 − ŷ)"}
    sheet.chart(
        N_("The loss for each label"),
        axis("ŷ", 0, 1),
        axis("L", 0, top),
        *(
            mark("line" if k == y else "dashed", curve[:, 0], curve[:, 1], class_tone(k), names[k])
            for k, curve in curves.items()
        ),
        mark("thin", [p, p], [0, max(L, other.value)], "yhat"),
        mark("ring", p, other.value, class_tone(1 - y)),
        draggable(mark("dot", p, L, "loss", f"L = {sheet.plain(L)}"), ("p", ""), on=curves[y]),
    )


class Guesses(Inputs):
    p: Annotated[list[Probability], Field(min_length=1, max_length=MOST_EXAMPLES)] = Field(
        [0.7] * 3
    )
    y: Annotated[list[Label], Field(min_length=1, max_length=MOST_EXAMPLES)] = Field([1, 0, 1])


def _losses_chart(sheet: Sheet, L: Array, labels: Array, J: float, least_top: float) -> None:
    places, ends = np.arange(1, len(L) + 1), [0.4, len(L) + 0.6]
    sheet.chart(
        N_("Each example's loss, and their mean"),
        axis(sheet.words(N_("example")), ends[0], ends[1], whole=True),
        axis("L", 0, max(least_top, 1.15 * L.max())),
        *(
            mark("bar", places[labels == y], L[labels == y], class_tone(y), f"y = {y}")
            for y in (1, 0)
        ),
        mark("dashed", ends, [J, J], "loss", f"J = {sheet.plain(J)}"),
    )


def cost(sheet: Sheet, given: Guesses) -> None:
    if len(given.p) != len(given.y):
        raise InputError("Each prediction needs one label.")
    L, J = worked.cost(sheet, given.p, given.y)
    marks = []
    for i, (p, y) in enumerate(zip(given.p, given.y, strict=True)):
        marks += [
            mark("line", [i + 1] * 2, [y, p], class_tone(y)),
            mark("ring", i + 1, y, class_tone(y)),
            draggable(mark("dot", i + 1, p, "yhat"), ("", f"p.{i}")),
        ]
    examples = axis(sheet.words(N_("example")), 0.4, len(L) + 0.6, whole=True)
    sheet.chart(N_("Predictions and labels"), examples, axis("ŷ", -0.1, 1.1), *marks)
    _losses_chart(sheet, L, np.array(given.y), J, 2.5)


class Weight(Inputs):
    w: Annotated[float, Field(ge=LOWEST_W, le=HIGHEST_W)] = 0


def tuning(sheet: Sheet, given: Weight) -> None:
    L = model.loss(given.w * TUNED_X, TUNED_Y)
    J = model.cost(L).item()
    for i, (x, y) in enumerate(zip(TUNED_X, TUNED_Y, strict=True), 1):
        a = sigma(n(given.w) * x)
        label = rf"$y^{{({i})}} = {y}$; $\hat y^{{({i})}} = {calc(a)}$"
        right = a.value if y else 1 - n(a.value)
        sheet.line(f"L{i}", label, f"L^{{({i})}} = {calc(-ln(right))}")
    sheet.line("J", "", f"J = {calc(add(L) / len(L))}")
    ws = np.linspace(LOWEST_W, HIGHEST_W, 51)
    costs = [model.cost(model.loss(w * TUNED_X, TUNED_Y)).item() for w in ws]
    point = mark("dot", given.w, J, "w", f"w = {sheet.plain(given.w)}")
    sheet.chart(
        N_("The cost for each weight"),
        axis("w", LOWEST_W, HIGHEST_W),
        axis("J", 0.4, 1.4),
        mark("line", ws, costs, "loss"),
        draggable(point, ("w", ""), on=np.column_stack([ws, costs])),
    )
    _losses_chart(sheet, L, TUNED_Y, J, 3.8)
