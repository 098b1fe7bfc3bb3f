"""Chapters 9 to 11: one step of descent, the chain rule, and every slope in one product."""

from typing import Annotated

import numpy as np
from pydantic import Field

from catlab.core import model
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import calc, dot, ln, n, sigma
from catlab.lesson.charts import axis, class_tone, draggable, mark
from catlab.lesson.figures.forward import Neuron, TwoExamples
from catlab.lesson.figures.inputs import Inputs, Label, Rate, Signed
from catlab.lesson.figures.marks import bar, tangent
from catlab.lesson.numbers import apart, matrix, result
from catlab.lesson.sheet import Sheet, cells

ZS = np.linspace(-6, 6, 61)


class Step(Neuron):
    y: Label = 1
    alpha: Rate = 0.1


def step(sheet: Sheet, given: Step) -> None:
    x, w, y = worked.column(given.x), worked.column(given.w), given.y
    z = model.weighted_sum(w, given.b, x).item()
    a = worked.sigma(z)
    sheet.phase(0)
    sheet.line("a", N_("Predict"), rf"a = \sigma(w^\T x + b) = {calc(sigma(z))}")
    sheet.phase(1)
    dz = worked.loss_slope(sheet, a, y)
    dw, db = model.gradient(x, np.array([[dz]]))
    sheet.phase(2)
    sheet.line("dw", N_("Find the slopes"), rf"\dw = x \cdot \dz = {worked.scaled(given.x, dz)}")
    sheet.line("db", "", rf"\db = \dz {result(db)}")
    new_w, new_b = model.update(w, given.b, dw, db, given.alpha)
    names = ["w_1", "w_2", "w_3", "b"]
    before, after = [*given.w, given.b], [*new_w.flat, new_b]
    sheet.phase(3)
    for i, slope in enumerate([*dw.flat, db]):
        tex = worked.update_tex(names[i], before[i], given.alpha, slope, after[i])
        sheet.line(names[i], "" if i else N_("Step against the slope"), tex)
    new_z = model.weighted_sum(new_w, new_b, x).item()
    before += [a, worked.loss_at(z, y)]
    after += [worked.sigma(new_z), worked.loss_at(new_z, y)]
    rows = zip([*names, "a", "L"], before, after, strict=True)
    sheet.phase(4)
    head = [N_("Number"), N_("Before"), N_("After")]
    body = [
        [f"${name}$", *cells(old, new, decimals=apart([(old, new)]))] for name, old, new in rows
    ]
    sheet.table("table", head, body)
    full_step = -given.alpha * dz  # of a weight whose feature is 1
    reach = max(0.001, 1.3 * abs(full_step))
    sheet.chart(
        N_("How far each weight moves"),
        axis("x", 0, 1),
        axis("", -reach * (full_step < 0), reach * (full_step >= 0)),
        mark("dashed", [0, 1], [0, full_step], "slope"),
        *(
            draggable(mark("dot", xj, full_step * xj, "w", f"w{'₁₂₃'[j]}"), (f"x.{j}", ""))
            for j, xj in enumerate(given.x)
        ),
    )


class Toy(Inputs):
    a: Signed = 2
    b: Signed = 1
    c: Signed = 5


def _show_graph(sheet: Sheet, values: dict[str, float]) -> None:
    sheet.stage = {name: sheet.plain(value) for name, value in values.items()}


def graph(sheet: Sheet, given: Toy) -> None:
    _show_graph(sheet, worked.toy_graph(sheet, given.a, given.b, given.c))


class Chain(Inputs):
    z: Signed = 0.8
    y: Label = 1


def chain(sheet: Sheet, given: Chain) -> None:
    z, y = given.z, given.y
    sheet.phase(0)
    a, L = worked.sigmoid(sheet, z, "a"), worked.loss_at(z, y)
    right = a if y else worked.sigma(-z)  # the probability given to the true class
    inside = "a" if y else "(1 - a)"
    sheet.phase(1)
    sheet.line("L", "", rf"L = -\ln {inside} = {calc(-ln(right))}")
    da, rise, sign = (1 - 2 * y) / right, a * (1 - a), "-" if y else ""
    sheet.phase(2)
    inverse = -(1 / n(right)) if y else 1 / n(right)
    tex = rf"\frac{{dL}}{{da}} = {sign}\frac{{1}}{{{inside}}} = {calc(inverse)}"
    sheet.line("da", N_("Backward: multiply the slopes along the way"), tex)
    sheet.phase(3)
    tex = rf"\frac{{dL}}{{dz}} = \frac{{dL}}{{da}} \cdot a (1 - a) = {calc(n(da) * rise)}"
    sheet.line("product", "", tex)
    sheet.phase(4)
    dz = worked.loss_slope(sheet, a, y)
    _show_graph(sheet, {"z": z, "a": a, "L": L, "da": da, "dz": dz})
    curve = model.sigmoid(ZS)
    sheet.chart(
        "z → a",
        axis("z", -6, 6),
        axis("a", -0.1, 1.1),
        mark("line", ZS, curve, "yhat"),
        tangent(z, a, rise, 3),
        draggable(mark("dot", z, a, "z"), ("z", ""), on=np.column_stack([ZS, curve])),
    )
    sheet.chart(
        "a → L",
        axis("a", 0, 1),
        axis("L", 0, 6),
        mark("line", curve, model.loss(ZS, np.array(y)), "loss"),
        tangent(a, L, da, min(0.3, 2 / abs(da))),
        mark("dot", a, L, "yhat"),
    )


class Nudge(Chain):
    h: Annotated[float, Field(ge=0.000001, le=3)] = 3


def nudge(sheet: Sheet, given: Nudge) -> None:
    z, y, h = given.z, given.y, given.h
    below, L, above = (worked.loss_at(at, y) for at in (z - h, z, z + h))
    measured = (n(above) - below) / (2 * n(h))
    tex = rf"\frac{{L(z + h) - L(z - h)}}{{2h}} = {calc(measured)}"
    sheet.line("measured", N_("The slope, measured by a nudge"), tex)
    dz = worked.loss_slope(sheet, worked.sigma(z), y)
    around, ends = np.linspace(-4, 4, 41), np.array([-4, 4])
    curve = model.loss(z + around, np.array(y))
    through = (above + below) / 2 + measured.value * ends
    sheet.chart(
        N_("The loss and its slope"),
        axis(sheet.words(N_("distance from z")), -4, 4),
        axis("L", -0.5, max(1, curve.max())),
        mark("line", around, curve, "loss"),
        tangent(0, L, dz, 4, sheet.words(N_("tangent"))),
        mark("thin", ends, through, "ink", sheet.words(N_("measured slope"))),
        mark("dot", 0, L, "z"),
        mark("dot", -h, below),
        draggable(mark("dot", h, above, label="h"), ("h", ""), on=np.column_stack([around, curve])),
    )


class Signals(Inputs):
    cat: Annotated[float, Field(ge=-1, le=0)] = -0.8
    other: Annotated[float, Field(ge=0, le=1)] = 0.6


def product(sheet: Sheet, given: Signals) -> None:
    examples, dz = TwoExamples.model_validate({}), [given.cat, given.other]
    X = np.column_stack([examples.first, examples.second])
    dw, _ = model.gradient(X, np.array([dz]))
    sheet.line("X", "", rf"X = {matrix(X)} \qquad \dz^\T = {matrix(worked.column(dz))}")
    for j, row in enumerate(X):
        sheet.phase(j)
        sheet.line(f"dw_{j + 1}", "", rf"\dw_{j + 1} = {calc(dot(row, dz) / 2)}")
    sheet.chart(
        N_("Error signals"),
        axis(sheet.words(N_("example")), 0.4, 2.6, whole=True),
        axis("dz", -1, 1),
        draggable(mark("dot", [1, 2], dz, "slope"), ("", "cat"), ("", "other")),
        *(part for i, y in enumerate(examples.y) for part in bar(i + 1, dz[i], class_tone(y))),
    )
    sheet.chart(
        N_("Slopes"),
        axis("j", 0.4, 3.6, whole=True),
        axis("dw", -0.5, 0.5),
        *(part for j, height in enumerate(dw.flat) for part in bar(j + 1, height, "slope")),
    )
