"""X: the numbers that a model sees of each picture, and the products that its runs share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catlab.core import linalg
from catlab.core.model import Array


@dataclass(frozen=True, eq=False)
class Inputs:
    """X (n_x, m) is `values.T / scale`. Pixels stay bytes: an eighth of the memory of X."""

    values: NDArray[Any]  # (m, n_x): bytes, or float32 features
    scale: int = 255

    def __len__(self) -> int:
        return len(self.values)

    @property
    def n_x(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def mean(self) -> Array:
        """The mean example (n_x,)."""
        mean: Array = self.values.sum(axis=0, dtype=np.float64) / (self.scale * len(self))
        return mean

    def first(self) -> Array:
        """x (n_x,) of the first example."""
        x: Array = self.values[0].astype(np.float64) / self.scale
        return x

    def rows(self, features: slice) -> Array:
        """A few features (m, k) of every example."""
        return self.values[:, features].astype(np.float64) / self.scale

    def project(self, W: Array) -> Array:
        """W·X for k weight vectors: (k, n_x) → (k, m)."""
        return linalg.project(self.values, W) / self.scale

    def combine(self, C: Array) -> Array:
        """C·Xᵀ, k weighted sums of the examples: (k, m) → (k, n_x)."""
        return linalg.combine(self.values, C) / self.scale

    def gram(self, other: "Inputs") -> NDArray[Any]:
        """Every example here times every one there, times scale²: (m, m_other)."""
        if self.values.dtype == np.uint8:
            return linalg.gram(self.values, other.values)
        here = self.values.astype(np.float64)
        return here @ (here if other is self else other.values.astype(np.float64)).T
