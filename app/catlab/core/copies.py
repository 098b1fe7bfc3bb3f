"""Exact copies of a picture, which flatter a test score or contradict a label."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from catlab.core.examples import Bytes, Examples


@dataclass(frozen=True)
class Copies:
    seen: int  # test pictures that are training pictures too
    disputed: int  # pictures that are in the other class too


def equal_pictures(*parts: Bytes) -> list[list[int]]:
    """Each group of two or more equal rows. Rows are numbered through all the parts."""
    # Summing is several times faster than hashing, and leaves few rows to hash.
    sums = [np.ascontiguousarray(part).view(np.uint64).sum(axis=1) for part in parts]
    _, kinds, counts = np.unique(np.concatenate(sums), return_inverse=True, return_counts=True)
    rows = [row for part in parts for row in part]
    groups = defaultdict(list)
    for number in np.flatnonzero(counts[kinds] > 1).tolist():
        groups[hashlib.sha256(rows[number].tobytes()).digest()].append(number)
    return [group for group in groups.values() if len(group) > 1]


def _seen(groups: list[list[int]], m: int) -> set[int]:
    return {number - m for group in groups if group[0] < m for number in group if number >= m}


def seen_rows(train: Examples, test: Examples) -> set[int]:
    """The rows of `test` that `train` holds too."""
    return _seen(equal_pictures(train.pixels, test.pixels), len(train))


def count_copies(train: Examples, test: Examples) -> Copies:
    groups = equal_pictures(train.pixels, test.pixels)
    labels = np.concatenate([train.labels, test.labels])
    disputed = sum(len(group) for group in groups if np.ptp(labels[group]))
    return Copies(len(_seen(groups, len(train))), disputed)
