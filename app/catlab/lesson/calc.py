"""Worked lines that check on a calculator: the operands shown give the result shown.

`calc(n(a) * n(b))` writes the arithmetic as TeX and adds its result. Operands get more digits
until the same arithmetic, done on the rounded operands, rounds to the true result.
"""

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from itertools import pairwise

from catlab.lesson.numbers import is_exact, num, places, rounded, value_of

MOST_DECIMALS = 17
TYPED_DECIMALS = 6
# How tightly a piece of TeX holds together, which decides where brackets go.
SUM, PRODUCT, ATOM = range(3)


@dataclass(frozen=True)
class Written:
    tex: str
    value: float  # what a calculator makes of the TeX
    binding: int = ATOM

    def within(self, binding: int, *, first: bool = False) -> str:
        loose = self.binding < binding or (self.tex.startswith("-") and not first)
        return f"({self.tex})" if loose else self.tex


@dataclass(frozen=True)
class Term:
    """Arithmetic that can be written to any number of decimals. Plain numbers mix in."""

    value: float
    write: Callable[[int], Written]

    def __add__(self, other: "Term | float") -> "Term":
        def tex(a: Written, b: Written) -> str:
            return f"{a.tex} + {b.tex}".replace("+ -", "- ")

        return _apply(_plus, tex, SUM, self, other)

    def __sub__(self, other: "Term | float") -> "Term":
        def tex(a: Written, b: Written) -> str:
            return f"{a.tex} - {b.within(PRODUCT)}"

        return _apply(lambda a, b: _plus(a, -b), tex, SUM, self, other)

    def __mul__(self, other: "Term | float") -> "Term":
        def tex(a: Written, b: Written) -> str:
            return rf"{a.within(PRODUCT, first=True)} \cdot {b.within(PRODUCT)}"

        return _apply(operator.mul, tex, PRODUCT, self, other)

    def __truediv__(self, other: "Term | float") -> "Term":
        return _apply(
            operator.truediv, lambda a, b: rf"\frac{{{a.tex}}}{{{b.tex}}}", ATOM, self, other
        )

    def __pow__(self, power: int) -> "Term":
        return _apply(lambda a: a**power, lambda a: f"{a.within(ATOM)}^{{{power}}}", PRODUCT, self)

    def __neg__(self) -> "Term":
        return _apply(operator.neg, lambda a: f"-{a.within(PRODUCT)}", PRODUCT, self)

    def __radd__(self, other: float) -> "Term":
        return n(other) + self

    def __rsub__(self, other: float) -> "Term":
        return n(other) - self

    def __rmul__(self, other: float) -> "Term":
        return n(other) * self

    def __rtruediv__(self, other: float) -> "Term":
        return n(other) / self


def n(value: "Term | float") -> Term:
    """An operand. One that is short enough to have been typed is never rounded."""
    if isinstance(value, Term):
        return value
    number = float(value)
    typed = abs(number) < 1e5 and is_exact(number, TYPED_DECIMALS)

    def write(decimals: int) -> Written:
        tex = num(number, TYPED_DECIMALS) if typed else rounded(number, decimals)
        return Written(tex, value_of(tex), PRODUCT if "cdot" in tex else ATOM)

    return Term(number, write)


def _plus(a: float, b: float) -> float:
    """In decimal, so that 0.1 + 0.2 − 0.3 is the 0 that it is on paper."""
    return float(Decimal(f"{a:.15g}") + Decimal(f"{b:.15g}"))


def _apply(
    compute: Callable[..., float], tex: Callable[..., str], binding: int, *operands: Term | float
) -> Term:
    terms = [n(operand) for operand in operands]

    def safely(values: Iterable[float]) -> float:
        try:
            return compute(*values)
        except (ArithmeticError, ValueError):  # too few digits can leave ln 0
            return math.nan

    def write(decimals: int) -> Written:
        parts = [term.write(decimals) for term in terms]
        return Written(tex(*parts), safely(part.value for part in parts), binding)

    return Term(safely(term.value for term in terms), write)


def add(terms: Iterable[Term | float]) -> Term:
    return reduce(operator.add, map(n, terms))


def dot(left: Iterable[float], right: Iterable[float]) -> Term:
    return add(n(a) * b for a, b in zip(left, right, strict=True))


def ln(x: Term | float) -> Term:
    return _apply(math.log, lambda a: rf"\ln {a.within(ATOM)}", PRODUCT, x)


def exp(x: Term | float) -> Term:
    return _apply(math.exp, lambda a: f"e^{{{a.tex}}}", ATOM, x)


def sigma(x: Term | float) -> Term:
    return _apply(lambda z: 1 / (1 + math.exp(-z)), lambda a: rf"\sigma({a.tex})", ATOM, x)


def tanh(x: Term | float) -> Term:
    return _apply(math.tanh, lambda a: rf"\tanh({a.tex})", ATOM, x)


def relu(x: Term | float) -> Term:
    return _apply(lambda z: max(0.0, z), lambda a: rf"\max(0 \sep {a.tex})", ATOM, x)


def calc(*stages: Term, decimals: int = 3) -> str:
    """“stage = stage ≈ result”. The stages are one value, written more simply each time."""
    value = stages[-1].value
    shown = rounded(value, decimals)
    answer = Written(shown, value_of(shown))
    slack = 0.4999 * 10.0 ** -places(shown)
    if is_exact(value, places(shown)):
        slack = min(slack, 0.4999 * 10.0**-decimals)
    written = []
    for stage in stages:
        attempts = map(stage.write, range(min(decimals, 3), MOST_DECIMALS))
        fitting = (one for one in attempts if abs(one.value - answer.value) <= slack)
        written.append(next(fitting, None) or stage.write(MOST_DECIMALS))
    tex = written[0].tex
    for before, after in pairwise([*written, answer]):
        if after.tex != before.tex:
            same = math.isclose(before.value, after.value, rel_tol=1e-14)
            tex += f" = {after.tex}" if same else rf" \approx {after.tex}"
    return tex
