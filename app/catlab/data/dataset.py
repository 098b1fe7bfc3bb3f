"""What a model trains on."""

from dataclasses import dataclass, replace

import numpy as np

from catlab.core.examples import Examples, Floats
from catlab.errors import CatlabError

CAT_CLASSES = ("non-cat", "cat")


@dataclass(frozen=True)
class Skipped:
    """A file that was left out of a dataset, and why."""

    file: str
    reason: CatlabError


@dataclass(frozen=True, eq=False)
class Dataset:
    classes: tuple[str, str]  # the name of y = 0, then of y = 1
    train: Examples  # holds both classes
    test: Examples  # may be empty when there are very few pictures
    skipped: tuple[Skipped, ...] = ()

    def features(self) -> Floats:
        """A new array of the training pictures' features, then the test ones'. NaN is unknown."""
        sides = (self.train, self.test)
        return np.ascontiguousarray(np.vstack([side.known_features() for side in sides]))

    def with_features(self, values: Floats) -> "Dataset":
        m = len(self.train)
        train = replace(self.train, features=values[:m])
        return replace(self, train=train, test=replace(self.test, features=values[m:]))
