"""Kept runs. Each save appends the steps since the last one, in one transaction."""

import io
import json
import sqlite3
from dataclasses import asdict, dataclass

import numpy as np

from catlab.core.classifier import Classifier
from catlab.core.history import Record
from catlab.core.recipe import Recipe
from catlab.store.database import Database


@dataclass(frozen=True)
class Plan:
    """What a run is, apart from where it has been."""

    id: str
    dataset: str  # its id
    name: str  # empty until the user gives one
    recipe: Recipe
    initial: Classifier | None  # a loaded model to start from
    created: float
    steps: int


@dataclass(frozen=True)
class RunEntry:
    plan: Plan
    alphas: list[tuple[int, float]]
    reached: int
    cost: float
    overflowed: bool


def _pack(**arrays: object) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **{name: np.asarray(a) for name, a in arrays.items()})
    return file.getvalue()


def _unpack(content: bytes) -> dict[str, np.ndarray]:
    with np.load(io.BytesIO(content)) as arrays:
        return dict(arrays)


def _entry(row: sqlite3.Row) -> RunEntry:
    initial = None
    if row["initial"]:
        arrays = _unpack(row["initial"])
        initial = Classifier(arrays["w"], float(arrays["b"]), tuple(arrays["classes"].tolist()))
    recipe = Recipe(**json.loads(row["recipe"]))
    plan = Plan(
        row["id"], row["dataset"], row["name"], recipe, initial, row["created"], row["steps"]
    )
    alphas = [(step, alpha) for step, alpha in json.loads(row["alphas"])]
    return RunEntry(plan, alphas, row["reached"], row["cost"], bool(row["overflowed"]))


class RunStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[RunEntry]:
        with self._database.transaction() as db:
            return [_entry(row) for row in db.execute("SELECT * FROM runs ORDER BY created DESC")]

    def load(self, run_id: str) -> tuple[Plan, Record] | None:
        with self._database.transaction() as db:
            row = db.execute("SELECT * FROM runs WHERE id = ?", [run_id]).fetchone()
            rows = db.execute(
                "SELECT arrays FROM run_parts WHERE run = ? ORDER BY first_step", [run_id]
            ).fetchall()
        if row is None:
            return None
        entry, parts = _entry(row), [_unpack(part["arrays"]) for part in rows]
        checkpoints = [
            (int(step), state)
            for part in parts
            for step, state in zip(part["steps"], part["states"], strict=True)
        ]
        costs = np.concatenate([part["costs"] for part in parts], axis=1)
        return entry.plan, Record(entry.alphas, costs, checkpoints, entry.overflowed)

    def save(self, plan: Plan, record: Record, kept: int) -> bool:
        """Add the steps after `kept` (−1 for none). False if that is not where the stored run ends.

        `record` must not grow meanwhile: pass a copy of a live one.
        """
        initial, first = plan.initial and _pack(**asdict(plan.initial)), kept + 1
        with self._database.transaction() as db:
            db.execute("BEGIN IMMEDIATE")
            row = db.execute("SELECT reached FROM runs WHERE id = ?", [plan.id]).fetchone()
            if (row["reached"] if row else -1) != kept:
                return False
            db.execute(
                """INSERT INTO runs VALUES (?,?,?,?,?,?,?,?,?,?,?) ON CONFLICT DO UPDATE SET
                name = excluded.name, steps = excluded.steps, alphas = excluded.alphas,
                reached = excluded.reached, cost = excluded.cost, overflowed = excluded.overflowed
                """,
                (
                    *(plan.id, plan.dataset, plan.name, json.dumps(asdict(plan.recipe)), initial),
                    *(plan.created, plan.steps, json.dumps(record.alphas), record.reached),
                    *(float(record.costs[0, -1]), record.overflowed),
                ),
            )
            if first <= record.reached:
                new = [checkpoint for checkpoint in record.checkpoints if checkpoint[0] >= first]
                arrays = _pack(
                    costs=record.costs[:, first:],
                    steps=[step for step, _ in new],
                    states=[state for _, state in new],
                )
                db.execute("INSERT INTO run_parts VALUES (?,?,?)", (plan.id, first, arrays))
        return True

    def delete(self, run_id: str) -> bool:
        with self._database.transaction() as db:
            return db.execute("DELETE FROM runs WHERE id = ?", [run_id]).rowcount > 0
