"""Charts as plain data. The browser only scales and draws them."""

from typing import Literal, NotRequired

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import TypedDict

from catlab.lesson.markup import symbol_tone

Kind = Literal["line", "dashed", "thin", "dot", "ring", "bar", "trail", "region", "boundary"]
SymbolTone = Literal["x", "w", "b", "z", "yhat", "y", "loss", "slope"]
Tone = Literal["ink", "muted", "action", "test", "y0", "y1", SymbolTone]


class Mark(TypedDict):
    kind: Kind
    tone: Tone
    label: str  # a dot's stands beside it; the others make the legend
    points: list[list[float]]  # a boundary's only point is (w₁, w₂, b)
    fields: NotRequired[list[list[str]]]  # what dragging each point sets; "" holds it on that axis
    track: NotRequired[list[list[float]]]  # the curve that a dragged point stays on


class Axis(TypedDict):
    label: str
    low: float
    high: float
    whole: bool  # ticks at whole numbers only
    tone: NotRequired[str]  # of a label that is a symbol


class Chart(TypedDict):
    title: str
    x: Axis
    y: Axis
    marks: list[Mark]


def mark(kind: Kind, x: ArrayLike, y: ArrayLike, tone: Tone = "ink", label: str = "") -> Mark:
    points = np.column_stack([np.ravel(x), np.ravel(y)]).astype(float).round(4).tolist()
    return {"kind": kind, "tone": tone, "label": label, "points": points}


def draggable(moving: Mark, *fields: tuple[str, str], on: ArrayLike | None = None) -> Mark:
    """One pair of field names a point; `p.2` is the third number of the list `p`."""
    bound: Mark = {**moving, "fields": [list(pair) for pair in fields]}
    if on is not None:
        bound["track"] = np.asarray(on, dtype=float).round(4).tolist()
    return bound


def boundary(
    w1: float, w2: float, b: float, *fields: str, tone: Tone = "ink", label: str = ""
) -> Mark:
    """The line w·x + b = 0 between two tinted sides. Three field names make it draggable."""
    points = [[float(w1), float(w2), float(b)]]
    line: Mark = {"kind": "boundary", "tone": tone, "label": label, "points": points}
    return {**line, "fields": [list(fields)]} if fields else line


def axis(label: str, low: float, high: float, *, whole: bool = False) -> Axis:
    scale: Axis = {"label": label, "low": float(low), "high": float(high), "whole": whole}
    tone = symbol_tone(label.rstrip("₁₂₃"))
    return {**scale, "tone": tone} if tone else scale


def class_tone(y: float) -> Tone:
    return "y1" if y else "y0"
