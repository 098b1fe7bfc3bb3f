"""A class's nicknames, questions and answers, in a file of their own.

Deleting rows needs room for a journal. Deleting a file needs none, so a full disk cannot keep them.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from catlab.store.damage import checksum, decoding, verify
from catlab.store.database import storage_errors


class ReportFile:
    """JSON values by key."""

    def __init__(self, home: Path, code: str) -> None:
        self._path = home / f"report-{code}.sqlite"

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self._path.touch(mode=0o600)
        with closing(sqlite3.connect(self._path)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA secure_delete = ON")  # a removed nickname leaves no bytes behind
            db.execute("CREATE TABLE IF NOT EXISTS report (key TEXT PRIMARY KEY, value, checksum)")
            yield db

    def read(self) -> dict[str, Any]:
        if not self._path.exists():
            return {}
        with decoding(), self._transaction() as db:
            rows = db.execute("SELECT * FROM report").fetchall()
            for row in rows:
                verify(row, "key", "value")
            return {row["key"]: json.loads(row["value"]) for row in rows}

    def write(self, values: dict[str, Any]) -> None:
        rows = [(key, json.dumps(value)) for key, value in values.items()]
        with storage_errors(self._path.parent), self._transaction() as db:
            db.executemany(
                "INSERT OR REPLACE INTO report VALUES (?,?,?)",
                [(*row, checksum(*row)) for row in rows],
            )

    def erase(self) -> None:
        for path in self._path.parent.glob(f"{self._path.name}*"):  # a crash can leave its journal
            path.unlink(missing_ok=True)
