"""A kept dataset's features: `ID.features`, rows of 576 float32 and then their CRC-32.

A row of NaN is yet to be computed. A damaged file counts as none, so it is computed again.
"""

import zlib
from pathlib import Path

import numpy as np

from catlab.core.encoder import N_FEATURES, Floats
from catlab.store.files import replacing

NUMBER = np.dtype("<f4")
CHECKSUM_BYTES = 4


def _checksum(values: Floats) -> bytes:
    return zlib.crc32(values.data).to_bytes(CHECKSUM_BYTES, "little")


def write_features(path: Path, features: Floats) -> None:
    values = np.ascontiguousarray(features, NUMBER)
    with replacing(path) as file:
        file.write(values.data)
        file.write(_checksum(values))


def read_features(path: Path, count: int) -> Floats | None:
    try:
        with path.open("rb") as file:
            values = np.empty((count, N_FEATURES), NUMBER)
            file.readinto(values.data)
            return values if file.read(CHECKSUM_BYTES + 1) == _checksum(values) else None
    except OSError:
        return None
