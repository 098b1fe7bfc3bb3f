"""A trained neuron."""

from dataclasses import dataclass, replace

import numpy as np

from catlab.core.examples import Picture
from catlab.core.inputs import Inputs
from catlab.core.model import Array
from catlab.core.predictor import Predictor
from catlab.core.sight import PIXELS, Sight


@dataclass(frozen=True, eq=False)
class Classifier(Predictor):
    w: Array  # (n_x, 1)
    b: float
    classes: tuple[str, str]
    sight: Sight = PIXELS

    def z(self, X: Inputs) -> Array:
        z: Array = X.project(self.w.T)[0] + self.b
        return z

    def votes(self, picture: Picture) -> Array:
        return self.sight.votes(self.w[:, 0], picture)

    def arrays(self) -> dict[str, Array]:
        return {"w": self.w, "b": np.asarray(self.b)}

    def pictures(self) -> Array:
        return self.sight.drawn(self.w.T)

    def with_classes(self, classes: tuple[str, str]) -> "Classifier":
        return replace(self, classes=classes)

    def turned(self) -> "Classifier":
        """1 − σ(z) = σ(−z)."""
        return Classifier(-self.w, -self.b, (self.classes[1], self.classes[0]), self.sight)
