"""A dataset that one neuron cannot learn: every picture, and its negative under the same label.

A picture x and its negative 1 − x add up to plain white, whatever x is. With as many cats as
non-cats, the pulls on each weight cancel, so the gradient at w = 0 is zero.
"""

import numpy as np

from catlab.core.examples import Examples
from catlab.data.dataset import Dataset


def with_negatives(dataset: Dataset) -> Dataset:
    """Each negative follows its picture, so the two are on the same side of the split."""
    return Dataset(dataset.classes, _paired(dataset.train), _paired(dataset.test))


def _paired(side: Examples) -> Examples:
    pixels = np.repeat(side.pixels, 2, axis=0)
    pixels[1::2] = 255 - side.pixels
    return Examples(pixels, np.repeat(side.labels, 2))
