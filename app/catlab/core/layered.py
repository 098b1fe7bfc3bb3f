"""Gradient descent for a network: `network.step`, with its first layer kept in a faster space.

A state is the first layer's units, one after another in the form of `linear/spaces.py`, and then
W and b of each later layer as they are.
"""

from itertools import pairwise

import numpy as np

from catlab.core import model, network
from catlab.core.examples import Picture
from catlab.core.learner import RANDOM_START_SCALE, Learner, View, round_below
from catlab.core.linear.spaces import space_for
from catlab.core.model import Array
from catlab.core.network import ACTIVATIONS, Layer
from catlab.core.network_classifier import NetworkClassifier
from catlab.core.predictor import Predictor
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe

# The default α, as a multiple of the one that is safe for one neuron on the same pictures.
# The signal that comes back is weaker the flatter the activation, and the more layers it crosses.
ALPHA_MULTIPLES = {  # for 1, 2, 3 and 4 hidden layers
    "relu": (1, 1, 2, 2),
    "tanh": (2, 2, 2, 2),
    "sigmoid": (10, 40, 140, 140),
}


class Network(Learner):
    kind = "network"
    all_tools = ("whatif", "unit", "example", "gallery", "compare", "save")
    safe_alpha = None  # J is no longer one bowl

    def __init__(self, problem: Problem, recipe: Recipe, initial: Predictor | None = None) -> None:
        super().__init__(problem, recipe, initial)
        self.activation = ACTIVATIONS[recipe.activation]
        self._shapes = [(n_out, n_in) for n_in, n_out in pairwise([*recipe.hidden, 1])]
        first, *later = self._starting_layers()
        self.noise = first.W if initial is None else 0.0  # the part of W₁ that nobody taught it
        key = (self.kind, recipe.hidden[0], recipe.start, recipe.seed, recipe.center, initial)
        self.space = problem.cache.get(
            (self.problem, *key),
            lambda: space_for(self.problem, recipe.center, first.W, first.b[:, 0]),
        )
        self.shared.append(self.space)
        self.start = _joined(self.space.start, later)
        self.step_work = len(first.W) * self.space.work + 3 * self.m * sum(W.size for W, _ in later)
        multiple = ALPHA_MULTIPLES[recipe.activation][len(recipe.hidden) - 1]
        limit = multiple * 2 / self.space.curvature
        self.default_alpha = round_below(1 / (1 / limit + recipe.l2))

    def _starting_layers(self) -> list[Layer]:
        if isinstance(self.initial, NetworkClassifier):
            return self.initial.layers
        X, recipe = self.problem.X, self.recipe
        scale = {None: None, "random": RANDOM_START_SCALE, "zeros": 0}[recipe.start]
        first, *later = network.start([X.n_x, *recipe.hidden, 1], recipe.seed, scale)
        if recipe.center:  # the bias that is zero is the one added to W·(x − μ)
            first = Layer(first.W, -first.W @ X.mean[:, None])
        return [first, *later]

    def split(self, states: Array) -> tuple[Array, list[Layer]]:
        """Views of the first layer's units and of the later layers, in one state or in many."""
        many, at = states.shape[:-1], 0

        def take(rows: int, columns: int) -> Array:
            nonlocal at
            at += rows * columns
            return states[..., at - rows * columns : at].reshape(*many, rows, columns)

        units = take(*self.space.start.shape)
        return units, [Layer(take(n_out, n_in), take(n_out, 1)) for n_out, n_in in self._shapes]

    def _forward(self, Z1: Array, later: list[Layer]) -> tuple[list[Array], Array]:
        """From the first layer's Z: every hidden layer's A, and z."""
        return network.forward(later, self.activation.bend(Z1), self.activation)

    def _pass(
        self, units: Array, later: list[Layer], shares: Array
    ) -> tuple[list[Array], Array, Array, list[Layer]]:
        """Forward to the hidden A and z, and back to the gradients of the units and later layers.

        Each picture counts by its share, where the shares of a plain mean are all 1.
        """
        hidden, z = self._forward(self.space.forward(units), later)
        dz = self.loss_slope(model.sigmoid(z), self.Y)
        dZ1, *signals = network.backward(later, hidden, shares * dz, self.activation)
        gradients = list(map(network.gradient, hidden, signals))
        return hidden, z, self.space.gradient(dZ1 / self.m), gradients

    @np.errstate(over="ignore", invalid="ignore")
    def advance(self, state: Array, first: int, count: int, alpha: float) -> tuple[Array, Array]:
        states, Z = np.empty((count, len(state))), np.empty((count, self.m))
        units, later = self.split(state)
        weights, decay = units[:, self.space.learnt], alpha * self.recipe.l2
        shares = np.full(self.m, alpha)  # with α in the shares, the pass gives α·dW
        for i in range(count):
            states[i] = state
            if self.batch < self.m:
                shares = alpha * self.m * self.shares(first + i)
            _, Z[i], alpha_dW1, gradients = self._pass(units, later, shares)
            weights -= alpha_dW1  # W := W − α·dW, and b with it
            for (W, b), (alpha_dW, alpha_db) in zip(later, gradients, strict=True):
                W -= alpha_dW
                b -= alpha_db
            if decay:
                state -= decay * self._without_biases(states[i])
        return states, Z

    def _without_biases(self, state: Array) -> Array:
        """The direction in which L2 shrinks."""
        units, later = self.split(state)
        return _joined(self.space.without_bias(units), [Layer(W, 0 * b) for W, b in later])

    def _each_unit(self, states: Array) -> tuple[Array, list[Layer]]:
        """The first-layer units of k states as one list (k·n₁, width), and the later layers."""
        units, later = self.split(states)
        return units.reshape(-1, units.shape[-1]), later

    def _z(self, Z1: Array, later: list[Layer]) -> Array:
        """z (k, m) of k states, from Z (k·n₁, m) of their units."""
        return self._forward(Z1.reshape(-1, self.recipe.hidden[0], Z1.shape[1]), later)[1][:, 0]

    def squared_norm(self, states: Array, Z: Array) -> Array:
        units, later = self._each_unit(states)
        first = self.space.squared_norm(units, self.space.forward(units)).reshape(len(states), -1)
        norm: Array = first.sum(axis=1) + sum(np.square(W).sum(axis=(1, 2)) for W, _ in later)
        return norm

    def test_z(self, states: Array) -> Array:
        if not len(self.test):
            return np.empty((len(states), 0))
        units, later = self._each_unit(states)
        return self._z(self.space.test_z(units), later)

    def picture_z(self, states: Array, picture: Picture) -> Array:
        units, later = self._each_unit(states)
        Z1 = self.space.probe(units, self.sight.of(picture).first()[None])
        return self._z(Z1 + self.space.bias(units)[:, None], later)[:, 0]

    @np.errstate(over="ignore", invalid="ignore")
    def view(self, state: Array, step: int) -> "NetworkView":
        hidden, z, dW1, gradients = self._pass(*self.split(state), self.m * self.shares(step))
        of_units = np.zeros_like(self.space.start)
        of_units[:, self.space.learnt] = dW1
        gradient = _joined(of_units, gradients) + self.recipe.l2 * self._without_biases(state)
        return NetworkView(self, state, gradient, hidden, z[0])


def _joined(units: Array, later: list[Layer]) -> Array:
    return np.concatenate([units, *(array for layer in later for array in layer)], axis=None)


class NetworkView(View):
    def __init__(
        self, learner: Network, state: Array, gradient: Array, hidden: list[Array], z: Array
    ) -> None:
        self._learner = learner
        self._state, self._gradient = state, gradient
        self._layers: list[Layer] | None = None
        self._test_z: Array | None = None
        self.hidden = hidden  # A (n, m) of each hidden layer
        self.z = z
        self.b, self.db = float(state[-1]), float(gradient[-1])

    def _spelt_out(self, state: Array) -> list[Layer]:
        (units, later), space = self._learner.split(state), self._learner.space
        return [Layer(space.weights(units), space.bias(units)[:, None]), *later]

    def layers(self) -> list[Layer]:
        if self._layers is None:
            self._layers = self._spelt_out(self._state)
        return self._layers

    def learnt(self) -> Array:
        """W₁ as pictures, without its random start, which would hide the rest."""
        return self._learner.sight.drawn(self.layers()[0].W - self._learner.noise)

    def leads(self) -> list[int | None]:
        """For each first-layer unit, the input whose weight has grown most, if any has."""
        grown = self.layers()[0].W - self._learner.noise
        return [int(row.argmax()) if row.max() > 1e-12 else None for row in grown]

    def gradients(self) -> list[Layer]:
        """dW and db of each layer."""
        return self._spelt_out(self._gradient)

    def dead(self) -> list[list[bool]]:
        """For each hidden unit: is it flat on every training picture, so that nothing moves it?"""
        return [[not row.any() for row in self._learner.activation.slope(A)] for A in self.hidden]

    @property
    def test_z(self) -> Array:
        if self._test_z is None:
            self._test_z = self._learner.test_z(self._state[None])[0]
        return self._test_z

    def arrays(self) -> dict[str, Array]:
        """The layers after the first, which is too large for a frame."""
        later = enumerate(self._learner.split(self._state)[1], 2)
        return {f"{name}{i}": a for i, layer in later for name, a in layer._asdict().items()}

    def pictures(self) -> Array:
        """The first layer's units."""
        return self._learner.sight.drawn(self.layers()[0].W)

    def predictor(self, classes: tuple[str, str]) -> NetworkClassifier:
        learner = self._learner
        return NetworkClassifier(self.layers(), learner.recipe.activation, classes, learner.sight)
