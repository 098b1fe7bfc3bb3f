"""Kept datasets in memory, shared by all runs that need them and let go with the last of those."""

from catlab.core.cache import Cache
from catlab.core.learner import Learner
from catlab.core.models import learner_for
from catlab.core.predictor import Predictor
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe
from catlab.store.datasets import DatasetEntry, DatasetStore


class Learners:
    def __init__(self, store: DatasetStore) -> None:
        self.cache = Cache()
        self._store = store

    def get(
        self, dataset: DatasetEntry, recipe: Recipe, initial: Predictor | None = None
    ) -> Learner:
        """Slow the first time: call it on a worker."""

        def load() -> Problem:
            data = self._store.load(dataset)
            return Problem(data.train, data.test, self.cache)

        learner = learner_for(self.cache.get(dataset.id, load), recipe, initial)
        _ = learner.problem.copies  # the event loop reads it later, and must not wait then
        return learner
