"""A kept dataset's pictures at 224×224: `ID.large`, with their checksums at the end of `ID.npy`.

The checksums tell a dataset that has lost its large pictures from one that never had any.
"""

import warnings
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from catlab.core.examples import Bytes, LargePictures, LargeReader
from catlab.data.pictures.decoding import WORKERS
from catlab.data.pictures.large_file import LargeFile
from catlab.errors import CatlabError, StorageError
from catlab.store.files import open_deletable, replacing

CHECKSUM = np.dtype("<i8")
NO_LARGE = -1  # in place of a checksum
AT_ONCE = 64  # pictures in memory


def write_large(path: Path, readers: Sequence[LargeReader | None]) -> bytes:
    """Returns the checksums to keep with the pixels; none, and no file, if no picture is large.

    A picture whose large version is gone is still worth keeping, so it stays at 64×64.
    """
    if not any(readers):
        return b""
    checksums = np.full(len(readers), NO_LARGE, CHECKSUM)
    lost, reason = 0, ""
    with replacing(path) as file:
        for row, picture in enumerate(_read_all(readers)):
            if isinstance(picture, str):
                lost, reason = lost + 1, picture
            elif picture is not None:
                file.write(data := picture.tobytes())
                checksums[row] = zlib.crc32(data)
    if lost:
        warnings.warn(f"Pictures kept at 64×64 only: {lost}. {reason}", RuntimeWarning, 2)
    if (checksums == NO_LARGE).all():
        path.unlink()
        return b""
    return checksums.tobytes()


def _read_all(readers: Sequence[LargeReader | None]) -> Iterator[Bytes | str | None]:
    """Each picture, or why it is gone. In threads, since a reader may have a photo to decode."""

    def attempt(read: LargeReader | None) -> Bytes | str | None:
        try:
            return read() if read else None
        except CatlabError as error:
            return str(error)

    pool = ThreadPoolExecutor(WORKERS, "catlab-import")
    try:
        for start in range(0, len(readers), AT_ONCE):
            yield from pool.map(attempt, readers[start : start + AT_ONCE])
    finally:
        pool.shutdown(cancel_futures=True)


def open_large(path: Path, checksums: bytes, count: int, name: str) -> LargePictures | None:
    if not checksums:
        return None

    def damaged() -> StorageError:
        return StorageError(
            "The 224×224 pictures of the dataset “{name}” are missing or damaged: {file}. "
            "Pretrained features need them, so import the pictures again.",
            name=name,
            file=path,
        )

    if len(checksums) != count * CHECKSUM.itemsize:
        return LargePictures([partial(LargeFile(None, damaged).read, 0, 0)] * count)
    stream = None
    with suppress(OSError):
        stream = open_deletable(path)
    file, sums = LargeFile(stream, damaged), np.frombuffer(checksums, CHECKSUM)
    places = np.cumsum(sums != NO_LARGE) - 1
    return LargePictures(
        [
            None if checksum == NO_LARGE else partial(file.read, place, checksum)
            for place, checksum in zip(places.tolist(), sums.tolist(), strict=True)
        ]
    )
