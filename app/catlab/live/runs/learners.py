"""Kept datasets in memory, shared by all runs that need them and let go with the last of those."""

from catlab.core.cache import Cache
from catlab.core.learner import Learner
from catlab.core.models import learner_for
from catlab.core.predictor import Predictor
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe
from catlab.errors import ConflictError
from catlab.i18n import N_
from catlab.store.datasets import DatasetEntry
from catlab.store.home import Home


class FeaturesMissingError(ConflictError):
    """They have to be computed first."""


class Learners:
    def __init__(self, home: Home) -> None:
        self.cache = Cache()
        self._home = home

    def get(
        self, dataset: DatasetEntry, recipe: Recipe, initial: Predictor | None = None
    ) -> Learner:
        """Slow the first time: call it on a worker."""

        def load() -> Problem:
            data = self._home.datasets.load(dataset)
            sight = self._home.features.sight(recipe.features)
            if not (sight.can_read(data.train) and sight.can_read(data.test)):
                raise FeaturesMissingError(
                    N_("The features of this dataset could not be read. Try again.")
                )
            return Problem(data.train, data.test, self.cache, sight)

        learner = learner_for(self.cache.get((dataset.id, recipe.features), load), recipe, initial)
        _ = learner.problem.copies  # the event loop reads it later, and must not wait then
        return learner
