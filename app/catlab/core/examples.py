"""Labelled pictures, kept as bytes: an eighth of the memory that X would take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SIDE = 64
PICTURE_SHAPE = (SIDE, SIDE, 3)
N_X = SIDE * SIDE * 3
LARGE_SIDE = 224  # what the pretrained encoder looks at
LARGE_SHAPE = (LARGE_SIDE, LARGE_SIDE, 3)
N_FEATURES = 576  # and what it makes of that

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
LargeReader = Callable[[], Bytes | None]


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Bytes  # (64, 64, 3)
    large: Bytes | None = None  # (224, 224, 3); None where 64×64 is all there is
    features: Floats | None = None  # (576,), where they are already known

    @property
    def sharpest(self) -> Bytes:
        return self.pixels.reshape(PICTURE_SHAPE) if self.large is None else self.large


@dataclass(frozen=True, eq=False)
class LargePictures:
    """Pictures at 224×224. They would not fit in memory, so each is read when it is asked for."""

    readers: Sequence[LargeReader | None]

    def __len__(self) -> int:
        return len(self.readers)

    def __getitem__(self, row: int) -> Bytes | None:
        """None for a picture that has only its 64×64. Any thread may ask."""
        read = self.readers[row]
        return None if read is None else read()

    def take(self, rows: NDArray[np.intp]) -> "LargePictures":
        return LargePictures([self.readers[row] for row in np.arange(len(self))[rows]])


@dataclass(frozen=True, eq=False)
class Examples:
    pixels: Bytes  # (m, n_x), one unrolled picture a row
    labels: Bytes  # (m,), 0 or 1
    large: LargePictures | None = None
    features: Floats | None = None  # (m, 576); a row of NaN is yet to be computed

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def of(cls, pictures: Sequence[Picture], labels: Sequence[int]) -> "Examples":
        """A few pictures that are already in memory."""
        pixels = np.array([picture.pixels for picture in pictures], np.uint8).reshape(-1, N_X)
        readers = [None if picture.large is None else picture.large.view for picture in pictures]
        features = gathered([picture.features for picture in pictures])
        return cls(pixels, np.array(labels, np.uint8), large_pictures(readers), features)

    def picture(self, row: int) -> Picture:
        large = None if self.large is None else self.large[row]
        known = None if self.features is None else self.features[row]
        features = None if known is None or np.isnan(known[0]) else known
        return Picture(self.pixels[row].reshape(PICTURE_SHAPE), large, features)

    def take(self, rows: NDArray[np.intp]) -> "Examples":
        large = None if self.large is None else self.large.take(rows)
        features = None if self.features is None else self.features[rows]
        return Examples(self.pixels[rows], self.labels[rows], large, features)

    def followed_by(self, more: "Examples") -> "Examples":
        known = self.features is not None or more.features is not None
        return Examples(
            np.concatenate([self.pixels, more.pixels]),
            np.concatenate([self.labels, more.labels]),
            large_pictures([*self.large_readers, *more.large_readers]),
            np.concatenate([self.known_features(), more.known_features()]) if known else None,
        )

    def known_features(self) -> Floats:
        return _unknown(len(self)) if self.features is None else self.features

    def without_features(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.isnan(self.known_features()[:, 0]))

    @property
    def large_readers(self) -> Sequence[LargeReader | None]:
        return [None] * len(self) if self.large is None else self.large.readers


def _unknown(count: int) -> Floats:
    return np.broadcast_to(np.float32("nan"), (count, N_FEATURES))


def gathered(rows: Sequence[Floats | None]) -> Floats | None:
    """The features of some pictures as one array; None if none has any."""
    if all(row is None for row in rows):
        return None
    return np.array([_unknown(1)[0] if row is None else row for row in rows])


def large_pictures(readers: Sequence[LargeReader | None]) -> LargePictures | None:
    return LargePictures(readers) if any(readers) else None
