"""The pictures that the stage shows as thumbnails, and the one JPEG that holds them."""

import hashlib
import threading
from weakref import WeakKeyDictionary

import numpy as np

from catlab.core.examples import Bytes, Examples
from catlab.core.problem import Problem
from catlab.data.pictures import render

PER_CLASS = 24
SHEET_BYTES = 130_000


def _drawn_by_lot(side: Examples) -> list[int]:
    """In the order of the draw, so that a screen with room for fewer can take the first ones."""
    order = np.random.default_rng(0).permutation(len(side))
    return [int(row) for y in (1, 0) for row in order[side.labels[order] == y][:PER_CLASS]]


class Sample:
    """It depends on the pictures alone, never on how a model does on them."""

    def __init__(self, problem: Problem) -> None:
        self._rows = [(side, _drawn_by_lot(side)) for side in (problem.train, problem.test)]
        (_, train), (_, test) = self._rows
        self.pictures = train + [len(problem.train) + row for row in test]
        self.digest = hashlib.sha256(self._pixels().tobytes()).hexdigest()[:32]
        self._encoding = threading.Lock()  # a whole class asks at the same moment
        self.encoded = b""

    def _pixels(self) -> Bytes:
        return np.concatenate([side.pixels[rows] for side, rows in self._rows])

    def sheet(self) -> bytes:
        """The pictures, top to bottom. Slow the first time: call it on a worker."""
        with self._encoding:
            self.encoded = self.encoded or render.small_jpeg(self._pixels(), SHEET_BYTES)
        return self.encoded


_samples: WeakKeyDictionary[Problem, Sample] = WeakKeyDictionary()


def sample_of(problem: Problem) -> Sample:
    if problem not in _samples:
        _samples[problem] = Sample(problem)
    return _samples[problem]
