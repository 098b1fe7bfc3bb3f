"""The open class and its approved photos, kept so that a restart does not end the lesson."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from catlab.core.examples import N_FEATURES, N_X, Bytes, Floats, Picture
from catlab.errors import DamagedError, StorageError
from catlab.store.damage import Notices, checksum, decoding, verify
from catlab.store.database import Database
from catlab.store.reports import ReportFile

ENDED = "ended-"  # and a code: an empty file, which even a full disk has room for


@dataclass(frozen=True, eq=False)
class Photo:
    id: str
    classes: tuple[str, str]  # what its label meant when it was offered
    label: int
    pixels: Bytes  # (n_x,)
    features: Floats | None = None  # of its 224×224, which is not kept; None without the encoder

    @property
    def picture(self) -> Picture:
        return Picture(self.pixels, features=self.features)


def _photo(row: sqlite3.Row) -> Photo:
    verify(row, "id", "room", "negative", "positive", "label", "pixels", "features")
    pixels = np.frombuffer(row["pixels"], np.uint8).reshape(N_X)
    features = row["features"] and np.frombuffer(row["features"], "<f4").reshape(N_FEATURES)
    return Photo(row["id"], (row["negative"], row["positive"]), row["label"], pixels, features)


class RoomStore:
    def __init__(self, database: Database, notices: Notices) -> None:
        self._database = database
        self._notices = notices
        self._ended = {path.name.removeprefix(ENDED) for path in database.home.glob(f"{ENDED}*")}

    def codes(self) -> list[str]:
        with self._database.transaction() as db:
            codes = [code for (code,) in db.execute("SELECT code FROM rooms ORDER BY rowid")]
        return [code for code in codes if str(code).isalnum() and code not in self._ended]

    def state(self, code: str) -> dict[str, Any]:
        with self._database.transaction() as db:
            row = db.execute("SELECT * FROM rooms WHERE code = ?", [code]).fetchone()
        with decoding():
            verify(row, "code", "state")
            return dict(json.loads(row["state"]))

    def save(self, code: str, state: dict[str, Any]) -> None:
        text = json.dumps(state)
        with self._database.transaction() as db:
            # Not OR REPLACE, which would take the wall with the old row.
            db.execute("INSERT OR IGNORE INTO rooms (code, state) VALUES (?, '')", [code])
            db.execute(
                "UPDATE rooms SET state = ?, checksum = ? WHERE code = ?",
                [text, checksum(code, text), code],
            )

    def delete(self, code: str) -> None:
        """This never fails: on a full disk the report goes at once, and the wall when it can."""
        self._ended.add(code)
        with suppress(OSError):
            (self._database.home / f"{ENDED}{code}").touch()
        self.erase_ended()
        if code in self._ended:
            self._notices.add(
                StorageError(
                    "The class has ended, but its photos could not be erased: is the disk full? "
                    "catlab keeps trying."
                )
            )

    def erase_ended(self) -> None:
        for code in list(self._ended):
            with suppress(StorageError, OSError):
                ReportFile(self._database.home, code).erase()
                with self._database.transaction() as db:
                    db.execute("DELETE FROM rooms WHERE code = ?", [code])
                    db.execute("DELETE FROM wall WHERE room NOT IN (SELECT code FROM rooms)")
                self._ended.discard(code)
                (self._database.home / f"{ENDED}{code}").unlink(missing_ok=True)

    def wall(self, code: str) -> list[Photo]:
        with self._database.transaction() as db:
            query = "SELECT rowid, * FROM wall WHERE room = ? ORDER BY rowid"
            rows = db.execute(query, [code]).fetchall()
        photos = []
        for row in rows:
            try:
                with decoding():
                    photos.append(_photo(row))
            except DamagedError:
                self._notices.add(
                    DamagedError("A photo on the class's wall was damaged on disk, and is lost.")
                )
                with suppress(StorageError), self._database.transaction() as db:
                    db.execute("DELETE FROM wall WHERE rowid = ?", [row["rowid"]])
        return photos

    def hang(self, code: str, *photos: Photo) -> None:
        """All of them or none."""
        with self._database.transaction() as db:
            for photo in photos:
                features = (
                    None if photo.features is None else photo.features.astype("<f4").tobytes()
                )
                pixels = photo.pixels.tobytes()
                row = (photo.id, code, *photo.classes, int(photo.label), pixels, features)
                db.execute(
                    "INSERT OR REPLACE INTO wall VALUES (?,?,?,?,?,?,?,?)", [*row, checksum(*row)]
                )

    def take_down(self, photo_id: str) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM wall WHERE id = ?", [photo_id])
