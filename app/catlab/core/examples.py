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

Bytes = NDArray[np.uint8]
LargeReader = Callable[[], Bytes | None]


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Bytes  # (64, 64, 3)
    large: Bytes | None = None  # (224, 224, 3); None where 64×64 is all there is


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

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def of(cls, pictures: Sequence[Picture], labels: Sequence[int]) -> "Examples":
        """A few pictures that are already in memory."""
        pixels = np.array([picture.pixels for picture in pictures], np.uint8).reshape(-1, N_X)
        readers = [None if picture.large is None else picture.large.view for picture in pictures]
        return cls(pixels, np.array(labels, np.uint8), large_pictures(readers))

    def picture(self, row: int) -> Picture:
        large = None if self.large is None else self.large[row]
        return Picture(self.pixels[row].reshape(PICTURE_SHAPE), large)

    def take(self, rows: NDArray[np.intp]) -> "Examples":
        large = None if self.large is None else self.large.take(rows)
        return Examples(self.pixels[rows], self.labels[rows], large)

    def followed_by(self, more: "Examples") -> "Examples":
        return Examples(
            np.concatenate([self.pixels, more.pixels]),
            np.concatenate([self.labels, more.labels]),
            large_pictures([*self.large_readers, *more.large_readers]),
        )

    @property
    def large_readers(self) -> Sequence[LargeReader | None]:
        return [None] * len(self) if self.large is None else self.large.readers


def large_pictures(readers: Sequence[LargeReader | None]) -> LargePictures | None:
    return LargePictures(readers) if any(readers) else None
