"""A trained network."""

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from catlab.core import network
from catlab.core.examples import Picture
from catlab.core.inputs import Inputs
from catlab.core.model import Array
from catlab.core.network import ACTIVATIONS, Layer
from catlab.core.predictor import Predictor
from catlab.core.recipe import Recipe
from catlab.core.sight import PIXELS, Sight


@dataclass(frozen=True, eq=False)
class NetworkClassifier(Predictor):
    layers: list[Layer]
    activation: str
    classes: tuple[str, str]
    sight: Sight = PIXELS

    def recipe(self) -> Recipe:
        hidden = tuple(len(W) for W, _ in self.layers[:-1])
        return replace(super().recipe(), hidden=hidden, activation=cast("Any", self.activation))

    @np.errstate(over="ignore")
    def flow(self, X: Inputs) -> tuple[list[Array], list[Array]]:
        """Z (n, m) of every layer, and A of every hidden one."""
        (W, b), *later = self.layers
        activation = ACTIVATIONS[self.activation]
        Z1 = X.project(W) + b
        hidden, _ = network.forward(later, activation.bend(Z1), activation)
        return [Z1, *map(network.weighted_sums, later, hidden)], hidden

    def z(self, X: Inputs) -> Array:
        z: Array = self.flow(X)[0][-1][0]
        return z

    def votes(self, picture: Picture) -> Array:
        """For one picture, each unit only scales its z, so the network acts as a single neuron."""
        sums, hidden = self.flow(self.sight.of(picture))
        at_rest = ACTIVATIONS[self.activation].bend(np.zeros(1))
        w = self.layers[-1].W
        for layer, Z, A in zip(self.layers[-2::-1], sums[-2::-1], hidden[::-1], strict=True):
            gain = np.divide(A - at_rest, Z, out=np.zeros_like(Z), where=Z != 0)
            w = (w * gain.T) @ layer.W
        return self.sight.votes(w[0], picture)

    def arrays(self) -> dict[str, Array]:
        layers = enumerate(self.layers, 1)
        return {f"{name}{i}": a for i, layer in layers for name, a in layer._asdict().items()}

    def pictures(self) -> Array:
        return self.sight.drawn(self.layers[0].W)

    def with_classes(self, classes: tuple[str, str]) -> "NetworkClassifier":
        return replace(self, classes=classes)

    def turned(self) -> "NetworkClassifier":
        *hidden, (W, b) = self.layers
        return replace(self, layers=[*hidden, Layer(-W, -b)], classes=self.classes[::-1])
