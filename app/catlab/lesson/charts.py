"""Charts as plain data. The browser only scales and draws them."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import TypedDict

Kind = Literal["line", "dashed", "thin", "dot", "ring", "bar", "trail"]
Tone = Literal["ink", "muted", "action", "test", "y0", "y1"]


class Mark(TypedDict):
    kind: Kind
    tone: Tone
    label: str  # a dot's stands beside it; the others make the legend
    points: list[list[float]]


class Axis(TypedDict):
    label: str
    low: float
    high: float
    whole: bool  # ticks at whole numbers only


class Chart(TypedDict):
    title: str
    x: Axis
    y: Axis
    marks: list[Mark]


def mark(kind: Kind, x: ArrayLike, y: ArrayLike, tone: Tone = "ink", label: str = "") -> Mark:
    points = np.column_stack([np.ravel(x), np.ravel(y)]).astype(float).round(4).tolist()
    return {"kind": kind, "tone": tone, "label": label, "points": points}


def axis(label: str, low: float, high: float, *, whole: bool = False) -> Axis:
    return {"label": label, "low": float(low), "high": float(high), "whole": whole}


def class_tone(y: float) -> Tone:
    return "y1" if y else "y0"
