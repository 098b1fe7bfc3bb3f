"""How often a model is right."""

from dataclasses import dataclass

import numpy as np

from catlab.core import model
from catlab.core.examples import Bytes
from catlab.core.model import Array


@dataclass(frozen=True)
class Score:
    right: int
    total: int
    baseline: int  # how many the best always-the-same answer gets right
    baseline_answer: int  # that answer, 0 or 1

    @property
    def accuracy(self) -> float | None:
        return self.right / self.total if self.total else None


def score(z: Array, labels: Bytes) -> Score:
    positives = int(np.count_nonzero(labels))
    right = int(np.count_nonzero(model.verdict(z) == labels))
    negatives = len(labels) - positives
    return Score(right, len(labels), max(positives, negatives), int(positives > negatives))


def confusion(p: Array, labels: Bytes, threshold: float) -> list[list[int]]:
    """Counts by true label (rows) and by answer (columns), answering 1 when p > threshold."""
    counts: list[list[int]] = (
        np.bincount(2 * labels + (p > threshold), minlength=4).reshape(2, 2).tolist()
    )
    return counts
