"""Two ways to write down the weights of k units, so that one descent loop serves both.

A unit's *state* is a vector that stands for its (w, b). `WeightSpace` stores w itself.
`PictureSpace` uses the fact that every update adds a combination of the pictures to w, and stores
the m coefficients: a step then costs m² operations in place of 2·m·n_x, with the same numbers.

With `center`, descent sees x − μ, where μ is the mean picture. `weights` and `bias` fold μ back
into b, so z = wᵀx + b holds on the raw pixels whatever trained it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from catlab.core import linalg
from catlab.core.inputs import Inputs
from catlab.core.model import Array
from catlab.core.problem import Problem
from catlab.core.sight import PIXELS

# Past this, XᵀX takes more time to build and memory to hold than a lesson wins back.
MAX_PICTURE_SPACE = 6000
# Up to this many multiplications, BLAS is twice as fast on a matrix that it need not transpose.
SMALL_PRODUCT = 1_000_000
MAX_ON_FEATURES = 2000  # 576 weights are soon cheaper to keep as they are
MAX_TEST_MATRIX = 40_000_000  # numbers; with more test pictures, w is spelt out for them


class Pictures(Protocol):
    """Some training pictures, or all of them."""

    def forward(self, states: Array) -> Array:
        """z = wᵀX + b: (m,) of one state, or (k, m) of k."""

    def gradient(self, dz: Array) -> Array:
        """(X·dzᵀ, Σdz), the dw and db that this dz gives, as the `learnt` part of a state."""


# From some pictures, a state, their labels and their shares: their z and their gradient.
Pass = Callable[[Pictures, Array, Array, Array], tuple[Array, Array]]


class Space(Pictures, ABC):
    start: Array  # (k, width): each unit's state at step 0
    learnt: slice  # the part of a state that a gradient moves
    work: int  # multiplications in one unit's step
    nbytes: int

    def __init__(self, problem: Problem, center: bool) -> None:
        self.problem = problem
        self.X = problem.X
        self.center = center
        self.mean = self.X.mean if center else np.zeros(self.X.n_x)

    def over_pictures(
        self, one_pass: Pass, state: Array, Y: Array, shares: Array
    ) -> tuple[Array, Array]:
        """`one_pass` for one unit, over all the training pictures."""
        return one_pass(self, state, Y, shares)

    @cached_property
    def curvature(self) -> float:
        """L, the largest eigenvalue of (XᵀX + 1) / 4m: the most that one neuron's J can bend.

        Multiplying by that matrix again and again leaves a vector that it stretches L times.
        """
        m, state = len(self.X), np.zeros(self.start.shape[1])
        v, L = 1 + np.sin(np.arange(m) ** 2), 0.0  # has a part along every direction
        for _ in range(500):
            state[self.learnt] = self.gradient(v / np.linalg.norm(v))
            v = self.forward(state) / (4 * m)
            before, L = L, float(np.linalg.norm(v))
            if abs(L - before) < 1e-6 * L:
                break
        return L

    @abstractmethod
    def without_bias(self, states: Array) -> Array:
        """The same w and no bias: the direction in which L2 shrinks."""

    @abstractmethod
    def weights(self, states: Array) -> Array:
        """w (j, n_x) of j states."""

    @abstractmethod
    def bias(self, states: Array) -> Array:
        """b (j,) of j states."""

    @abstractmethod
    def probe(self, states: Array, V: Array) -> Array:
        """w·v (j, i) for i vectors V (i, n_x), without spelling out w."""

    @abstractmethod
    def squared_norm(self, states: Array, Z: Array) -> Array:
        """‖w‖² (j,) of j states, given their z."""

    @abstractmethod
    def test_z(self, states: Array) -> Array:
        """z (j, m_test) of j states."""


def picture_space_limit(problem: Problem) -> int:
    return MAX_PICTURE_SPACE if problem.sight is PIXELS else MAX_ON_FEATURES


def space_for(problem: Problem, center: bool, W0: Array, b0: Array) -> Space:
    """For k units that start at W0 (k, n_x) and b0 (k,)."""
    form = PictureSpace if len(problem.X) <= picture_space_limit(problem) else WeightSpace
    return form(problem, center, W0, b0)


class PictureSpace(Space):
    """A state is (c, padding, s, β), standing for w = X·c + s·W₀ and a bias of Σc + β.

    Plain descent moves c alone; only L2 touches s and β.
    """

    def __init__(self, problem: Problem, center: bool, W0: Array, b0: Array) -> None:
        super().__init__(problem, center)
        m, k = len(self.X), len(W0)
        self.W0 = W0
        self.learnt, self._s = slice(m), slice(-1 - k, -1)
        self.start = np.zeros((k, linalg.padded(m + k + 1)))
        self.start[:, self._s] = np.eye(k)
        self.start[:, -1] = b0 + W0 @ self.mean
        self.work = m * m
        self._few_tests = m * len(problem.test_X) <= MAX_TEST_MATRIX
        rows = m + len(problem.test_X) * self._few_tests
        self.nbytes = 8 * self.start.shape[1] * rows + W0.nbytes
        self._matrix = self._z_matrix(self.X, problem.gram)
        small = k > 1 and k * self._matrix.size <= SMALL_PRODUCT
        self._by_columns = self._matrix.T.copy() if small else None
        self._to_bias = np.zeros(self.start.shape[1])
        self._to_bias[:m] = self._to_bias[-1] = 1
        if center:
            self._to_bias -= self._along(self.mean[None])[0]

    def forward(self, states: Array) -> Array:
        if self._by_columns is not None:
            z: Array = states.dot(self._by_columns)
            return z
        return linalg.multiply(self._matrix, states)

    def gradient(self, dz: Array) -> Array:
        """X·dzᵀ is a sum of the pictures, and its coefficients are dz itself."""
        return dz

    def _along(self, V: Array) -> Array:
        """For each vector v, the row that turns a state into w·v."""
        rows = np.zeros((len(V), self.start.shape[1]))
        rows[:, self.learnt] = self.X.project(V) - (V @ self.mean)[:, None]
        rows[:, self._s] = V @ self.W0.T
        return rows

    def _z_matrix(self, X: Inputs, gram: NDArray[Any]) -> Array:
        """The matrix that turns a state into z: its columns are XᵀX + 1, XᵀW₀ᵀ and 1."""
        matrix = linalg.aligned_zeros(len(X), self.start.shape[1])
        dots = np.divide(gram, X.scale**2, out=matrix[:, self.learnt])
        if self.center:
            with_mean = self.problem.gram.mean(axis=0) / X.scale**2
            dots -= dots.mean(axis=1, keepdims=True)
            dots -= with_mean - with_mean.mean()
        dots += 1
        if self.W0.any():
            matrix[:, self._s] = X.project(self.W0).T - self.W0 @ self.mean
        matrix[:, -1] = 1
        return matrix

    @cached_property
    def _test_matrix(self) -> Array:
        return self._z_matrix(self.problem.test_X, self.problem.test_gram)

    def without_bias(self, states: Array) -> Array:
        beta = -np.sum(states[..., self.learnt], axis=-1)
        without: Array = np.append(states[..., :-1], beta[..., None], axis=-1)
        return without

    def weights(self, states: Array) -> Array:
        c, s = states[:, self.learnt], states[:, self._s]
        w: Array = self.X.combine(c) - c.sum(axis=1, keepdims=True) * self.mean + s @ self.W0
        return w

    def bias(self, states: Array) -> Array:
        return states @ self._to_bias

    def probe(self, states: Array, V: Array) -> Array:
        return states @ self._along(V).T

    def terms(self, state: Array, v: Array) -> tuple[Array, float]:
        """w·v taken apart: each training picture's term (m,), and that of the starting weights."""
        terms = state * self._along(v[None])[0]
        return terms[self.learnt], float(terms[self._s].sum())

    def squared_norm(self, states: Array, Z: Array) -> Array:
        c, s, beta = states[:, self.learnt], states[:, self._s], states[:, -1]
        along_pictures = Z - (c.sum(axis=1) + beta)[:, None]
        along_start = c @ self._matrix[:, self._s] + s @ (self.W0 @ self.W0.T)
        norm: Array = (c * along_pictures).sum(axis=1) + (s * along_start).sum(axis=1)
        return norm

    def test_z(self, states: Array) -> Array:
        if self._few_tests:
            return states @ self._test_matrix.T
        return self.problem.test_X.project(self.weights(states)) + self.bias(states)[:, None]


class _Block:
    """A few pictures as floats, not yet scaled or centred."""

    def __init__(self, values: Array, scale: int) -> None:
        self._values = values
        self._scale = scale

    def forward(self, states: Array) -> Array:
        z: Array = self._values.dot(states[:-1]) / self._scale + states[-1]
        return z

    def gradient(self, dz: Array) -> Array:
        return np.append((dz / self._scale).dot(self._values), dz.sum())


class WeightSpace(Space):
    """A state is (w, b)."""

    learnt = slice(None)

    def __init__(self, problem: Problem, center: bool, W0: Array, b0: Array) -> None:
        super().__init__(problem, center)
        self.start = np.column_stack([W0, b0])
        self.work = 2 * len(self.X) * self.X.n_x
        self.nbytes = self.start.nbytes

    def forward(self, states: Array) -> Array:
        rows = np.atleast_2d(states)
        return (self.X.project(rows[:, :-1]) + rows[:, -1:]).reshape(*states.shape[:-1], -1)

    def gradient(self, dz: Array) -> Array:
        dw = self.X.combine(np.atleast_2d(dz)).reshape(*dz.shape[:-1], -1)
        return self._centred(np.append(dw, dz.sum(axis=-1, keepdims=True), axis=-1))

    def over_pictures(
        self, one_pass: Pass, state: Array, Y: Array, shares: Array
    ) -> tuple[Array, Array]:
        """A block at a time, so that each goes forward and backward while it is in the cache."""
        z = np.empty(len(Y))

        def work(shard: slice) -> Array:
            total = np.zeros(len(state))
            for rows, values in linalg.blocks(self.X.values, shard):
                z[rows], part = one_pass(_Block(values, self.X.scale), state, Y[rows], shares[rows])
                total += part
            return total

        return z, self._centred(np.sum(linalg.by_shards(work, len(Y)), axis=0))

    def _centred(self, gradient: Array) -> Array:
        """The gradient on x − μ from the one on x, with μ folded back into b."""
        gradient[..., :-1] -= gradient[..., -1:] * self.mean
        gradient[..., -1] -= gradient[..., :-1] @ self.mean
        return gradient

    def without_bias(self, states: Array) -> Array:
        return np.append(states[..., :-1], -states[..., :-1] @ self.mean[:, None], axis=-1)

    def weights(self, states: Array) -> Array:
        return states[:, :-1]

    def bias(self, states: Array) -> Array:
        return states[:, -1]

    def probe(self, states: Array, V: Array) -> Array:
        return states[:, :-1] @ V.T

    def squared_norm(self, states: Array, Z: Array) -> Array:
        norm: Array = np.square(states[:, :-1]).sum(axis=1)
        return norm

    def test_z(self, states: Array) -> Array:
        return self.problem.test_X.project(states[:, :-1]) + states[:, -1:]
