"""Gradient descent for one neuron: `model.step`, with w kept in whichever space is faster."""

import numpy as np

from catlab.core import model
from catlab.core.examples import Picture
from catlab.core.learner import RANDOM_START_SCALE, Learner, View, round_below
from catlab.core.linear.classifier import Classifier
from catlab.core.linear.spaces import Pictures, Space, space_for
from catlab.core.model import Array
from catlab.core.predictor import Predictor
from catlab.core.problem import START_STREAM, Problem
from catlab.core.recipe import Recipe


class Neuron(Learner):
    kind = "neuron"
    all_tools = ("whatif", "weight", "example", "gallery", "compare", "bowl", "fool", "save")
    safe_alpha: float

    def __init__(self, problem: Problem, recipe: Recipe, initial: Predictor | None = None) -> None:
        super().__init__(problem, recipe, initial)
        seed = recipe.seed if recipe.start == "random" else None
        self.space = problem.cache.get(
            (self.problem, self.kind, recipe.center, seed, initial), self._make_space
        )
        self.shared.append(self.space)
        self.start = self.space.start[0]
        self.step_work = self.space.work
        self.safe_alpha = 2 / (self.space.curvature + recipe.l2)
        self.default_alpha = round_below(self.safe_alpha)
        self.stuck = self._pulls_cancel()

    def _pulls_cancel(self) -> bool:
        """Is the gradient at the start exactly zero, so that no α ever moves it?

        At w = 0 every dz has one size, and whole pixels sum without rounding. Descent's own sums
        do round, and their noise would decide the verdicts.
        """
        signs = 1 - 2 * self.Y
        return not (
            self.batch < self.m
            or signs.sum()
            or self.problem.X.combine(signs[None]).any()
            or self.space.bias(self.space.start).any()
            or self.space.weights(self.space.start).any()
        )

    def _make_space(self) -> Space:
        w0, b0 = np.zeros((1, self.problem.X.n_x)), np.zeros(1)
        if self.initial is not None:
            arrays = self.initial.arrays()
            w0, b0 = arrays["w"].T, arrays["b"].reshape(1)
        elif self.recipe.start == "random":
            rng = np.random.default_rng([self.recipe.seed, START_STREAM])
            w0 = rng.normal(0, RANDOM_START_SCALE, w0.shape)
        return space_for(self.problem, self.recipe.center, w0, b0)

    def _pass(self, X: Pictures, state: Array, Y: Array, shares: Array) -> tuple[Array, Array]:
        """Forward to z, and back to the gradient, in which each picture counts by its share."""
        z = X.forward(state)
        a = model.sigmoid(z)
        dz = self.loss_slope(a, Y)
        return z, X.gradient(shares * dz)

    @np.errstate(over="ignore", invalid="ignore")
    def advance(self, state: Array, first: int, count: int, alpha: float) -> tuple[Array, Array]:
        states, Z = np.empty((count, len(state))), np.empty((count, self.m))
        over_pictures, one_pass, Y = self.space.over_pictures, self._pass, self.Y
        weights, decay = state[self.space.learnt], alpha * self.recipe.l2
        in_batches = self.batch < self.m
        # With α in the shares, the pass gives α·dw.
        shares = np.full(self.m, 0.0 if self.stuck else alpha / self.m)
        for i in range(count):
            states[i] = state
            if in_batches:
                shares = alpha * self.shares(first + i)
            Z[i], alpha_dw = over_pictures(one_pass, state, Y, shares)
            weights -= alpha_dw  # w := w − α·dw, and b with it
            if decay:
                state -= decay * self.space.without_bias(states[i])
        return states, Z

    def squared_norm(self, states: Array, Z: Array) -> Array:
        return self.space.squared_norm(states, Z)

    def test_z(self, states: Array) -> Array:
        return self.space.test_z(states)

    def picture_z(self, states: Array, picture: Picture) -> Array:
        x = self.sight.of(picture).first()
        return self.space.probe(states, x[None])[:, 0] + self.space.bias(states)

    @np.errstate(over="ignore")
    def view(self, state: Array, step: int) -> "NeuronView":
        z, from_pictures = self.space.over_pictures(self._pass, state, self.Y, self.shares(step))
        gradient = self.recipe.l2 * self.space.without_bias(state)
        if not self.stuck:
            gradient[self.space.learnt] += from_pictures
        return NeuronView(self.space, state, gradient, z)


class NeuronView(View):
    def __init__(self, space: Space, state: Array, gradient: Array, z: Array) -> None:
        self._space = space
        self._sight = space.problem.sight
        self._states = np.array([state, gradient])
        # Not cached_property: in Python 3.11 its one lock would make all runs wait for each other.
        self._weights: Array | None = None
        self._test_z: Array | None = None
        self.b, self.db = space.bias(self._states).tolist()
        self.z = z

    @property
    def test_z(self) -> Array:
        if self._test_z is None:
            self._test_z = self._space.test_z(self._states[:1])[0]
        return self._test_z

    def pictures(self) -> Array:
        return self._sight.drawn(self._spelt_out())

    def _spelt_out(self) -> Array:
        """w, then dw."""
        if self._weights is None:
            self._weights = self._space.weights(self._states)
        return self._weights

    @property
    def w(self) -> Array:
        w: Array = self._spelt_out()[0]
        return w

    @property
    def dw(self) -> Array:
        dw: Array = self._spelt_out()[1]
        return dw

    def arrays(self) -> dict[str, Array]:
        shape = self._sight.shape
        return {"w": self.w.reshape(shape), "dw": self.dw.reshape(shape)}

    def predictor(self, classes: tuple[str, str]) -> Classifier:
        return Classifier(self.w[:, None], self.b, classes, self._sight)
