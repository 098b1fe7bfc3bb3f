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
from catlab.lesson.calc import add, calc, dot, exp, ln, n
from catlab.lesson.numbers import apart, given, listed, rounded, term, value_of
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
    products = add([*(wi * xi for wi, xi in zip(w, x, strict=True)), b])
    tex = rf"z = w^\T x + b = {calc(dot(w, x) + b, products, n(z), decimals=4)}"
    sheet.line("z", N_("Multiply each feature by its weight, then add up"), tex)
    return z


def sigmoid(sheet: Sheet, z: float, name: str = r"\hat y") -> float:
    a = sigma(z)
    power = math.exp(-z)
    worked = calc(1 / (1 + exp(-z)), 1 / (1 + n(power)))
    if power < 1e-9:  # more nines than a calculator shows, and still not 1
        worked = rf"\frac{{1}}{{1 + e^{{{given(-z)}}}}} \approx 1 - {rounded(power)}"
    tex = rf"{name} = \sigma(z) = {worked}"
    sheet.line("a", N_("The sigmoid turns the sum into a probability"), tex)
    return a


def loss(sheet: Sheet, p: float, y: int) -> float:
    L = loss_at(logit(np.array(p)).item(), y)
    both = rf"-[{y} \cdot \ln {given(p)} + {1 - y} \cdot \ln {given(1 - p)}]"
    tex = f"L = {both} = {calc(-ln(p if y else round(1 - p, 12)))}"
    sheet.line("L", N_("One term is multiplied by zero and drops out"), tex)
    return L


def cost(sheet: Sheet, p: Sequence[float], y: Sequence[int]) -> tuple[Array, float]:
    L = model.loss(logit(np.array(p)), np.array(y, dtype=float))
    for i, (pi, yi) in enumerate(zip(p, y, strict=True), 1):
        sheet.line(f"L{i}", "", f"L^{{({i})}} = {calc(-ln(pi if yi else 1 - n(pi)))}")
    J = model.cost(L).item()
    sheet.line("sum", N_("Add up the losses"), calc(add(L)))
    tex = f"J = {calc(n(L.sum()) / len(L))}"
    sheet.line("J", N_("Divide by the number of examples"), tex)
    return L, J


def loss_slope(sheet: Sheet, a: float, y: int) -> float:
    dz = model.loss_slope(np.array(a), np.array(y)).item()
    label = N_("How far the prediction is from the label")
    sheet.line("dz", label, rf"\dz = a - y = {calc(n(a) - y)}")
    return dz


def update_tex(name: str, old: float, alpha: float, slope: float, new: float) -> str:
    """With decimals enough to see that the number moved."""
    return f"{name} := {calc(old - n(alpha) * slope, n(new), decimals=apart([(old, new)]))}"


def toy_graph(sheet: Sheet, a: float, b: float, c: float) -> dict[str, float]:
    """J = 3(a + bc) forward, then backward. A key such as "da" is dJ/da."""
    u = b * c
    v = round(a + u, 12)
    found = {"a": a, "b": b, "c": c, "u": u, "v": v, "J": 3 * v}
    found |= {"dv": 3, "da": 3, "du": 3, "db": 3 * c, "dc": 3 * b}

    def slope(name: str) -> str:
        return rf"dJ/d\mathit{{{name}}}"

    backward = N_("Backward: multiply the slopes along the way")
    lines = [
        (0, "u", N_("Forward: compute each value"), rf"u = \mathit{{b}}c = {calc(n(b) * c)}"),
        (1, "v", "", rf"v = \mathit{{a}} + u = {calc(n(a) + u, n(v))}"),
        (2, "J", "", f"J = 3v = {calc(3 * n(v))}"),
        (3, "dv", backward, f"{slope('v')} = 3"),
        (4, "da", "", rf"{slope('a')} = {slope('u')} = {slope('v')} \cdot 1 = 3"),
        (5, "db", "", rf"{slope('b')} = {slope('u')} \cdot c = {calc(3 * n(c))}"),
        (6, "dc", "", rf"{slope('c')} = {slope('u')} \cdot \mathit{{b}} = {calc(3 * n(b))}"),
    ]
    for phase, key, label, tex in lines:
        sheet.phase(phase)
        sheet.line(key, label, tex)
    return found


def scaled(x: list[float], dz: float) -> str:
    """x · dz, with digits enough in dz for every product to check."""
    products = [rounded(feature * dz) for feature in x]
    factors = [rounded(dz, decimals) for decimals in range(3, 17)]
    fitting = (f for f in factors if [rounded(xi * value_of(f)) for xi in x] == products)
    factor, answers = next(fitting, factors[-1]), r" \sep ".join(products)
    return rf"[{listed(x, 6)}] \cdot {term(factor)} \approx [{answers}]"
