"""A trained model of any kind, and what it says about one picture."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catlab.core import model
from catlab.core.examples import Picture
from catlab.core.inputs import Inputs
from catlab.core.model import Array
from catlab.core.recipe import Recipe
from catlab.core.sight import Sight


@dataclass(frozen=True)
class Prediction:
    z: float
    p: float  # the probability of classes[1]
    label: str


class Predictor(ABC):
    classes: tuple[str, str]  # the name of y = 0, then of y = 1
    sight: Sight

    @cached_property
    def digest(self) -> str:
        """Names these weights. It is kept, since a network's take megabytes to read."""
        weights = b"".join(array.tobytes() for array in self.arrays().values())
        return hashlib.sha256(weights).hexdigest()

    def recipe(self) -> Recipe:
        """The plainest recipe that trains a model of this shape."""
        return Recipe(features=self.sight.name)

    @abstractmethod
    def z(self, X: Inputs) -> Array:
        """z (m,) of m pictures."""

    @abstractmethod
    def votes(self, picture: Picture) -> Array:
        """A square map of what each part of the picture adds to z. The rest of z is bias."""

    @abstractmethod
    def arrays(self) -> dict[str, Array]:
        """The weights and biases, by their names in a model file."""

    @abstractmethod
    def pictures(self) -> Array:
        """The weights as k signed pictures (k, 64·64·3)."""

    @abstractmethod
    def with_classes(self, classes: tuple[str, str]) -> "Predictor":
        """The same weights under other names."""

    @abstractmethod
    def turned(self) -> "Predictor":
        """The same verdicts, with y = 0 and y = 1 swapped."""

    @np.errstate(over="ignore")
    def predict(self, picture: Picture) -> Prediction:
        z = self.z(self.sight.of(picture))
        label = self.classes[int(model.verdict(z).item())]
        return Prediction(z.item(), model.sigmoid(z).item(), label)
