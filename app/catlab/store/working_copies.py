"""A dataset's working copy: the original, with taught pictures after its training ones.

A kept dataset never changes, so each change is a new dataset that takes over the copy's name.
The one that it replaces is *earlier*, and waits only until nobody is using it.
"""

import json
from dataclasses import dataclass

from catlab.data.dataset import Dataset
from catlab.store.database import Database
from catlab.store.datasets import DatasetEntry, DatasetStore

Answers = list[int]  # the labels of the taught pictures, oldest first


@dataclass(frozen=True)
class WorkingCopy:
    entry: DatasetEntry
    original: str  # its id; it may have been deleted since
    history: list[Answers]  # as they stood after each change, so that any can be undone

    @property
    def answers(self) -> Answers:
        return self.history[-1] if self.history else []


class WorkingCopies:
    def __init__(self, database: Database, datasets: DatasetStore) -> None:
        self._database = database
        self._datasets = datasets

    def original_of(self, dataset_id: str) -> str:
        with self._database.transaction() as db:
            query = "SELECT original FROM working_copies WHERE dataset = ?"
            row = db.execute(query, [dataset_id]).fetchone()
        return str(row["original"]) if row else dataset_id

    def of(self, dataset_id: str) -> WorkingCopy | None:
        """The present copy, found by its original, by itself or by an earlier one."""
        original = self.original_of(dataset_id)
        with self._database.transaction() as db:
            query = "SELECT * FROM working_copies WHERE original = ? AND history IS NOT NULL"
            row = db.execute(query, [original]).fetchone()
        if row is None:
            return None
        entry = self._datasets.get(row["dataset"])
        try:
            return WorkingCopy(entry, original, json.loads(row["history"]))
        except ValueError:  # damaged on disk: only undo is lost, and the pictures stay
            self.set_free(entry.id)
            return None

    def write(
        self, original: str, name: str, dataset: Dataset, history: list[Answers]
    ) -> DatasetEntry:
        """`name` is for a first copy. The one before stays the present one until this is whole."""
        entry = self._datasets.add(self._datasets.free_name(name), dataset)
        self._succeed(original, entry, history)
        return self._datasets.get(entry.id)

    def discard(self, copy: WorkingCopy) -> None:
        self._succeed(copy.original, None, [])

    def _succeed(self, original: str, entry: DatasetEntry | None, history: list[Answers]) -> None:
        with self._database.writing() as db:
            before = db.execute(
                """SELECT id, name FROM datasets JOIN working_copies ON dataset = id
                WHERE original = ? AND history IS NOT NULL""",
                [original],
            ).fetchone()
            db.execute("UPDATE working_copies SET history = NULL WHERE original = ?", [original])
            if entry:
                row = [entry.id, original, json.dumps(history)]
                db.execute("INSERT INTO working_copies VALUES (?, ?, ?)", row)
            if entry and before:  # they swap names, which are unique at every moment
                rename = "UPDATE datasets SET name = ? WHERE id = ?"
                db.execute(rename, [entry.id, entry.id])
                db.execute(rename, [entry.name, before["id"]])
                db.execute(rename, [before["name"], entry.id])

    def earlier(self) -> list[str]:
        with self._database.transaction() as db:
            rows = db.execute("SELECT dataset FROM working_copies WHERE history IS NULL")
            return [row["dataset"] for row in rows]

    def set_free(self, dataset_id: str) -> None:
        """It becomes a dataset like any other."""
        with self._database.transaction() as db:
            db.execute("DELETE FROM working_copies WHERE dataset = ?", [dataset_id])
