"""Two ways to write down the same weights, so that one descent loop serves both.

A *state* is a vector that stands for (w, b). `WeightSpace` stores w itself. `PictureSpace` uses
the fact that every update adds a combination of the pictures to w, and stores the m coefficients:
a step then costs m² operations in place of 2·m·n_x, and gives the same numbers.

With `center`, descent sees x − μ, where μ is the mean picture. `expand` folds μ back into b, so
z = wᵀx + b holds on the raw pixels whatever trained it.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from catlab.core import products
from catlab.core.examples import Bytes
from catlab.core.model import Array

Slope = Callable[[Array, Array], Array]  # dz from z and Y


class Pictures:
    """Training and test pixels, with the products that all their runs share."""

    def __init__(self, train: Bytes, test: Bytes) -> None:
        self.train = train
        self.test = test

    @cached_property
    def gram(self) -> NDArray[np.int32]:
        return products.gram(self.train, self.train)

    @cached_property
    def test_gram(self) -> NDArray[np.int32]:
        return products.gram(self.test, self.train)

    @cached_property
    def mean(self) -> Array:
        mean: Array = self.train.sum(axis=0, dtype=np.int64) / (255 * len(self.train))
        return mean


class Space(Protocol):
    start: Array  # the state at step 0

    def sweep(
        self, state: Array, slope: Slope, Y: Array, rates: Array, z: Array, into: Array
    ) -> None:
        """Fill z (m,) at `state`, and subtract Σ rateᵢ·dzᵢ·(xᵢ, 1) from the state `into`."""

    def without_bias(self, state: Array) -> Array:
        """The state with the same w and no bias: the direction in which L2 shrinks."""

    def bias(self, states: Array) -> Array:
        """b (k,) of k states."""

    def expand(self, states: Array) -> tuple[Array, Array]:
        """w (k, n_x) and b (k,) of k states."""

    def probe(self, states: Array, V: Array) -> Array:
        """w·v (k, j) for j vectors V (j, n_x), without spelling out w."""

    def squared_norm(self, states: Array, Z: Array) -> Array:
        """‖w‖² (k,) of k states, given their z."""

    def test_z(self, states: Array) -> Array:
        """z (k, m_test) of k states."""


class WeightSpace:
    """The state is (w, b)."""

    def __init__(self, pictures: Pictures, center: bool, w0: Array, b0: float) -> None:
        self.pictures = pictures
        self.mean = pictures.mean if center else np.zeros_like(w0)
        self.start: Array = np.append(w0, b0)

    def sweep(
        self, state: Array, slope: Slope, Y: Array, rates: Array, z: Array, into: Array
    ) -> None:
        w, b = state[:-1] / 255, state[-1]
        pull = np.empty(len(Y))

        # Forward and backward in one pass, while the block is in the cache.
        def work(shard: slice) -> Array:
            total = np.zeros(len(w))
            for rows, block in products.blocks(self.pictures.train, shard):
                z[rows] = block.dot(w) + b
                pull[rows] = rates[rows] * slope(z[rows], Y[rows])
                total += pull[rows].dot(block)
            return total

        move = np.sum(products.by_shards(work, len(Y)), axis=0) / 255 - pull.sum() * self.mean
        into[:-1] -= move
        into[-1] -= pull.sum() - move @ self.mean

    def without_bias(self, state: Array) -> Array:
        return np.append(state[:-1], -state[:-1] @ self.mean)

    def bias(self, states: Array) -> Array:
        return states[:, -1]

    def expand(self, states: Array) -> tuple[Array, Array]:
        return states[:, :-1], self.bias(states)

    def probe(self, states: Array, V: Array) -> Array:
        return states[:, :-1] @ V.T

    def squared_norm(self, states: Array, Z: Array) -> Array:
        norm: Array = np.square(states[:, :-1]).sum(axis=1)
        return norm

    def test_z(self, states: Array) -> Array:
        return products.project(self.pictures.test, states[:, :-1]) + states[:, -1:]


class PictureSpace:
    """The state is (c, padding, s, β), standing for w = X·c + s·w₀ and a bias of Σc + β.

    Plain descent moves c alone; only L2 touches s and β.
    """

    def __init__(self, pictures: Pictures, center: bool, w0: Array, b0: float) -> None:
        self.pictures = pictures
        self.center = center
        self.mean = pictures.mean if center else np.zeros_like(w0)
        self.w0 = w0
        self.m = len(pictures.train)
        self.start: Array = np.zeros(products.padded(self.m + 2))
        self.start[-2:] = 1, b0 + w0 @ self.mean
        self.matrix = self._z_matrix(pictures.train, pictures.gram)
        self._to_bias = np.zeros_like(self.start)
        self._to_bias[: self.m] = self._to_bias[-1] = 1
        if center:
            self._to_bias -= self._along(self.mean[None])[0]

    def _along(self, V: Array) -> Array:
        """For each vector v, the row that turns a state into w·v."""
        rows = np.zeros((len(V), len(self.start)))
        rows[:, : self.m] = products.project(self.pictures.train, V) - (V @ self.mean)[:, None]
        rows[:, -2] = V @ self.w0
        return rows

    def _z_matrix(self, pixels: Bytes, gram: NDArray[np.int32]) -> Array:
        """The matrix that turns a state into z: its columns are XᵀX + 1, Xᵀw₀ and 1."""
        matrix = products.aligned_zeros(len(pixels), len(self.start))
        dots = np.divide(gram, 255 * 255, out=matrix[:, : self.m])
        if self.center:
            with_mean = self.pictures.gram.mean(axis=0) / (255 * 255)
            dots -= dots.mean(axis=1, keepdims=True)
            dots -= with_mean - with_mean.mean()
        dots += 1
        if self.w0.any():
            matrix[:, -2] = products.project(pixels, self.w0[None])[0] - self.w0 @ self.mean
        matrix[:, -1] = 1
        return matrix

    @cached_property
    def _test_matrix(self) -> Array:
        return self._z_matrix(self.pictures.test, self.pictures.test_gram)

    def sweep(
        self, state: Array, slope: Slope, Y: Array, rates: Array, z: Array, into: Array
    ) -> None:
        if self.m < 1500:
            self.matrix.dot(state, z)
        else:
            products.multiply(self.matrix, state, z)
        c = into[: self.m]
        c -= rates * slope(z, Y)

    def without_bias(self, state: Array) -> Array:
        return np.append(state[:-1], -state[: self.m].sum())

    def bias(self, states: Array) -> Array:
        return states @ self._to_bias

    def expand(self, states: Array) -> tuple[Array, Array]:
        c, s = states[:, : self.m], states[:, -2:-1]
        w = products.combine(self.pictures.train, c) - c.sum(axis=1, keepdims=True) * self.mean
        return w + s * self.w0, self.bias(states)

    def probe(self, states: Array, V: Array) -> Array:
        return states @ self._along(V).T

    def squared_norm(self, states: Array, Z: Array) -> Array:
        c, s, beta = states[:, : self.m], states[:, -2], states[:, -1]
        along_pictures = Z - (c.sum(axis=1) + beta)[:, None]
        along_start = c @ self.matrix[:, -2] + s * (self.w0 @ self.w0)
        norm: Array = (c * along_pictures).sum(axis=1) + s * along_start
        return norm

    def test_z(self, states: Array) -> Array:
        return states @ self._test_matrix.T
