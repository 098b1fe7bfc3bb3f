"""Labelled pictures, kept as bytes: an eighth of the memory that X would take."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SIDE = 64
PICTURE_SHAPE = (SIDE, SIDE, 3)
N_X = SIDE * SIDE * 3

Bytes = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Examples:
    pixels: Bytes  # (m, n_x), one unrolled picture a row
    labels: Bytes  # (m,), 0 or 1

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: NDArray[np.intp]) -> "Examples":
        return Examples(self.pixels[rows], self.labels[rows])
