"""A test set for pictures that came without one. Only their pixels decide, never their names."""

import hashlib
from collections import Counter
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from catlab.core.examples import Bytes

SEED = b"catlab"
TEST_SHARE = 0.2


def draw_lots(pixels: Bytes) -> NDArray[np.uint64]:
    """A seeded random number per picture, equal for its copies."""
    lots = (hashlib.sha256(SEED + row.tobytes()).digest()[:8] for row in pixels)
    return np.frombuffer(b"".join(lots), "<u8")


def choose_test(lots: NDArray[np.uint64], labels: NDArray[np.intp], y: Bytes) -> NDArray[np.bool_]:
    """About a fifth of each class, with copies kept together and both y left to train on."""
    room = Counter({label: round(n * TEST_SHARE) for label, n in Counter(labels.tolist()).items()})
    training = Counter(y.tolist())
    is_test = np.zeros(len(lots), np.bool_)
    for _, group in groupby(np.argsort(lots).tolist(), key=lots.__getitem__):
        copies = list(group)
        classes, answers = Counter(labels[copies].tolist()), Counter(y[copies].tolist())
        fits = all(n <= room[label] for label, n in classes.items())
        if fits and all(n < training[answer] for answer, n in answers.items()):
            is_test[copies] = True
            room.subtract(classes)
            training.subtract(answers)
    return is_test
