"""The SQLite file: its format, and transactions that either happen whole or not at all."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from catlab.errors import DamagedError, StorageError
from catlab.store.migrations import FORMAT, MIGRATIONS

FILE = "catlab.sqlite"


def _damaged(home: Path, cause: object) -> StorageError:
    return DamagedError(
        "The database {file} is damaged ({cause}). Stop catlab and put a backup in its place, or "
        "move it away to start with no datasets or runs. The files of pictures stay either way.",
        file=home / FILE,
        cause=cause,
    )


@contextmanager
def storage_errors(place: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:  # SQLite quoted a damaged name from its schema
        raise _damaged(place, "malformed database schema") from error
    except (OSError, sqlite3.Error) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # without its extended part
        # A plain error from catlab's own SQL means that a table or a column is missing.
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise _damaged(place, error) from error
        if code == sqlite3.SQLITE_BUSY:
            raise StorageError(
                "Another program has locked {file}. Close it and try again.", file=place / FILE
            ) from error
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
            path = home / FILE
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
        # Otherwise one damaged letter would fail every query that passes its row.
        self._connection.text_factory = lambda text: text.decode(errors="replace")
        with self.transaction() as db:
            found = self._format(db)
            db.execute("SELECT count(*) FROM sqlite_master").fetchall()  # reads the whole schema
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")  # a deleted photo leaves no bytes behind
        if found < FORMAT:
            self._migrate()

    def _format(self, db: sqlite3.Connection) -> int:
        found: int = db.execute("PRAGMA user_version").fetchone()[0]
        if found < 0:
            raise _damaged(self.home, f"user_version = {found}")
        if found > FORMAT:
            raise StorageError(
                "The data in {folder} is from a newer catlab (format {found}). Update catlab, "
                "or set CATLAB_HOME to another folder.",
                folder=self.home,
                found=found,
            )
        return found

    def _migrate(self) -> None:
        with self.writing() as db:
            # Asked again under the lock: another catlab may have got here first.
            for migration in MIGRATIONS[self._format(db) :]:
                for statement in migration:
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, storage_errors(self.home), self._connection:
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that keeps other writers out from its start, so what it reads stays so."""
        with self.transaction() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def close(self) -> None:
        with self._lock:
            self._connection.close()
