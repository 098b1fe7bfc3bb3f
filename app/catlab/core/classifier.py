"""A trained model, and what it says about one picture."""

from dataclasses import dataclass

import numpy as np

from catlab.core import model
from catlab.core.examples import Bytes
from catlab.core.model import Array


@dataclass(frozen=True)
class Prediction:
    z: float
    p: float  # the probability of classes[1]
    label: str


@dataclass(frozen=True, eq=False)
class Classifier:
    w: Array  # (n_x, 1)
    b: float
    classes: tuple[str, str]  # the name of y = 0, then of y = 1

    def predict(self, picture: Bytes) -> Prediction:
        z = model.weighted_sum(self.w, self.b, model.features(picture[None]))
        with np.errstate(over="ignore"):
            p = model.sigmoid(z).item()
        return Prediction(z.item(), p, self.classes[int(model.verdict(z).item())])
