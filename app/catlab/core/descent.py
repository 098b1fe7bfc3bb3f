"""Gradient descent: the one loop behind every run, option and interface."""

import math
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from catlab.core import model
from catlab.core.classifier import Classifier
from catlab.core.examples import Bytes, Examples
from catlab.core.model import Array
from catlab.core.problem import BATCH_STREAM, LABEL_STREAM, Problem
from catlab.core.recipe import Recipe
from catlab.core.spaces import Space
from catlab.errors import NotFoundError

LOSSES = {
    "cross-entropy": (model.loss, model.loss_slope),
    "squared": (model.squared_loss, model.squared_loss_slope),
}


class View:
    """One step, spelt out. w and dw cost a pass over the pictures, so they wait to be asked for."""

    def __init__(self, space: Space, state: Array, gradient: Array, z: Array) -> None:
        self._space = space
        self._states = np.array([state, gradient])
        self._weights: Array | None = None
        self.b: float
        self.db: float
        self.b, self.db = space.bias(self._states).tolist()
        self.z = z  # (m,)
        self.test_z: Array = space.test_z(state[None])[0]  # (m_test,)

    def _expanded(self, row: int) -> Array:
        # Not cached_property: in Python 3.11 its one lock would make all runs wait for each other.
        if self._weights is None:
            self._weights, _ = self._space.expand(self._states)
        weights: Array = self._weights[row]
        return weights

    @property
    def w(self) -> Array:
        return self._expanded(0)

    @property
    def dw(self) -> Array:
        return self._expanded(1)


class Descent:
    def __init__(self, problem: Problem, recipe: Recipe, initial: Classifier | None = None) -> None:
        self._whole = problem  # caches hold it weakly, and later runs should find it there
        self.problem = problem.subset(recipe)
        self.recipe = recipe
        self.initial = initial
        self.space = self.problem.space(recipe, initial)
        labels = self.problem.train.labels
        if recipe.shuffle_labels:
            labels = np.random.default_rng([recipe.seed, LABEL_STREAM]).permutation(labels)
        self.train = Examples(self.problem.train.pixels, labels)
        self.test = self.problem.test
        self.m = len(labels)
        self.Y = labels.astype(np.float64)
        self.batch = min(recipe.batch or self.m, self.m)
        self.loss, self._loss_slope = LOSSES[recipe.loss]

    def picture(self, number: int) -> Bytes:
        """Training pictures are numbered from 0, and test pictures after them."""
        if not 0 <= number < self.m + len(self.test):
            raise NotFoundError("There is no such picture.")
        side, row = (self.train, number) if number < self.m else (self.test, number - self.m)
        pixels: Bytes = side.pixels[row]
        return pixels

    def slope(self, z: Array, Y: Array) -> Array:
        return self._loss_slope(model.sigmoid(z), Y)

    def batch_rows(self, step: int) -> NDArray[np.intp]:
        """The pictures that this step learns from. Each epoch deals them all out once."""
        epoch, turn = divmod(step, math.ceil(self.m / self.batch))
        return _dealt(self.m, self.recipe.seed, epoch)[turn * self.batch :][: self.batch]

    def shares(self, step: int) -> Array:
        """Each picture's share (m,) in this step's mean."""
        rows = self.batch_rows(step)
        shares = np.zeros(self.m)
        shares[rows] = 1 / len(rows)
        return shares

    @np.errstate(over="ignore", invalid="ignore")
    def advance(self, state: Array, first: int, count: int, alpha: float) -> tuple[Array, Array]:
        """Take `count` steps from step `first`, moving `state` in place.

        Returns the state and z from before each step, one step a row.
        """
        states, Z = np.empty((count, len(state))), np.empty((count, self.m))
        sweep, slope, Y, decay = self.space.sweep, self.slope, self.Y, alpha * self.recipe.l2
        in_batches = self.batch < self.m
        rates = np.full(self.m, alpha / self.m)
        for i, z in enumerate(Z):
            states[i] = state
            if in_batches:
                rates = alpha * self.shares(first + i)
            sweep(state, slope, Y, rates, z, state)
            if decay:
                state -= decay * self.space.without_bias(states[i])
        return states, Z

    @np.errstate(over="ignore", invalid="ignore")
    def cost(self, states: Array, Z: Array) -> Array:
        """What descent minimises, at each of these states."""
        J = model.cost(self.loss(Z, self.Y))
        if self.recipe.l2:
            J += self.recipe.l2 / 2 * self.space.squared_norm(states, Z)
        return J

    @np.errstate(over="ignore", invalid="ignore")
    def test_cost(self, states: Array) -> Array:
        """The mean loss on the test pictures, without L2; zeros when there are none."""
        if not len(self.test):
            return np.zeros(len(states))
        return model.cost(self.loss(self.space.test_z(states), self.test.labels.astype(np.float64)))

    @np.errstate(over="ignore")
    def view(self, state: Array, step: int) -> View:
        gradient = self.recipe.l2 * self.space.without_bias(state)
        z = np.empty(self.m)
        self.space.sweep(state, self.slope, self.Y, -self.shares(step), z, gradient)
        return View(self.space, state, gradient, z)

    def z(self, state: Array) -> Array:
        """z (m,) of the training pictures."""
        z = np.empty(self.m)
        self.space.sweep(state, np.subtract, self.Y, np.zeros(self.m), z, state.copy())
        return z

    @cached_property
    def safe_alpha(self) -> float:
        """2 / (L + l2): below it J falls at every full-batch step.

        L, the largest eigenvalue of (XᵀX + 1) / 4m, comes from power iteration.
        """
        rates = np.full(self.m, -1 / (4 * self.m))
        state, z = np.zeros_like(self.space.start), np.empty(self.m)
        uneven = 1 + np.sin(np.arange(self.m) ** 2)  # has a part along every direction
        self.space.sweep(state, lambda _, Y: Y, uneven, rates, z, state)
        L = 0.0
        for turn in range(500):
            following = np.zeros_like(state)
            self.space.sweep(state, lambda z, _: z, uneven, rates, z, following)
            size = float(np.linalg.norm(z))
            state, settled, L = following / size, abs(size - L) < 1e-6 * size, size
            if turn and settled:
                break
        return 2 / (L + self.recipe.l2)

    @property
    def default_alpha(self) -> float:
        """The largest one-digit number that is clearly under `safe_alpha`."""
        digits, exponent = f"{0.98 * self.safe_alpha:e}".split("e")
        return float(f"{digits[0]}e{exponent}")


@lru_cache(maxsize=64)
def _dealt(m: int, seed: int, epoch: int) -> NDArray[np.intp]:
    return np.random.default_rng([seed, BATCH_STREAM, epoch]).permutation(m)
