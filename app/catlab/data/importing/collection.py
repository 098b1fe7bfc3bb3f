"""Pictures as they were brought, before the user has chosen what to learn from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from catlab.core.examples import Bytes, Examples, Floats, LargePictures
from catlab.data.dataset import Dataset, Skipped
from catlab.data.importing import limits, split
from catlab.data.names import fold, listed, negated, opposed, tidy
from catlab.errors import InputError


@dataclass(frozen=True, eq=False)
class Collection:
    classes: tuple[str, ...]  # two or more
    names: tuple[str, ...]  # (N,), the file of each picture
    pixels: Bytes  # (N, n_x)
    labels: NDArray[np.intp]  # (N,), into classes
    is_test: NDArray[np.bool_] | None = None  # (N,), if the sides were given
    skipped: tuple[Skipped, ...] = ()
    keeps_order: bool = False  # else the order is an accident of file names, and is shuffled away
    positive: str | None = None  # y = 1, where that is already settled
    large: LargePictures | None = None
    features: Floats | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def from_dataset(cls, dataset: Dataset) -> "Collection":
        """A dataset opened for editing, with its split, its order and its y = 1."""
        train, test = dataset.train, dataset.test
        every = train.followed_by(test)
        return cls(
            dataset.classes,
            numbered(len(train), len(test)),
            every.pixels,
            every.labels.astype(np.intp),
            np.arange(len(train) + len(test)) >= len(train),
            dataset.skipped,
            keeps_order=True,
            positive=dataset.classes[1],
            large=every.large,
            features=every.features,
        )

    def default_positive(self) -> str:
        """The class named cat, or the affirmative one of two opposites, else the first by name."""
        if self.positive is not None:
            return self.positive
        by_name = sorted(self.classes, key=fold)
        likely = [name for name in by_name if fold(name) in ("cat", "cats")]
        return likely[0] if likely else opposed(by_name) or by_name[0]

    def class_names(self, positive: str | None = None) -> tuple[str, str]:
        """What y = 0 and y = 1 are called unless the user renames them."""
        index = self._index_of(positive)
        name = self.classes[index]
        return (self.classes[1 - index] if len(self.classes) == 2 else negated(name)), name

    def to_dataset(
        self,
        positive: str | None = None,
        *,
        names: tuple[str, str] | None = None,
        removed: Iterable[int] = (),
        flipped: Iterable[int] = (),
    ) -> Dataset:
        """One class against the rest. `names` is y = 0's, then y = 1's; `flipped` swap their y."""
        classes = self.class_names(positive) if names is None else checked_names(names)
        y = ((self.labels == self._index_of(positive)) ^ self._mask(flipped)).astype(np.uint8)
        rows = np.flatnonzero(~self._mask(removed))
        if not self.keeps_order:
            rows = rows[np.lexsort((y[rows], self._lots[rows]))]
        if self.is_test is None:
            is_test = split.choose_test(self._lots[rows], self.labels[rows], y[rows])
        else:
            is_test = self.is_test[rows]
        for answer, name in enumerate(classes):
            if answer not in y[rows[~is_test]]:
                raise InputError(
                    "There is no training picture of “{name}”: one class is not enough to learn.",
                    name=name,
                )
        every = Examples(self.pixels, y, self.large, self.features)
        return Dataset(classes, every.take(rows[~is_test]), every.take(rows[is_test]), self.skipped)

    @cached_property
    def _lots(self) -> NDArray[np.uint64]:
        return split.draw_lots(self.pixels)

    def _index_of(self, positive: str | None) -> int:
        if positive is None and len(self.classes) > 2:
            raise InputError(
                "There are more than two classes: {classes}. Choose one to tell from the rest "
                "(--positive NAME).",
                classes=listed(self.classes),
            )
        wanted = self.default_positive() if positive is None else positive
        if wanted in self.classes:
            return self.classes.index(wanted)
        for index, name in enumerate(self.classes):
            if fold(name) == fold(wanted):
                return index
        raise InputError(
            "There is no class “{name}”. The classes are: {classes}.",
            name=tidy(wanted),
            classes=listed(self.classes),
        )

    def _mask(self, rows: Iterable[int]) -> NDArray[np.bool_]:
        mask = np.zeros(len(self), np.bool_)
        for row in rows:
            if not 0 <= row < len(self):
                raise InputError("There is no picture number {number}.", number=row)
            mask[row] = True
        return mask


def numbered(m_train: int, m_test: int) -> tuple[str, ...]:
    """Names for pictures that never were files."""
    return (*(f"train/{i}" for i in range(m_train)), *(f"test/{i}" for i in range(m_test)))


def checked_names(names: tuple[str, str]) -> tuple[str, str]:
    negative, positive = (tidy(name.strip()) for name in names)
    if not negative or not positive or fold(negative) == fold(positive):
        raise InputError("The two classes need two different names.")
    if max(len(negative), len(positive)) > limits.MAX_CLASS_NAME:
        raise InputError(
            "A class name is too long. The limit in characters is {limit}.",
            limit=limits.MAX_CLASS_NAME,
        )
    return negative, positive
