"""The SQLite file: its format, and transactions that either happen whole or not at all."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from catlab.errors import StorageError

# Covers the tables, the dataset files and the layout of a descent's state in `run_parts`.
FORMAT = 1

SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS datasets (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    negative TEXT NOT NULL,
    positive TEXT NOT NULL,
    m_train INTEGER NOT NULL,
    labels BLOB NOT NULL,
    created REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY,
    dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
    name TEXT NOT NULL,
    recipe TEXT NOT NULL,
    initial BLOB,
    created REAL NOT NULL,
    steps INTEGER NOT NULL,
    alphas TEXT NOT NULL,
    reached INTEGER NOT NULL,
    cost REAL NOT NULL,
    overflowed INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS run_parts (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    first_step INTEGER NOT NULL,
    arrays BLOB NOT NULL,
    PRIMARY KEY (run, first_step)
);
CREATE TABLE IF NOT EXISTS rooms (code TEXT PRIMARY KEY, state TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS wall (
    id TEXT PRIMARY KEY,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    negative TEXT NOT NULL,
    positive TEXT NOT NULL,
    label INTEGER NOT NULL,
    pixels BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@contextmanager
def storage_errors(place: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise StorageError(
            "Cannot use the data folder {folder}: {cause}. Check its free space and permissions.",
            folder=place,
            cause=getattr(error, "strerror", None) or error,
        ) from error


class Database:
    """One connection, shared by all threads in turn."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._lock = threading.RLock()
        with storage_errors(home):
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            path = home / "catlab.sqlite"
            if not path.exists():
                path.touch(mode=0o600)  # it will hold the host key
            self._connection = sqlite3.connect(path, timeout=10, check_same_thread=False)
        try:
            self._prepare()
        except StorageError:
            self.close()
            raise

    def _prepare(self) -> None:
        self._connection.row_factory = sqlite3.Row
        with self.transaction() as db:
            found = db.execute("PRAGMA user_version").fetchone()[0]
            if found > FORMAT:
                raise StorageError(
                    "The data in {folder} is from a newer catlab (format {found}). Update catlab, "
                    "or set CATLAB_HOME to another folder.",
                    folder=self.home,
                    found=found,
                )
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")  # a deleted photo leaves no bytes behind
            if found == 0:
                db.executescript(SCHEMA)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, storage_errors(self.home), self._connection:
            yield self._connection

    def close(self) -> None:
        with self._lock:
            self._connection.close()
