"""Chapters 9 and 10: slopes, one step of descent, and the chain rule."""

from typing import Annotated

import numpy as np
from pydantic import Field

from catlab.core import model
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.charts import axis, class_tone, mark
from catlab.lesson.figures.forward import Neuron
from catlab.lesson.figures.inputs import Inputs, Label, Rate, Signed
from catlab.lesson.numbers import given as typed
from catlab.lesson.numbers import listed, num, result, term
from catlab.lesson.sheet import Sheet, cells


class Step(Neuron):
    y: Label = 1
    alpha: Rate = 0.1


def step(sheet: Sheet, given: Step) -> None:
    x, w, y = worked.column(given.x), worked.column(given.w), given.y
    z = model.weighted_sum(w, given.b, x).item()
    a = worked.sigma(z)
    sheet.phase(0)
    sheet.line("a", N_("Predict"), rf"a = \sigma(w^\T x + b) = \sigma({num(z, 4)}) {result(a)}")
    sheet.phase(1)
    dz = worked.loss_slope(sheet, a, y)
    dw, db = model.gradient(x, np.array([[dz]]))
    sheet.phase(2)
    tex = rf"\dw = x \cdot \dz = [{listed(given.x, 6)}] \cdot {term(num(dz))} "
    sheet.line("dw", N_("Find the slopes"), rf"{tex} \approx [{listed(dw.flat)}]")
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
    sheet.table("table", head, [[f"${name}$", *cells(old, new)] for name, old, new in rows])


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
    right = a if y else 1 - a  # the probability given to the true class
    inside = "a" if y else "(1 - a)"
    sheet.phase(1)
    sheet.line("L", "", rf"L = -\ln {inside} = -\ln {num(right)} {result(L)}")
    da, rise, sign = (1 - 2 * y) / right, a * (1 - a), "-" if y else ""
    sheet.phase(2)
    tex = rf"\frac{{dL}}{{da}} = {sign}\frac{{1}}{{{inside}}} {result(da)}"
    sheet.line("da", N_("Backward: multiply the slopes along the way"), tex)
    sheet.phase(3)
    tex = rf"\frac{{dL}}{{dz}} = \frac{{dL}}{{da}} \cdot a (1 - a) = {num(da)} \cdot {num(rise)}"
    sheet.line("product", "", f"{tex} {result(da * rise)}")
    sheet.phase(4)
    dz = worked.loss_slope(sheet, a, y)
    _show_graph(sheet, {"z": z, "a": a, "L": L, "da": da, "dz": dz})


class Nudge(Chain):
    h: Annotated[float, Field(ge=0.000001, le=3)] = 0.000001


def nudge(sheet: Sheet, given: Nudge) -> None:
    z, y, h = given.z, given.y, given.h
    below, L, above = (worked.loss_at(at, y) for at in (z - h, z, z + h))
    measured = (above - below) / (2 * h)
    decimals = 4 - int(np.floor(np.log10(h)))  # enough for the difference to show
    tex = (
        rf"\frac{{L(z + h) - L(z - h)}}{{2h}} = \frac{{{num(above, decimals)} - "
        rf"{num(below, decimals)}}}{{2 \cdot {typed(h)}}} {result(measured)}"
    )
    sheet.line("measured", N_("The slope, measured by a nudge"), tex)
    dz = worked.loss_slope(sheet, worked.sigma(z), y)
    around, ends = np.linspace(z - 4, z + 4, 41), np.array([z - 4, z + 4])
    curve = model.loss(around, np.array(y))
    through = (above + below) / 2 + measured * (ends - z)
    sheet.chart(
        N_("The loss and its slope"),
        axis("z", z - 4, z + 4),
        axis("L", 0, max(1, curve.max())),
        mark("line", around, curve, class_tone(y), f"L, y = {y}"),
        mark("thin", ends, L + dz * (ends - z), "ink", "a − y"),
        mark("dashed", ends, through, "test", sheet.words(N_("measured slope"))),
        mark("dot", [z - h, z + h], [below, above], "test"),
    )
