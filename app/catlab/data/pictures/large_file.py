"""A file of 224×224 pictures, one after another, as plain bytes: the pixels come back exactly."""

import tempfile
import threading
import weakref
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from catlab.core.examples import LARGE_SHAPE, LARGE_SIDE, Bytes
from catlab.errors import CatlabError, StorageError

PICTURE_BYTES = LARGE_SIDE * LARGE_SIDE * 3


class LargeFile:
    """Open while anything may read it, so that it outlasts the deletion of its name."""

    def __init__(self, file: BinaryIO | None, damaged: Callable[[], CatlabError]) -> None:
        """`file` is None if it is lost, which matters only once a picture is read."""
        self._file, self._damaged = file, damaged
        self._lock = threading.Lock()
        if file:
            weakref.finalize(self, _close, file)

    @classmethod
    def temporary(cls, folder: Path) -> "LargeFile":
        """Without a name, so that not even a kill leaves it behind."""
        folder.mkdir(parents=True, exist_ok=True)
        return cls(
            tempfile.TemporaryFile(dir=folder),
            lambda: StorageError("The picture is damaged or cut short."),
        )

    def append(self, picture: Bytes) -> tuple[int, int]:
        """The picture's place and checksum, by which `read` finds it."""
        assert self._file
        with self._lock:
            place = self._file.seek(0, 2) // PICTURE_BYTES
            self._file.write(picture.data)
            self._file.flush()
        return place, zlib.crc32(picture.data)

    def read(self, place: int, checksum: int) -> Bytes:
        data = b""
        if self._file:
            with self._lock, suppress(OSError):
                self._file.seek(place * PICTURE_BYTES)
                data = self._file.read(PICTURE_BYTES)
        if len(data) != PICTURE_BYTES or zlib.crc32(data) != checksum:
            raise self._damaged()
        return np.frombuffer(data, np.uint8).reshape(LARGE_SHAPE).copy()


def _close(file: BinaryIO) -> None:
    with suppress(OSError):  # a full disk was reported when the write failed
        file.close()
