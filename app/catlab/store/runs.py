"""Kept runs. Each save appends the steps since the last one, in one transaction."""

import io
import json
import sqlite3
import zipfile
from contextlib import suppress
from dataclasses import asdict, dataclass

import numpy as np

from catlab.core.history import Record
from catlab.core.predictor import Predictor
from catlab.core.recipe import Recipe
from catlab.errors import DamagedError, StorageError
from catlab.store.damage import Notices, checksum, decoding, verify
from catlab.store.database import Database
from catlab.store.model_file import decode_model, encode_model

# A damaged name is not worth a run, and packed arrays carry checksums of their own.
CHECKED = (
    *("id", "dataset", "recipe", "created", "steps"),
    *("alphas", "reached", "cost", "overflowed", "shown"),
)
COURSE = ("reached", "alphas", "overflowed")
IN_USE = "set_aside IS NOT 'damaged'"


@dataclass(frozen=True)
class Plan:
    """What a run is, apart from where it has been."""

    id: str
    dataset: str  # its id
    name: str  # empty until the user gives one
    recipe: Recipe
    initial: Predictor | None  # a loaded model to start from
    created: float
    steps: int
    model: str = ""  # the kind of learner that can read its states; empty until it has any


@dataclass(frozen=True)
class RunEntry:
    plan: Plan
    alphas: list[tuple[int, float]]
    reached: int
    cost: float
    overflowed: bool


@dataclass(frozen=True)
class Version:
    """All that can change in a run. Comparing two says what a save has to write."""

    name: str
    steps: int
    shown: int  # the step on show
    course: tuple[int, str, int]  # as in the columns of COURSE

    @classmethod
    def of(cls, plan: Plan, record: Record, shown: int) -> "Version":
        course = (record.reached, json.dumps(record.alphas), int(record.overflowed))
        return cls(plan.name, plan.steps, shown, course)


def _pack(**arrays: object) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **{name: np.asarray(a) for name, a in arrays.items()})
    return file.getvalue()


def _unpack(content: bytes) -> dict[str, np.ndarray]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if archive.testzip():  # NumPy trusts a header before it has checked it
            raise ValueError("the checksum differs")
    with np.load(io.BytesIO(content)) as arrays:
        return dict(arrays)


def _entry(row: sqlite3.Row) -> RunEntry:
    verify(row, *CHECKED)
    initial = None
    if row["initial"]:
        # A model file, which data folder format 1 stored without its `format`.
        initial = decode_model(_pack(**{"format": 1, **_unpack(row["initial"])}))
    recipe = Recipe(**json.loads(row["recipe"]))
    plan = Plan(
        row["id"],
        row["dataset"],
        str(row["name"]),
        recipe,
        initial,
        row["created"],
        row["steps"],
        row["model"],
    )
    alphas = [(step, alpha) for step, alpha in json.loads(row["alphas"])]
    if alphas[0][0] != 0:
        raise ValueError("step 0 has no α")
    return RunEntry(plan, alphas, row["reached"], row["cost"], bool(row["overflowed"]))


def _record(entry: RunEntry, packed: list[bytes]) -> Record:
    parts = [_unpack(content) for content in packed]
    checkpoints = [
        (int(step), state)
        for part in parts
        for step, state in zip(part["steps"], part["states"], strict=True)
    ]
    costs = np.concatenate([part["costs"] for part in parts], axis=1)
    record = Record(entry.alphas, costs, checkpoints, entry.overflowed)
    steps = [step for step, _ in checkpoints]
    if record.reached != entry.reached or steps != sorted(steps):
        raise ValueError("steps are missing or out of order")
    return record


def _row(db: sqlite3.Connection, run_id: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute("SELECT * FROM runs WHERE id = ?", [run_id]).fetchone()
    return row


def _is_sound(row: sqlite3.Row) -> bool:
    with suppress(ValueError):
        verify(row, *CHECKED)
        return bool(row["set_aside"] != "damaged")
    return False


def _insert(db: sqlite3.Connection, plan: Plan) -> None:
    """A row with no steps yet."""
    if not db.execute("SELECT 1 FROM datasets WHERE id = ?", [plan.dataset]).fetchone():
        raise StorageError("This dataset no longer exists.")
    initial = plan.initial and encode_model(plan.initial)
    db.execute(
        """INSERT INTO runs
        (id, dataset, recipe, initial, created, model,
        name, steps, alphas, reached, cost, overflowed)
        VALUES (?, ?, ?, ?, ?, ?, '', 0, '[]', -1, 0, 0)""",
        (plan.id, plan.dataset, json.dumps(asdict(plan.recipe)), initial, plan.created, plan.model),
    )


def _append(db: sqlite3.Connection, run_id: str, record: Record, first: int) -> None:
    if first <= record.reached:
        new = [checkpoint for checkpoint in record.checkpoints if checkpoint[0] >= first]
        arrays = _pack(
            costs=record.costs[:, first:],
            steps=[step for step, _ in new],
            states=[state for _, state in new],
        )
        db.execute("INSERT INTO run_parts VALUES (?,?,?)", (run_id, first, arrays))


def _update(db: sqlite3.Connection, run_id: str, changes: dict[str, object]) -> None:
    for column, value in changes.items():
        db.execute(f"UPDATE runs SET {column} = ? WHERE id = ?", [value, run_id])
    db.execute("UPDATE runs SET steps = max(steps, reached) WHERE id = ?", [run_id])
    values = db.execute(f"SELECT {', '.join(CHECKED)} FROM runs WHERE id = ?", [run_id]).fetchone()
    db.execute("UPDATE runs SET checksum = ? WHERE id = ?", [checksum(*values), run_id])


class RunStore:
    def __init__(self, database: Database, notices: Notices) -> None:
        self._database = database
        self._notices = notices

    def all(self) -> list[RunEntry]:
        """Newest first. Rows are read one by one, so that a damaged one costs only itself."""
        with self._database.transaction() as db:
            numbers = [number for (number,) in db.execute("SELECT rowid FROM runs")]
        entries = []
        for number in numbers:
            row = None
            try:
                with self._database.transaction() as db:
                    query = f"SELECT * FROM runs WHERE rowid = ? AND {IN_USE}"
                    row = db.execute(query, [number]).fetchone()
                with decoding():
                    entries += [_entry(row)] if row else []
            except DamagedError:
                self._set_aside("rowid", number, row)
        return sorted(entries, key=lambda entry: entry.plan.created, reverse=True)

    def load(self, run_id: str) -> tuple[Plan, Record, int] | None:
        """With the step that was on show."""
        row = None
        try:
            with self._database.transaction() as db:
                db.execute("BEGIN")  # the row and its parts must be read together
                query = f"SELECT * FROM runs WHERE id = ? AND {IN_USE}"
                if (row := db.execute(query, [run_id]).fetchone()) is None:
                    return None
                query = "SELECT arrays FROM run_parts WHERE run = ? ORDER BY first_step"
                packed = [content for (content,) in db.execute(query, [run_id])]
            with decoding():
                entry = _entry(row)
                return entry.plan, _record(entry, packed), row["shown"]
        except DamagedError as error:
            raise self._set_aside("id", run_id, row) from error

    def _set_aside(self, key: str, value: object, row: sqlite3.Row | None) -> DamagedError:
        """It leaves the list, so that it is reported once, but its bytes stay."""
        with suppress(StorageError), self._database.transaction() as db:
            db.execute(f"UPDATE runs SET set_aside = 'damaged' WHERE {key} = ?", [value])
        if row and row["name"]:
            loss = DamagedError(
                "The run “{name}” was damaged on disk, and is lost.", name=row["name"]
            )
        else:
            loss = DamagedError("An unnamed run was damaged on disk, and is lost.")
        self._notices.add(loss)
        return loss

    def save(self, plan: Plan, record: Record, shown: int, before: Version | None) -> bool:
        """Write only what differs from `before`, so that another catlab's changes stay.

        False if both have trained the run on, or it has been deleted and there is work to keep.
        `record` must not grow meanwhile: pass a copy of a live one.
        """
        now = Version.of(plan, record, shown)
        with self._database.writing() as db:
            row = _row(db, plan.id)
            if row and not _is_sound(row):  # the run in memory is whole, and takes its place
                db.execute("DELETE FROM runs WHERE id = ?", [plan.id])
                row = before = None
            if before is None:
                if row:
                    return False
                _insert(db, plan)
            elif row is None:
                return (now.name, now.course) == (before.name, before.course)
            changes = {
                column: getattr(now, column)
                for column in ("name", "steps", "shown")
                if before is None or getattr(now, column) != getattr(before, column)
            }
            if before is None or now.course != before.course:
                if before and row and before.course != tuple(row[column] for column in COURSE):
                    return False
                _append(db, plan.id, record, before.course[0] + 1 if before else 0)
                changes.update(zip(COURSE, now.course, strict=True), cost=record.costs[0, -1])
            _update(db, plan.id, changes)
        return True

    def delete(self, run_id: str) -> bool:
        with self._database.transaction() as db:
            return db.execute("DELETE FROM runs WHERE id = ?", [run_id]).rowcount > 0
