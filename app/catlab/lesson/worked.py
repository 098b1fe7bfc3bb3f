"""The formulas of core/model.py with numbers put in, term by term.

Each function writes its lines on a sheet and returns what the model computed. Figures and
self-checks share them, so a solution reads like the chapter that it checks.
"""

import math
from collections.abc import Sequence

import numpy as np

from catlab.core import model
from catlab.core.examples import SIDE
from catlab.core.model import Array
from catlab.i18n import N_
from catlab.lesson.numbers import given, num, result, term, total
from catlab.lesson.sheet import Sheet


def column(values: Sequence[float]) -> Array:
    return np.array(values, dtype=float)[:, None]


def sigma(z: float) -> float:
    return model.sigmoid(np.array(z)).item()


def loss_at(z: float, y: int) -> float:
    return float(model.loss(np.array(z), np.array(y)))


def logit(p: Array) -> Array:
    """The z whose sigmoid is p: the model takes its loss from z."""
    return np.log(p / (1 - p))


def feature_index(row: int, col: int, channel: int) -> int:
    return int(np.ravel_multi_index((row, col, channel), (SIDE, SIDE, 3)))


def index_tex(row: int, col: int, channel: int) -> str:
    place = feature_index(row, col, channel)
    return rf"({row} \cdot {SIDE} + {col}) \cdot 3 + {channel} = {place}"


def weighted_sum(sheet: Sheet, x: Sequence[float], w: Sequence[float], b: float) -> float:
    z = model.weighted_sum(column(w), b, column(x)).item()
    z = round(z, 12)  # so that 0.1 + 0.2 − 0.3 is the 0 that it is on paper
    pairs = list(zip(w, x, strict=True))
    factors = total([*(rf"{term(given(wi))} \cdot {given(xi)}" for wi, xi in pairs), given(b)])
    products = total([*(num(wi * xi, 4) for wi, xi in pairs), given(b)])
    tex = rf"z = w^\T x + b = {factors} = {products} {result(z, 4)}"
    sheet.line("z", N_("Multiply each feature by its weight, then add up"), tex)
    return z


def sigmoid(sheet: Sheet, z: float, name: str = r"\hat y") -> float:
    a = sigma(z)
    tex = (
        rf"{name} = \sigma(z) = \frac{{1}}{{1 + e^{{{num(-z, 4)}}}}} "
        rf"\approx \frac{{1}}{{1 + {num(math.exp(-z), 4)}}} {result(a)}"
    )
    sheet.line("a", N_("The sigmoid turns the sum into a probability"), tex)
    return a


def loss(sheet: Sheet, p: float, y: int) -> float:
    L = loss_at(logit(np.array(p)).item(), y)
    tex = (
        rf"L = -[{y} \cdot \ln {given(p)} + {1 - y} \cdot \ln {given(1 - p)}] "
        rf"= -\ln {given(p if y else 1 - p)} {result(L)}"
    )
    sheet.line("L", N_("One term is multiplied by zero and drops out"), tex)
    return L


def cost(sheet: Sheet, p: Sequence[float], y: Sequence[int]) -> tuple[Array, float]:
    L = model.loss(logit(np.array(p)), np.array(y, dtype=float))
    for i, (pi, yi, Li) in enumerate(zip(p, y, L, strict=True), 1):
        inside = given(pi) if yi else f"(1 - {given(pi)})"
        sheet.line(f"L{i}", "", rf"L^{{({i})}} = -\ln {inside} {result(Li)}")
    J, m = model.cost(L).item(), len(L)
    sheet.line("sum", N_("Add up the losses"), f"{total(map(num, L))} {result(L.sum())}")
    tex = rf"J = \frac{{{num(L.sum())}}}{{{m}}} {result(J)}"
    sheet.line("J", N_("Divide by the number of examples"), tex)
    return L, J


def loss_slope(sheet: Sheet, a: float, y: int) -> float:
    dz = model.loss_slope(np.array(a), np.array(y)).item()
    label = N_("How far the prediction is from the label")
    sheet.line("dz", label, rf"\dz = a - y = {num(a)} - {y} {result(dz)}")
    return dz


def update_tex(name: str, old: float, alpha: float, slope: float, new: float) -> str:
    return rf"{name} := {given(old)} - {given(alpha)} \cdot {term(num(slope))} {result(new)}"


def toy_graph(sheet: Sheet, a: float, b: float, c: float) -> dict[str, float]:
    """J = 3(a + bc) forward, then backward. A key such as "da" is dJ/da."""
    u = b * c
    v = round(a + u, 12)
    found = {"a": a, "b": b, "c": c, "u": u, "v": v, "J": 3 * v}
    found |= {"dv": 3, "da": 3, "du": 3, "db": 3 * c, "dc": 3 * b}
    A, B, C = (term(given(value)) for value in (a, b, c))

    def slope(name: str) -> str:
        return f"dJ/d{name}"

    lines = [
        (0, "u", N_("Forward: compute each value"), rf"u = bc = {B} \cdot {C}"),
        (1, "v", "", f"v = a + u = {A} + {term(num(u))}"),
        (2, "J", "", rf"J = 3v = 3 \cdot {term(num(v))}"),
        (3, "dv", N_("Backward: multiply the slopes along the way"), slope("v")),
        (4, "da", "", rf"{slope('a')} = {slope('u')} = {slope('v')} \cdot 1"),
        (5, "db", "", rf"{slope('b')} = {slope('u')} \cdot c = 3 \cdot {C}"),
        (6, "dc", "", rf"{slope('c')} = {slope('u')} \cdot b = 3 \cdot {B}"),
    ]
    for phase, key, label, tex in lines:
        sheet.phase(phase)
        sheet.line(key, label, f"{tex} {result(found[key])}")
    return found
