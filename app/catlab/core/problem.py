"""A dataset as descent sees it, holding what its runs can share."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catlab.core.cache import Cache
from catlab.core.copies import Copies, count_copies
from catlab.core.examples import Examples
from catlab.core.recipe import Recipe
from catlab.core.sight import PIXELS, Sight

# One seed feeds independent streams, so that one option never disturbs another's draw.
START_STREAM, SUBSET_STREAM, LABEL_STREAM, BATCH_STREAM = range(4)


class Problem:
    def __init__(
        self, train: Examples, test: Examples, cache: Cache | None = None, sight: Sight = PIXELS
    ) -> None:
        self.train = train
        self.test = test
        self.sight = sight
        self.X = sight.inputs(train)
        self.test_X = sight.inputs(test)
        self.cache = cache or Cache()

    @property
    def nbytes(self) -> int:
        held = (self.train.pixels, self.test.pixels, self.train.features, self.test.features)
        return sum(array.nbytes for array in held if array is not None)

    @cached_property
    def copies(self) -> Copies:
        return count_copies(self.train, self.test)

    @cached_property
    def gram(self) -> NDArray[Any]:
        return self.X.gram(self.X)

    @cached_property
    def test_gram(self) -> NDArray[Any]:
        return self.test_X.gram(self.X)

    def subset(self, recipe: Recipe) -> "Problem":
        """The same problem with only `recipe.pictures` training pictures."""
        count, seed = recipe.pictures, recipe.seed
        if count is None or count >= len(self.train):
            return self
        return self.cache.get(
            (self, "subset", count, seed),
            lambda: Problem(
                self.train.take(self._stratified(count, seed)), self.test, self.cache, self.sight
            ),
        )

    def _stratified(self, count: int, seed: int) -> NDArray[np.intp]:
        """Seeded rows that keep the classes' shares, with at least one of each."""
        order = np.random.default_rng([seed, SUBSET_STREAM]).permutation(len(self.train))
        ones, zeros = (order[self.train.labels[order] == y] for y in (1, 0))
        positives = min(max(round(count * len(ones) / len(order)), 1), count - 1)
        return np.sort(np.concatenate([ones[:positives], zeros[: count - positives]]))
