"""What a model trains on."""

from dataclasses import dataclass

from catlab.core.examples import Examples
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
