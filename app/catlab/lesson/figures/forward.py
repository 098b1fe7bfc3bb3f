"""Chapters 4 and 5: from a few features to a prediction."""

from typing import Annotated

import numpy as np
from pydantic import Field

from catlab.core import model
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import add, calc, dot, n
from catlab.lesson.charts import Mark, Tone, axis, class_tone, draggable, mark
from catlab.lesson.figures.inputs import THREE, Feature, Inputs, Label, Signed
from catlab.lesson.numbers import listed, matrix, size
from catlab.lesson.sheet import Sheet, cells

SIGMOID_TABLE = (-5, -2, 0, 2, 5)
WALK = (N_("sun"), N_("wind"), N_("free time"))
# The heights of three votes, b and z. No whole number lies on this axis, so it has no ticks.
ROWS, ROW_AXIS = (0.83, 0.64, 0.45, 0.26, 0.07), axis("", 0.02, 0.98, whole=True)
BAR = 0.025  # half a bar's thickness


class TwoExamples(Inputs):
    first: Annotated[list[Feature], THREE] = Field([0.5, 0.3, 0.9])
    second: Annotated[list[Feature], THREE] = Field([1.0, 0.2, 0.4])
    y: Annotated[list[Label], Field(min_length=2, max_length=2)] = Field([1, 0])


def stack(sheet: Sheet, given: TwoExamples) -> None:
    X, Y = np.column_stack([given.first, given.second]), np.array([given.y])
    label = N_("Shape ${shape}$")
    sheet.line("X", label, f"X = {matrix(X)}", shape=size(*X.shape))
    sheet.line("Y", label, f"Y = {matrix(Y)}", shape=size(*Y.shape))
    first = mark("line", [1, 2, 3], given.first, "x", "x⁽¹⁾")
    second = mark("dashed", [1, 2, 3], given.second, "ink", "x⁽²⁾")
    sheet.chart(
        N_("Each line becomes a column"),
        axis(sheet.words(N_("feature")), 0.6, 3.4, whole=True),
        axis("x", 0, 1.1),
        draggable(first, *(("", f"first.{j}") for j in range(3))),
        draggable(second, *(("", f"second.{j}") for j in range(3))),
    )


class Neuron(Inputs):
    x: Annotated[list[Feature], THREE] = Field([0.5, 0.3, 0.9])
    w: Annotated[list[Signed], THREE] = Field([1.2, -0.4, 2.0])
    b: Signed = -0.9


def _bar(start: float, end: float, row: float, tone: Tone) -> list[Mark]:
    xs, ys = [start, end, end, start, start], row + BAR * np.array([-1, -1, 1, 1, -1])
    return [mark("region", xs, ys, tone), mark("line", xs, ys, tone)]


def votes(sheet: Sheet, given: Neuron) -> None:
    today = N_("Today's sun, wind and free time")
    sheet.line("x", today, f"x = [{listed(given.x)}]")
    cast = [*np.multiply(given.w, given.x), given.b]
    z = round(add(cast).value, 12)
    tex = calc(dot(given.w, given.x) + given.b, add(cast), n(z), decimals=4)
    sheet.line("z", N_("Multiply each feature by its weight, then add up"), f"z = {tex}")
    if z > 0:
        sheet.say("verdict", N_("Above zero: **go for a walk**."))
    else:
        sheet.say("verdict", N_("Not above zero: **stay at home**."))

    names = [f"{sheet.words(word)}: w{index}" for word, index in zip(WALK, "₁₂₃", strict=True)]
    fields, values = ("w.0", "w.1", "w.2", "b"), [*given.w, given.b]
    handles = []
    rows = np.linspace(ROWS[0], ROWS[-1], len(fields))
    for name, field, value, row in zip([*names, "b"], fields, values, rows, strict=True):
        tone: Tone = "b" if field == "b" else "w"
        handle = mark("dot", value, row, tone, f"{name} = {sheet.plain(value)}")
        handles += [mark("line", [0, value], [row, row], tone), draggable(handle, (field, ""))]
    reach = max(6, *map(abs, values))
    sheet.chart(N_("The weights and the bias"), axis("", -reach, reach), ROW_AXIS, *handles)

    ends = np.cumsum([0, *cast])
    bars = []
    for vote, start, end, row, below in zip(cast, ends, ends[1:], ROWS, ROWS[1:], strict=False):
        side, signed = class_tone(vote > 0), "+" * int(vote > 0) + sheet.plain(vote, 4)
        bars += [*_bar(start, end, row, side), mark("dot", end, row, side, signed)]
        bars.append(mark("thin", [end, end], [row, below], "muted"))
    bars += [*_bar(0, z, ROWS[-1], "z"), mark("dot", z, ROWS[-1], "z", f"z = {sheet.plain(z, 4)}")]
    across = axis("z", min(-2, ends.min() - 0.5), max(4, ends.max() + 0.5))
    sheet.chart(N_("The votes add up"), across, ROW_AXIS, *bars)


def _halves(sheet: Sheet, middle: float, reach: float) -> list[Mark]:
    """A sigmoid that crosses one half at `middle`, each side in its answer's colour."""
    left, right = np.linspace(-reach, middle, 50), np.linspace(middle, reach, 50)
    return [
        mark("line", left, model.sigmoid(left - middle), "y0", sheet.words(N_("not cat"))),
        mark("line", right, model.sigmoid(right - middle), "y1", sheet.words(N_("cat"))),
    ]


def prediction(sheet: Sheet, given: Neuron) -> None:
    z = worked.weighted_sum(sheet, given.x, given.w, given.b)
    a = worked.sigmoid(sheet, z)
    if z == 0:
        sheet.say("verdict", N_("Exactly one half: the model **does not know**."))
    elif model.verdict(np.array(z)):
        sheet.say("verdict", N_("Above one half, so the answer is **cat**."))
    else:
        sheet.say("verdict", N_("Below one half, so the answer is **not cat**."))
    total, threshold = z - given.b, -given.b
    reach = max(7, 1.15 * abs(total), 1.15 * abs(threshold))
    sheet.chart(
        N_("The bias moves the threshold"),
        axis(sheet.words(N_("sum of the votes, wᵀx")), -reach, reach),
        axis("ŷ", 0, 1),
        *_halves(sheet, threshold, reach),
        mark("dashed", [threshold] * 2, [0, 1], "b", sheet.words(N_("threshold, −b"))),
        mark("dot", total, a, "yhat", f"ŷ = {sheet.plain(a)}"),
    )


class Score(Inputs):
    z: Signed = 2


def sigmoid(sheet: Sheet, given: Score) -> None:
    z, a = given.z, worked.sigmoid(sheet, given.z)
    reach = max(6, abs(z))
    zs = np.linspace(-reach, reach, 61)
    point = mark("dot", z, a, "yhat", f"σ({sheet.plain(z)})")
    sheet.chart(
        N_("The sigmoid"),
        axis("z", -reach, reach),
        axis("ŷ", 0, 1),
        *_halves(sheet, 0, reach),
        mark("dashed", [z, z], [0, a], "z"),
        mark("dashed", [z, -reach], [a, a], "yhat"),
        draggable(point, ("z", ""), on=np.column_stack([zs, model.sigmoid(zs)])),
    )
    row = [r"$\sigma(z)$", *cells(*map(worked.sigma, SIGMOID_TABLE))]
    sheet.table("table", ["$z$", *cells(*SIGMOID_TABLE)], [row])
