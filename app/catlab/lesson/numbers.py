"""Numbers as TeX, with as many digits as a hand calculation needs."""

import math
from collections.abc import Iterable

ROUNDING_NOISE = 1e-14


def num(value: float, decimals: int = 3) -> str:
    """Rounded, without trailing zeros. A small number keeps two digits."""
    if (size := abs(value)) < ROUNDING_NOISE:
        return "0"
    if not 1e-6 <= size < 1e7:
        mantissa, exponent = f"{value:.2e}".split("e")
        return rf"{float(mantissa):g} \cdot 10^{{{int(exponent)}}}"
    if size < 0.001:
        decimals = max(decimals, 1 - math.floor(math.log10(size)))
    text = f"{value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def given(value: float) -> str:
    """A number that the reader typed."""
    return num(value, 6)


def term(tex: str) -> str:
    """Brackets around a negative number that follows an operator."""
    return f"({tex})" if tex.startswith("-") else tex


def result(value: float, decimals: int = 3) -> str:
    """“= value”, or “≈ value” if rounding changed it."""
    tex = num(value, decimals)
    exact = "cdot" not in tex and math.isclose(float(tex), value, rel_tol=1e-12)
    return f"= {tex}" if exact else rf"\approx {tex}"


def total(terms: Iterable[str]) -> str:
    """A sum in which adding a negative number reads as subtraction."""
    return " + ".join(terms).replace("+ -", "- ")


def listed(values: Iterable[float], decimals: int = 3) -> str:
    return r" \sep ".join(num(value, decimals) for value in values)


def matrix(rows: Iterable[Iterable[float]]) -> str:
    cells = r" \\ ".join(" & ".join(map(given, row)) for row in rows)
    return rf"\begin{{bmatrix}} {cells} \end{{bmatrix}}"
