"""Chapters 4 to 7: from a few features to the cost."""

from typing import Annotated

import numpy as np
from pydantic import Field

from catlab.core import model
from catlab.errors import InputError
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.charts import axis, class_tone, mark
from catlab.lesson.figures.inputs import THREE, Feature, Inputs, Label, Probability, Signed
from catlab.lesson.numbers import listed, matrix, num
from catlab.lesson.sheet import Sheet, cells

SIGMOID_TABLE = (-5, -2, 0, 2, 5)
LOSS_TABLE = ((1, 0.98), (1, 0.7), (1, 0.01), (0, 0.7))
MOST_EXAMPLES = 8


class TwoExamples(Inputs):
    first: Annotated[list[Feature], THREE] = Field([0.5, 0.3, 0.9])
    second: Annotated[list[Feature], THREE] = Field([1.0, 0.2, 0.4])
    y: Annotated[list[Label], Field(min_length=2, max_length=2)] = Field([1, 0])


def stack(sheet: Sheet, given: TwoExamples) -> None:
    X, Y = np.column_stack([given.first, given.second]), np.array([given.y])
    label = N_("Shape $({shape})$")
    sheet.line("X", label, f"X = {matrix(X)}", shape=listed(X.shape))
    sheet.line("Y", label, f"Y = {matrix(Y)}", shape=listed(Y.shape))


class Neuron(Inputs):
    x: Annotated[list[Feature], THREE] = Field([0.5, 0.3, 0.9])
    w: Annotated[list[Signed], THREE] = Field([1.2, -0.4, 2.0])
    b: Signed = -0.9


def _sigmoid_chart(sheet: Sheet, z: float, a: float) -> None:
    reach = max(6, 1.15 * abs(z))
    right = np.linspace(0, reach, 40)
    sheet.chart(
        N_("The sigmoid"),
        axis("z", -reach, reach),
        axis("ŷ", 0, 1),
        mark("line", -right, model.sigmoid(-right), "y0", sheet.words(N_("not cat"))),
        mark("line", right, model.sigmoid(right), "y1", sheet.words(N_("cat"))),
        mark("dashed", [z, z, -reach], [0, a, a], "muted"),
        mark("dot", z, a, label=f"ŷ = {sheet.plain(a)}"),
    )


def prediction(sheet: Sheet, given: Neuron) -> None:
    z = worked.weighted_sum(sheet, given.x, given.w, given.b)
    a = worked.sigmoid(sheet, z)
    if z == 0:
        sheet.say("verdict", N_("Exactly one half: the model **does not know**."))
    elif model.verdict(np.array(z)):
        sheet.say("verdict", N_("Above one half, so the answer is **cat**."))
    else:
        sheet.say("verdict", N_("Below one half, so the answer is **not cat**."))
    _sigmoid_chart(sheet, z, a)


class Score(Inputs):
    z: Signed = 2


def sigmoid(sheet: Sheet, given: Score) -> None:
    _sigmoid_chart(sheet, given.z, worked.sigmoid(sheet, given.z))
    row = [r"$\sigma(z)$", *cells(*map(worked.sigma, SIGMOID_TABLE))]
    sheet.table("table", ["$z$", *cells(*SIGMOID_TABLE)], [row])


class Guess(Inputs):
    p: Probability = 0.7
    y: Label = 1


def loss(sheet: Sheet, given: Guess) -> None:
    L = worked.loss(sheet, given.p, given.y)
    Y, P = np.array(LOSS_TABLE).T
    rows = [[r"$\hat y$", *cells(*P)], ["$L$", *cells(*model.loss(worked.logit(P), Y))]]
    sheet.table("table", ["$y$", *cells(*Y)], rows)
    top = max(5, 1.1 * L)
    z = np.linspace(-top, top, 61)
    curves = [
        mark(
            "line" if y == given.y else "dashed",
            model.sigmoid(z),
            model.loss(z, np.array(y)),
            class_tone(y),
            label,
        )
        for y, label in ((1, "y = 1:  −ln ŷ"), (0, "y = 0:  −ln(1 − ŷ)"))
    ]
    point = mark("dot", given.p, L, label=f"L = {sheet.plain(L)}")
    sheet.chart(N_("The loss for each label"), axis("ŷ", 0, 1), axis("L", 0, top), *curves, point)


class Guesses(Inputs):
    p: Annotated[list[Probability], Field(min_length=1, max_length=MOST_EXAMPLES)] = Field(
        [0.7] * 3
    )
    y: Annotated[list[Label], Field(min_length=1, max_length=MOST_EXAMPLES)] = Field([1, 0, 1])


def cost(sheet: Sheet, given: Guesses) -> None:
    if len(given.p) != len(given.y):
        raise InputError("Each prediction needs one label.")
    L, J = worked.cost(sheet, given.p, given.y)
    places, labels = np.arange(1, len(L) + 1), np.array(given.y)
    ends = [0.4, len(L) + 0.6]
    sheet.chart(
        N_("Each example's loss, and their mean"),
        axis(sheet.words(N_("example")), ends[0], ends[1], whole=True),
        axis("L", 0, max(1.5, 1.15 * L.max())),
        *(
            mark("bar", places[labels == y], L[labels == y], class_tone(y), f"y = {num(y)}")
            for y in (1, 0)
        ),
        mark("dashed", ends, [J, J], label=f"J = {sheet.plain(J)}"),
    )
