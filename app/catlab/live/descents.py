"""Datasets in memory, shared by all runs that need them and let go with the last of those."""

import threading
from collections.abc import Iterable
from weakref import WeakKeyDictionary, WeakValueDictionary

from catlab.core.classifier import Classifier
from catlab.core.descent import Descent
from catlab.core.problem import MAX_PICTURE_SPACE, Problem
from catlab.core.recipe import Recipe
from catlab.data.copies import Copies, count_copies
from catlab.store.datasets import DatasetEntry, DatasetStore

_copies: WeakKeyDictionary[Problem, Copies] = WeakKeyDictionary()


def copies_in(descent: Descent) -> Copies:
    """Among the pictures that it trains and tests on. `Descents.get` has counted them already."""
    problem = descent.problem
    if problem not in _copies:
        _copies[problem] = count_copies(problem.train, problem.test)
    return _copies[problem]


class Descents:
    def __init__(self, store: DatasetStore) -> None:
        self._store = store
        self._problems: WeakValueDictionary[str, Problem] = WeakValueDictionary()
        self._descents: WeakValueDictionary[object, Descent] = WeakValueDictionary()
        self._loading = threading.Lock()

    def get(
        self, dataset: DatasetEntry, recipe: Recipe, initial: Classifier | None = None
    ) -> Descent:
        """Slow the first time: call it on a lane."""
        key = (dataset.id, recipe, initial)
        if (descent := self._descents.get(key)) is None:
            descent = Descent(self._problem(dataset), recipe, initial)
            _ = descent.safe_alpha, copies_in(descent)  # the event loop must not wait for these
            self._descents[key] = descent
        return descent

    def _problem(self, dataset: DatasetEntry) -> Problem:
        if (problem := self._problems.get(dataset.id)) is None:
            with self._loading:
                if (problem := self._problems.get(dataset.id)) is None:
                    data = self._store.load(dataset)
                    problem = self._problems[dataset.id] = Problem(data.train, data.test)
        return problem


def footprint(descents: Iterable[Descent]) -> int:
    """Roughly the bytes that these hold together: pixels, and a matrix for each space."""
    sizes: dict[object, int] = {}
    for descent in descents:
        sizes[descent.problem] = descent.train.pixels.nbytes + descent.test.pixels.nbytes
        if descent.m <= MAX_PICTURE_SPACE:
            sizes[descent.space] = 8 * descent.m * (descent.m + len(descent.test))
    return sum(sizes.values())
