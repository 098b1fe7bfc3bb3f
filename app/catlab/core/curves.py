"""Thinning a long curve without hiding its spikes."""

import numpy as np
from numpy.typing import NDArray

from catlab.core.model import Array


def thin(values: Array, points: int) -> tuple[NDArray[np.intp], Array]:
    """Steps and values: all of them, or the ends and each stretch's lowest and highest."""
    if len(values) <= points:
        return np.arange(len(values)), values
    width = -(-len(values) // (points // 2 - 1))
    stretches = np.pad(values, (0, -len(values) % width), mode="edge").reshape(-1, width)
    starts = np.arange(len(stretches)) * width
    ends = [0, len(values) - 1]
    steps = np.unique(np.r_[ends, starts + stretches.argmin(1), starts + stretches.argmax(1)])
    return steps, values[steps]
