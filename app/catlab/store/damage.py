"""Noticing that a stored row has changed by itself, and telling the user what that cost."""

import logging
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from catlab.errors import CatlabError, DamagedError

log = logging.getLogger("catlab")


def checksum(*values: object) -> int:
    """Of plain values, in the types that SQLite gives back."""
    return zlib.crc32(ascii(values).encode())


def verify(row: sqlite3.Row, *columns: str) -> None:
    if row["checksum"] not in (None, checksum(*(row[column] for column in columns))):
        raise ValueError("the checksum differs")


@contextmanager
def decoding() -> Iterator[None]:
    """Damaged bytes can make a parser raise anything at all."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise DamagedError("The saved copy is damaged.") from error


class Notices:
    """Trouble that no request was there to hear of. It is logged, and waits for the host."""

    def __init__(self) -> None:
        self._waiting: dict[str, CatlabError] = {}

    def add(self, notice: CatlabError) -> None:
        if self._waiting.setdefault(str(notice), notice) is notice:
            log.warning("%s", notice)

    def take(self) -> list[CatlabError]:
        waiting, self._waiting = self._waiting, {}
        return list(waiting.values())
