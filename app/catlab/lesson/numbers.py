"""Numbers as TeX, with as many digits as a hand calculation needs."""

import math
from collections.abc import Iterable
from decimal import Decimal

ROUNDING_NOISE = 1e-14


def num(value: float, decimals: int = 3) -> str:
    """Rounded, without trailing zeros. A small number keeps two digits."""
    if (magnitude := abs(value)) < ROUNDING_NOISE:
        return "0"
    if not 1e-6 <= magnitude < 1e7:
        mantissa, exponent = f"{value:.2e}".split("e")
        return rf"{float(mantissa):g} \cdot 10^{{{int(exponent)}}}"
    if magnitude < 0.001:
        decimals = max(decimals, 1 - math.floor(math.log10(magnitude)))
    text = f"{value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def given(value: float) -> str:
    """A number that the reader typed."""
    return num(value, 6)


def term(tex: str) -> str:
    """Brackets around a negative number that follows an operator."""
    return f"({tex})" if tex.startswith("-") else tex


def is_exact(value: float, decimals: int) -> bool:
    return math.isclose(round(value, decimals), value, rel_tol=ROUNDING_NOISE)


def rounded(value: float, decimals: int = 3) -> str:
    """Zeros that rounding left are kept, so 0.500 is not 0.5. Nothing rounds to 0 or, if
    a dozen decimals can help it, to 1. A tie is written in full: people round it both ways.
    """
    if is_exact(value, decimals) and abs(value) < 1e7:
        return num(value, decimals)
    if not 1e-6 <= (magnitude := abs(value)) < 1e7:
        exponent, decimals = math.floor(math.log10(magnitude)), max(2, decimals - 1)
        mantissa = float(Decimal(value).scaleb(-exponent))  # 10.0**-324 would be 0
        return rf"{_written(mantissa, decimals)} \cdot 10^{{{exponent}}}"
    if magnitude < 0.01:
        decimals = max(decimals, decimals - 2 - math.floor(math.log10(magnitude)))
    decimals = next((d for d in range(decimals, 13) if round(magnitude, d) not in (0, 1)), decimals)
    return _written(value, decimals)


def _written(value: float, decimals: int) -> str:
    if abs(abs(value) * 10**decimals % 1 - 0.5) < 0.001:
        decimals += 1
    return num(value, decimals) if is_exact(value, decimals) else f"{value:.{decimals}f}"


def _parts(tex: str) -> tuple[str, int]:
    mantissa, _, exponent = tex.partition(r" \cdot 10^{")
    return mantissa, int(exponent.rstrip("}") or 0)


def value_of(tex: str) -> float:
    """Reads back what `num` or `rounded` wrote."""
    return float("{}e{}".format(*_parts(tex)))


def places(tex: str) -> int:
    """The decimal place of the last digit written."""
    mantissa, exponent = _parts(tex)
    return len(mantissa.partition(".")[2]) - exponent


def result(value: float, decimals: int = 3) -> str:
    """“= value”, or “≈ value” if rounding changed it. After arithmetic, use `calc`."""
    tex = rounded(value, decimals)
    exact = math.isclose(value_of(tex), value, rel_tol=ROUNDING_NOISE)
    return f"= {tex}" if exact else rf"\approx {tex}"


def apart(pairs: Iterable[tuple[float, float]], decimals: int = 3) -> int:
    """Decimals enough for each before and after that differ to look different."""
    gaps = [gap for before, after in pairs if (gap := abs(after - before)) > 1e-12]
    return max([decimals, *(-math.floor(math.log10(gap)) for gap in gaps)])


def percent(count: int, of: int) -> str:
    """“= 56%” or “≈ 99.6%”: only all is 100% and only none is 0%."""
    share = 100 * count / of
    decimals = next(d for d in range(9) if count in (0, of) or 0 < round(share, d) < 100)
    return rf"{result(share, decimals)}\%"


def size(*shape: int) -> str:
    """“3 × 2”, with the shape as Python prints it."""
    sides = list(map(str, shape))
    return r" \times ".join(sides) + r" \quad \texttt{(" + ", ".join(sides) + ")}"


def total(terms: Iterable[str]) -> str:
    """A sum in which adding a negative number reads as subtraction."""
    return " + ".join(terms).replace("+ -", "- ")


def listed(values: Iterable[float], decimals: int = 3) -> str:
    return r" \sep ".join(num(value, decimals) for value in values)


def matrix(rows: Iterable[Iterable[float]]) -> str:
    cells = r" \\ ".join(" & ".join(map(given, row)) for row in rows)
    return rf"\begin{{bmatrix}} {cells} \end{{bmatrix}}"
