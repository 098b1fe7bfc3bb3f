"""A dataset as descent sees it, holding what its runs can share."""

from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from catlab.core.classifier import Classifier
from catlab.core.examples import Examples
from catlab.core.recipe import Recipe
from catlab.core.spaces import Pictures, PictureSpace, Space, WeightSpace

# Past this, XᵀX takes more time to build and memory to hold than a lesson wins back.
MAX_PICTURE_SPACE = 6000
RANDOM_START_SCALE = 0.01

# One seed feeds independent streams, so that one option never disturbs another's draw.
START_STREAM, SUBSET_STREAM, LABEL_STREAM, BATCH_STREAM = range(4)


class Problem:
    def __init__(self, train: Examples, test: Examples) -> None:
        self.train = train
        self.test = test
        self.pictures = Pictures(train.pixels, test.pixels)
        self._spaces: WeakValueDictionary[object, Space] = WeakValueDictionary()
        self._subsets: WeakValueDictionary[object, Problem] = WeakValueDictionary()

    def subset(self, recipe: Recipe) -> "Problem":
        """The same problem with only `recipe.pictures` training pictures."""
        if recipe.pictures is None or recipe.pictures >= len(self.train):
            return self
        key = (recipe.pictures, recipe.seed)
        if (subset := self._subsets.get(key)) is None:
            rows = self._stratified(recipe.pictures, recipe.seed)
            subset = self._subsets[key] = Problem(self.train.take(rows), self.test)
        return subset

    def _stratified(self, count: int, seed: int) -> NDArray[np.intp]:
        """Seeded rows that keep the classes' shares, with at least one of each."""
        order = np.random.default_rng([seed, SUBSET_STREAM]).permutation(len(self.train))
        ones, zeros = (order[self.train.labels[order] == y] for y in (1, 0))
        positives = min(max(round(count * len(ones) / len(order)), 1), count - 1)
        return np.sort(np.concatenate([ones[:positives], zeros[: count - positives]]))

    def space(self, recipe: Recipe, initial: Classifier | None) -> Space:
        random = recipe.start == "random"
        key = (recipe.center, recipe.seed if random else None, initial)
        if (space := self._spaces.get(key)) is not None:
            return space
        w0, b0 = np.zeros(self.train.pixels.shape[1]), 0.0
        if initial is not None:
            w0, b0 = initial.w[:, 0], initial.b
        elif random:
            rng = np.random.default_rng([recipe.seed, START_STREAM])
            w0 = rng.normal(0, RANDOM_START_SCALE, len(w0))
        form = PictureSpace if len(self.train) <= MAX_PICTURE_SPACE else WeightSpace
        space = self._spaces[key] = form(self.pictures, recipe.center, w0, b0)
        return space
