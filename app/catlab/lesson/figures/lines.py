"""Chapter 13: one neuron on two features, where z = 0 is a line."""

import base64
import io
from functools import cache
from typing import Annotated

import numpy as np
from PIL import Image
from pydantic import Field

from catlab.core import model
from catlab.core.examples import PICTURE_SHAPE
from catlab.core.model import Array
from catlab.i18n import N_
from catlab.lesson.calc import calc, dot, n, sigma
from catlab.lesson.charts import Mark, axis, boundary, class_tone, draggable, mark
from catlab.lesson.demo import Demo
from catlab.lesson.figures.inputs import Flag, Inputs
from catlab.lesson.numbers import listed, result
from catlab.lesson.sheet import Sheet

ALPHA = 0.3
STEPS = 100
REACH = 3
LABELS = np.array([[1, 1, 1, 1, 0, 0, 0, 0.0]])
XOR = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1.0]])
XOR_LABELS = np.array([[0, 1, 1, 0.0]])
PICTURES_A_CLASS = 20
THUMBNAIL_SIDE = 40

Weight = Annotated[float, Field(ge=-50, le=50)]
Places = Annotated[
    list[Annotated[float, Field(ge=-REACH, le=REACH)]],
    Field(min_length=LABELS.size, max_length=LABELS.size),
]


class Line(Inputs):
    w1: Weight = -1
    w2: Weight = 1.5
    b: Weight = 0.5
    descend: Flag = 0  # also send every step of a descent from here, for the page to play


class Points(Line):
    x1: Places = Field([1, 2, 0.5, 2.2, -1.5, -2, 0.5, -0.6])
    x2: Places = Field([2, 0.8, 0.9, -0.8, 0.8, -1, -2, -1.2])


class Pictures(Line):
    thumbnails: Flag = 1  # a page that has them need not get them again


def right_answers(z: Array, Y: Array) -> int:
    return int((model.verdict(z) == Y).sum())


def _descent(w: Array, b: float, X: Array, Y: Array) -> list[dict[str, float]]:
    frames = []
    for step in range(STEPS + 1):
        frame = {"step": step, "w1": w[0, 0], "w2": w[1, 0], "b": b}
        frame["right"] = right_answers(model.weighted_sum(w, b, X), Y)
        w, b, frame["J"] = model.step(w, b, X, Y, ALPHA)
        frames.append({name: round(float(value), 5) for name, value in frame.items()})
    return frames


def _judge(sheet: Sheet, given: Line, X: Array, Y: Array, *points: Mark) -> None:
    """Draws the line among the examples, and works out the one that it serves worst."""
    w = np.array([[given.w1], [given.w2]])
    z = model.weighted_sum(w, given.b, X).round(12)  # a point on the line has z = 0, as on paper
    L = model.loss(z, Y)
    worst, right = int(L.argmax()), right_answers(z, Y)
    x = X[:, worst]
    sheet.say("right", N_("Right answers: **{count}** of {all}."), count=right, all=Y.size)
    sheet.line("J", "", f"J {result(model.cost(L).item())}")
    sheet.line(
        "z",
        N_("The highest loss is at the circled point, $x = [{x}]$ with $y = {y}$"),
        f"z = {calc(dot(w.flat, x) + given.b, n(z[0, worst]))}",
        x=listed(x, 6),
        y=int(Y[0, worst]),
    )
    sheet.line("a", "", rf"\hat y = {calc(sigma(z[0, worst]))}")
    reach = REACH if isinstance(given, Points) else max(2, np.abs(X).max() + 0.25)
    sheet.chart(
        N_("The line z = 0"),
        axis("x₁", -reach, reach),
        axis("x₂", -reach, reach),
        boundary(given.w1, given.w2, given.b, "w1", "w2", "b"),
        *points,
        mark("ring", x[0], x[1], "loss"),
    )
    sheet.stage["all"] = Y.size
    if given.descend:
        sheet.stage["frames"] = _descent(w, given.b, X, Y)


def dots(X: Array, Y: Array) -> list[Mark]:
    return [mark("dot", X[0, Y[0] == y], X[1, Y[0] == y], class_tone(y)) for y in (0, 1)]


def line(sheet: Sheet, given: Points) -> None:
    X = np.array([given.x1, given.x2])
    points = [
        draggable(mark("dot", X[0, i], X[1, i], class_tone(y)), (f"x1.{i}", f"x2.{i}"))
        for i, y in enumerate(LABELS.flat)
    ]
    _judge(sheet, given, X, LABELS, *points)


def xor(sheet: Sheet, given: Line) -> None:
    _judge(sheet, given, XOR, XOR_LABELS, *dots(XOR, XOR_LABELS))


@cache
def _on_two_features(demo: Demo) -> tuple[Array, Array, str]:
    """X (brightness and colourfulness), Y, and the pictures side by side in one JPEG."""
    train = demo.learner.train
    rows = np.concatenate([np.flatnonzero(train.labels == y)[:PICTURES_A_CLASS] for y in (0, 1)])
    pictures = train.pixels[rows].reshape(-1, *PICTURE_SHAPE)
    X = np.array([pictures.mean(axis=(1, 2, 3)), np.ptp(pictures, axis=3).mean(axis=(1, 2))])
    X = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True)
    strip = Image.fromarray(np.hstack(list(pictures)))
    file = io.BytesIO()
    strip.resize((THUMBNAIL_SIDE * len(rows), THUMBNAIL_SIDE)).save(file, "JPEG")
    address = "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
    return X.round(2), train.labels[rows][None].astype(float), address


def scatter(sheet: Sheet, given: Pictures, demo: Demo) -> None:
    X, Y, strip = _on_two_features(demo)
    _judge(sheet, given, X, Y)
    if given.thumbnails:
        sheet.stage |= {"strip": strip, "pictures": np.vstack([X, Y]).T.tolist()}
