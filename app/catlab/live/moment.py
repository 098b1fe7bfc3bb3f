"""One step of a run, and its forms on the wire."""

import numpy as np
from numpy.typing import NDArray

from catlab.core.classifier import Classifier
from catlab.core.curves import thin
from catlab.core.descent import Descent, View
from catlab.core.examples import PICTURE_SHAPE
from catlab.core.history import History
from catlab.core.metrics import score
from catlab.core.model import Array
from catlab.data import render
from catlab.live.protocol import (
    Card,
    Charts,
    Curves,
    Dots,
    Frame,
    LightFrame,
    Progress,
    Series,
    Speed,
    encoded,
    typed,
)

CURVE_POINTS = 2100  # a default run goes whole
CARD_POINTS = 600
PHONE_POINTS = 120
TRAIN_DOTS, TEST_DOTS, PHONE_DOTS = 400, 200, 50
PHONE_JPEG_BYTES = 4200


def _spread(total: int, most: int) -> NDArray[np.intp]:
    return np.linspace(0, total - 1, min(total, most)).astype(np.intp)


def _dot_rows(descent: Descent) -> NDArray[np.intp]:
    test = _spread(len(descent.test), TEST_DOTS)
    return np.concatenate([_spread(descent.m, TRAIN_DOTS), descent.m + test])


def dots(descent: Descent) -> Dots:
    rows = _dot_rows(descent)
    labels = np.concatenate([descent.train.labels, descent.test.labels])
    return {"pictures": rows.tolist(), "labels": labels[rows].tolist()}


def series(steps: list[int] | NDArray[np.intp], values: Array) -> Series:
    return {"steps": typed(steps), "values": typed(values)}


class Moment:
    """Cheap to hold: w and dw are spelt out only when someone looks, on a worker thread."""

    def __init__(self, history: History, step: int) -> None:
        self.history = history
        self.step = step
        self._state = history.state_at(step)
        self._view: View | None = None

    @property
    def view(self) -> View:
        if (view := self._view) is None:
            view = self._view = self.history.descent.view(self._state, self.step)
        return view

    def fold(self) -> None:
        """Let go of w and dw until someone looks again."""
        self._view = None

    def classifier(self, classes: tuple[str, str]) -> Classifier:
        view = self.view
        return Classifier(view.w[:, None], view.b, classes)

    def curves(self, points: int) -> Curves:
        train, test = (series(*thin(costs, points)) for costs in self.history.record.costs)
        return {"train": train, "test": test if len(self.history.descent.test) else None}

    def light_frame(self, progress: Progress) -> LightFrame:
        descent, view = self.history.descent, self.view
        J, test_J = self.history.record.costs[:, self.step].tolist()
        return {
            **progress,
            "J": J,
            "test_J": test_J if len(descent.test) else None,
            "b": view.b,
            "db": view.db,
            "train": score(view.z, descent.train.labels),
            "test": score(view.test_z, descent.test.labels),
        }

    def frame(self, progress: Progress, speed: Speed, unsaved: bool) -> Frame:
        view = self.view
        return {
            **self.light_frame(progress),
            "w": typed(view.w.reshape(PICTURE_SHAPE)),
            "dw": typed(view.dw.reshape(PICTURE_SHAPE)),
            "z": typed(np.append(view.z, view.test_z)[_dot_rows(self.history.descent)]),
            "curves": self.curves(CURVE_POINTS),
            "alphas": self.history.record.alphas,
            "speed": speed,
            "unsaved": unsaved,
        }

    def charts(self, run: str, classes: tuple[str, str], *, pictures: bool) -> Charts:
        descent, view = self.history.descent, self.view
        by_class = (view.z[descent.train.labels == y] for y in (0, 1))
        return {
            "run": run,
            "step": self.step,
            "classes": classes,
            "safe_alpha": descent.safe_alpha,
            "curves": self.curves(PHONE_POINTS),
            "dots": [
                z[_spread(len(z), PHONE_DOTS)].clip(-99, 99).round(2).tolist() for z in by_class
            ],
            "pictures": self._phone_pictures() if pictures else None,
        }

    def _phone_pictures(self) -> str:
        both = np.array([render.signed_picture(self.view.w), render.signed_picture(self.view.dw)])
        return encoded(render.small_jpeg(both, PHONE_JPEG_BYTES))

    def card(self, progress: Progress) -> Card:
        return {
            "recipe": self.history.descent.recipe,
            "loaded": self.history.descent.initial is not None,
            "alphas": self.history.record.alphas,
            "frame": self.light_frame(progress),
            "curves": self.curves(CARD_POINTS),
            "weights": encoded(render.png(render.signed_picture(self.view.w))),
        }
