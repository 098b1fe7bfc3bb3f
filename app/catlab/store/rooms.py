"""The open class and its approved photos, kept so that a restart does not end the lesson."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from catlab.core.examples import Bytes
from catlab.store.database import Database


@dataclass(frozen=True, eq=False)
class Photo:
    id: str
    classes: tuple[str, str]  # what its label meant when it was offered
    label: int
    pixels: Bytes  # (n_x,)


class RoomStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, Any]:
        """Each room's state by its code."""
        with self._database.transaction() as db:
            return {code: json.loads(state) for code, state in db.execute("SELECT * FROM rooms")}

    def save(self, code: str, state: dict[str, Any]) -> None:
        with self._database.transaction() as db:
            db.execute(
                "INSERT INTO rooms VALUES (?, ?) ON CONFLICT DO UPDATE SET state = excluded.state",
                [code, json.dumps(state)],
            )

    def delete(self, code: str) -> None:
        """Its wall goes with it."""
        with self._database.transaction() as db:
            db.execute("DELETE FROM rooms WHERE code = ?", [code])

    def wall(self, code: str) -> list[Photo]:
        with self._database.transaction() as db:
            rows = db.execute("SELECT * FROM wall WHERE room = ? ORDER BY rowid", [code]).fetchall()
        return [
            Photo(
                r["id"],
                (r["negative"], r["positive"]),
                r["label"],
                np.frombuffer(r["pixels"], np.uint8),
            )
            for r in rows
        ]

    def hang(self, code: str, photo: Photo) -> None:
        with self._database.transaction() as db:
            db.execute(
                "INSERT OR REPLACE INTO wall VALUES (?,?,?,?,?,?)",
                [photo.id, code, *photo.classes, photo.label, photo.pixels.tobytes()],
            )

    def take_down(self, photo_id: str) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM wall WHERE id = ?", [photo_id])
