"""A trained neuron."""

from dataclasses import dataclass

import numpy as np

from catlab.core import model
from catlab.core.examples import PICTURE_SHAPE, Bytes
from catlab.core.inputs import Inputs
from catlab.core.model import Array
from catlab.core.predictor import Predictor


@dataclass(frozen=True, eq=False)
class Classifier(Predictor):
    w: Array  # (n_x, 1)
    b: float
    classes: tuple[str, str]

    def z(self, pictures: Bytes) -> Array:
        z: Array = Inputs(pictures.reshape(-1, len(self.w))).project(self.w.T)[0] + self.b
        return z

    def votes(self, picture: Bytes) -> Array:
        """x·w for each pixel, its channels summed."""
        votes: Array = (model.features(picture[None]) * self.w).reshape(PICTURE_SHAPE).sum(axis=2)
        return votes

    def arrays(self) -> dict[str, Array]:
        return {"w": self.w, "b": np.asarray(self.b)}

    def pictures(self) -> Array:
        return self.w.T

    def with_classes(self, classes: tuple[str, str]) -> "Classifier":
        return Classifier(self.w, self.b, classes)

    def turned(self) -> "Classifier":
        """1 − σ(z) = σ(−z)."""
        return Classifier(-self.w, -self.b, (self.classes[1], self.classes[0]))
