"""What runs, rewind, streams, storage and races need of a model.

They hold a *state*: a vector that only its learner can read.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from catlab.core import model
from catlab.core.cache import Sized
from catlab.core.examples import Bytes, Examples, Picture
from catlab.core.model import Array
from catlab.core.predictor import Predictor
from catlab.core.problem import BATCH_STREAM, LABEL_STREAM, Problem
from catlab.core.recipe import Recipe
from catlab.errors import NotFoundError

RANDOM_START_SCALE = 0.01

LOSSES = {
    "cross-entropy": (model.loss, model.loss_slope),
    "squared": (model.squared_loss, model.squared_loss_slope),
}


class View(ABC):
    """One step, spelt out. The methods may cost a pass over the pictures."""

    z: Array  # (m,)
    b: float  # of the unit that gives z
    db: float

    @property
    @abstractmethod
    def test_z(self) -> Array:
        """(m_test,)"""

    @abstractmethod
    def arrays(self) -> dict[str, Array]:
        """The weights and gradients that the lab draws, by their names in a frame."""

    @abstractmethod
    def pictures(self) -> Array:
        """The same in brief, for phones: k signed pictures (k, 64·64·3), weights first."""

    @abstractmethod
    def predictor(self, classes: tuple[str, str]) -> Predictor:
        """The model as of this step."""

    def dead(self) -> list[list[bool]]:
        """For each unit of each hidden layer: has it stopped learning?"""
        return []


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What one step makes of each picture."""

    y: Bytes
    z: Array
    p: Array
    L: Array
    dz: Array


class Learner(ABC):
    """A model, its pictures and its recipe. It holds no state, so any number of runs share one."""

    kind: str  # names the layout of its states in storage
    all_tools: tuple[str, ...]  # those of the lab's tools that apply to it on pixels
    start: Array  # the state at step 0
    step_work: int  # roughly the multiplications in one step
    default_alpha: float
    safe_alpha: float | None  # below it J falls at every full step; None if no α is sure to
    stuck = False  # the gradient at the start is exactly zero, so it never learns

    def __init__(self, problem: Problem, recipe: Recipe, initial: Predictor | None) -> None:
        assert problem.sight.name == recipe.features
        self.problem = problem.subset(recipe)
        self.sight = problem.sight
        self.tools = tuple(tool for tool in self.all_tools if tool not in self.sight.unfit_tools)
        self.recipe = recipe
        self.initial = initial
        self.shared: list[Sized] = [problem, self.problem]  # what it holds of the cache
        labels = self.problem.train.labels
        if recipe.shuffle_labels:
            labels = np.random.default_rng([recipe.seed, LABEL_STREAM]).permutation(labels)
        self.train = replace(self.problem.train, labels=labels)
        self.test = self.problem.test
        self.m = len(labels)
        self.Y = labels.astype(np.float64)
        self.batch = min(recipe.batch or self.m, self.m)
        self.loss, self.loss_slope = LOSSES[recipe.loss]

    @property
    def nbytes(self) -> int:
        return self.Y.nbytes + self.start.nbytes

    @abstractmethod
    def advance(self, state: Array, first: int, count: int, alpha: float) -> tuple[Array, Array]:
        """Take `count` steps from step `first`, moving `state` in place.

        Returns the state and z from before each step, one step a row.
        """

    @abstractmethod
    def squared_norm(self, states: Array, Z: Array) -> Array:
        """The sum of the squared weights (k,) of k states, given their z."""

    @abstractmethod
    def test_z(self, states: Array) -> Array:
        """z (k, m_test) of k states."""

    @abstractmethod
    def picture_z(self, states: Array, picture: Picture) -> Array:
        """z (k,) of any one picture at k states."""

    @abstractmethod
    def view(self, state: Array, step: int) -> View: ...

    @np.errstate(over="ignore", invalid="ignore")
    def cost(self, states: Array, Z: Array) -> Array:
        """What descent minimises, at each of these states."""
        J = model.cost(self.loss(Z, self.Y))
        if self.recipe.l2:
            J += self.recipe.l2 / 2 * self.squared_norm(states, Z)
        return J

    @np.errstate(over="ignore", invalid="ignore")
    def test_cost(self, states: Array) -> Array:
        """The mean loss on the test pictures, without L2; zeros when there are none."""
        if not len(self.test):
            return np.zeros(len(states))
        return model.cost(self.loss(self.test_z(states), self.test.labels.astype(np.float64)))

    @np.errstate(over="ignore")
    def outcomes(self, view: View, test: bool) -> Outcomes:
        z, labels = (view.test_z, self.test.labels) if test else (view.z, self.train.labels)
        a, Y = model.sigmoid(z), labels.astype(np.float64)
        return Outcomes(labels, z, a, self.loss(z, Y), self.loss_slope(a, Y))

    def _place(self, number: int) -> tuple[Examples, int]:
        """Training pictures are numbered from 0, and test pictures after them."""
        if not 0 <= number < self.m + len(self.test):
            raise NotFoundError("There is no such picture.")
        return (self.train, number) if number < self.m else (self.test, number - self.m)

    def picture(self, number: int) -> Bytes:
        side, row = self._place(number)
        pixels: Bytes = side.pixels[row]
        return pixels

    def example(self, number: int) -> Picture:
        """The same picture, ready for a verdict. It may be read from disk."""
        return self.sight.example(*self._place(number))

    def batch_rows(self, step: int) -> NDArray[np.intp]:
        """The pictures that this step learns from. Each epoch deals them all out once."""
        epoch, turn = divmod(step, math.ceil(self.m / self.batch))
        return _dealt(self.m, self.recipe.seed, epoch)[turn * self.batch :][: self.batch]

    def shares(self, step: int) -> Array:
        """Each picture's share (m,) in this step's mean."""
        if self.batch == self.m:
            return np.full(self.m, 1 / self.m)
        rows = self.batch_rows(step)
        shares = np.zeros(self.m)
        shares[rows] = 1 / len(rows)
        return shares


def round_below(limit: float) -> float:
    """The largest one-digit number that is clearly under the limit."""
    digits, exponent = f"{0.98 * limit:e}".split("e")
    return float(f"{digits[0]}e{exponent}")


@lru_cache(maxsize=64)
def _dealt(m: int, seed: int, epoch: int) -> NDArray[np.intp]:
    return np.random.default_rng([seed, BATCH_STREAM, epoch]).permutation(m)
