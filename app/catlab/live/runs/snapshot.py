"""One step of a run, and its forms on the wire."""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from catlab.core.curves import thin
from catlab.core.diagnosis import diagnose
from catlab.core.examples import Bytes
from catlab.core.history import History
from catlab.core.layered import NetworkView
from catlab.core.learner import Learner, View
from catlab.core.metrics import Score, score
from catlab.core.model import Array
from catlab.core.predictor import Predictor
from catlab.data.pictures import render
from catlab.live.runs.protocol import (
    Card,
    Charts,
    Curves,
    Dots,
    Frame,
    LightFrame,
    Marks,
    Progress,
    Series,
    Speed,
    StageSide,
    encoded,
    typed,
)
from catlab.live.runs.sample import sample_of
from catlab.live.runs.wiring import grid, wiring

CURVE_POINTS = 2100  # a default run goes whole
CARD_POINTS = 600
PHONE_POINTS = 80
PHONE_JPEG_BYTES = 4200


def _digits(labels: Bytes) -> str:
    return (labels + ord("0")).astype(np.uint8).tobytes().decode()


def _sheet_address(learner: Learner) -> str:
    return f"/api/sheets/{sample_of(learner.problem).digest}.jpg"


def dots(learner: Learner) -> Dots:
    pictures = sample_of(learner.problem).pictures
    labels = np.concatenate([learner.train.labels, learner.test.labels])
    return {
        "pictures": pictures,
        "labels": labels[pictures].tolist(),
        "sheet": _sheet_address(learner),
        "all_labels": _digits(labels),
    }


def _marks(z: Array) -> Marks:
    unit = float(np.abs(z).max(initial=0)) / 127 or 1.0
    places = np.unique(np.rint(z / unit).astype(np.int8))
    return {"unit": unit, "places": encoded(places.tobytes())}


def _stage_side(z: Array, labels: Bytes, rows: list[int]) -> StageSide:
    return {
        "score": score(z, labels),
        # Digits, not decimals: the tiniest z keeps its sign, which is the verdict.
        "z": [float(f"{value:.3g}") for value in z[rows]],
        "labels": _digits(labels[rows]),
        "marks": [_marks(z[labels == y]) for y in (0, 1)],
    }


def series(steps: list[int] | NDArray[np.intp], values: Array) -> Series:
    return {"steps": typed(steps), "values": typed(values)}


class Scores(NamedTuple):
    b: float
    db: float
    train: Score
    test: Score


class Snapshot:
    """Cheap to hold: the weights are spelt out only when someone looks, on a worker thread."""

    def __init__(self, history: History, step: int) -> None:
        self.history = history
        self.learner = history.learner
        self.step = step
        self.state = history.state_at(step)
        self._view: View | None = None
        self.scores: Scores | None = None

    @property
    def view(self) -> View:
        if (view := self._view) is None:
            view = self._view = self.learner.view(self.state, self.step)
        return view

    def fold(self) -> None:
        """Let go of the weights until someone looks again."""
        self._view = None

    def predictor(self, classes: tuple[str, str]) -> Predictor:
        return self.view.predictor(classes)

    def curves(self, points: int) -> Curves:
        train, test = (series(*thin(costs, points)) for costs in self.history.record.costs)
        return {"train": train, "test": test if len(self.learner.test) else None}

    def score(self) -> Scores:
        """All the arithmetic that a light frame needs."""
        if self.scores is None:
            learner, view = self.learner, self.view
            train, test = (
                score(view.z, learner.train.labels),
                score(view.test_z, learner.test.labels),
            )
            self.scores = Scores(view.b, view.db, train, test)
        return self.scores

    def light_frame(self, progress: Progress) -> LightFrame:
        learner, scores = self.learner, self.score()
        J, test_J = self.history.record.costs[:, self.step].tolist()
        return {
            **progress,
            "J": J,
            "test_J": test_J if len(learner.test) else None,
            "b": scores.b,
            "db": scores.db,
            "train": scores.train,
            "test": scores.test,
        }

    def frame(self, progress: Progress, speed: Speed, unsaved: bool) -> Frame:
        view = self.view
        inside = (
            {"network": wiring(view)}
            if isinstance(view, NetworkView)
            else {name: typed(values) for name, values in view.arrays().items()}
        )
        frame = {
            **self.light_frame(progress),
            **inside,
            "z": typed(np.append(view.z, view.test_z)),
            "curves": self.curves(CURVE_POINTS),
            "alphas": self.history.record.alphas,
            "diagnosis": diagnose(self.history, self.step, view),
            "speed": speed,
            "unsaved": unsaved,
        }
        return cast("Frame", frame)

    def charts(self, run: str, classes: tuple[str, str], *, pictures: bool) -> Charts:
        learner, view = self.learner, self.view
        sample, m = sample_of(learner.problem).pictures, learner.m
        return {
            "run": run,
            "step": self.step,
            "classes": classes,
            "safe_alpha": learner.safe_alpha,
            "curves": self.curves(PHONE_POINTS),
            "copies": learner.problem.copies,
            "loss": learner.recipe.loss,
            "dots": [
                _stage_side(view.z, learner.train.labels, [n for n in sample if n < m]),
                _stage_side(view.test_z, learner.test.labels, [n - m for n in sample if n >= m]),
            ],
            "sheet": _sheet_address(learner) if pictures else None,
            "features": learner.sight.name,
            "units": self._units(),
            "pictures": self._phone_pictures() if pictures else None,
        }

    def _units(self) -> int:
        return next(iter(self.learner.recipe.hidden), 0)

    def _weights(self) -> Bytes:
        """One neuron's w, or every unit of a network's first layer."""
        return grid(self.view.pictures()[: self._units() or 1])

    def _phone_pictures(self) -> str:
        if self._units():
            units = self._weights()
            return encoded(render.small_jpeg(units, PHONE_JPEG_BYTES, len(units)))
        both = np.array([render.signed_picture(values) for values in self.view.pictures()])
        return encoded(render.small_jpeg(both, PHONE_JPEG_BYTES))

    def card(self, progress: Progress) -> Card:
        weights = self._weights()
        return {
            "recipe": self.learner.recipe,
            "loaded": self.learner.initial is not None,
            "alphas": self.history.record.alphas,
            "frame": self.light_frame(progress),
            "curves": self.curves(CARD_POINTS),
            "weights": encoded(render.png(weights, width=len(weights))),
        }
