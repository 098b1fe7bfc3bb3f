"""Kept datasets: a row each, and files of pictures that never change."""

import secrets
import sqlite3
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from catlab.core.examples import N_X, Bytes, Examples, Floats, large_pictures
from catlab.data.builtin.drawn import draw_dataset
from catlab.data.builtin.negatives import with_negatives
from catlab.data.dataset import Dataset
from catlab.errors import CatlabError, ConflictError, NotFoundError, StorageError
from catlab.store.database import Database, storage_errors
from catlab.store.feature_file import read_features, write_features
from catlab.store.files import UNFINISHED, replacing
from catlab.store.large_pictures import open_large, write_large
from catlab.store.names import MAX_NAME, clean_name, normal_name

DRAWN, CLASSIC, NEGATIVES = BUILT_IN = ("drawn", "classic", "negatives")
# A user's own dataset may be named `negatives`. The built-in one then goes by its long name,
# which always finds it. It is made from the drawn set on loading, so it has a row and no file.
LONG_NEGATIVES = "negatives (built-in)"
RESERVED = (DRAWN, CLASSIC, LONG_NEGATIVES)
INSERT = "INSERT OR IGNORE INTO datasets VALUES (?,?,?,?,?,?,?)"
ABANDONED_AFTER = 600  # seconds; another catlab may still be writing a younger file


@dataclass(frozen=True)
class DatasetEntry:
    id: str
    name: str
    classes: tuple[str, str]
    m_train: int
    m_test: int
    created: float
    built_in: str | None  # which of BUILT_IN it is; None for the user's own


def _entry(row: sqlite3.Row, names: set[str]) -> DatasetEntry:
    name = row["name"]
    built_in = name if name in (DRAWN, CLASSIC) else None
    if row["id"] == NEGATIVES:
        name, built_in = LONG_NEGATIVES if NEGATIVES in names else NEGATIVES, NEGATIVES
    classes = (row["negative"], row["positive"])
    m_test = len(row["labels"]) - row["m_train"]
    return DatasetEntry(row["id"], name, classes, row["m_train"], m_test, row["created"], built_in)


class DatasetStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.home / "datasets"
        self._drawing = threading.Lock()

    def _path(self, dataset_id: str) -> Path:
        return self._folder / f"{dataset_id}.npy"

    def _large_path(self, dataset_id: str) -> Path:
        return self._folder / f"{dataset_id}.large"

    def _features_path(self, dataset_id: str) -> Path:
        return self._folder / f"{dataset_id}.features"

    def _stored(self) -> list[DatasetEntry]:
        with self._database.transaction() as db:
            rows = db.execute("SELECT * FROM datasets ORDER BY created").fetchall()
        names = {row["name"] for row in rows}
        return [_entry(row, names) for row in rows]

    def all(self) -> list[DatasetEntry]:
        """Built-in ones first. The drawn set is stored too, so that its runs outlive redraws."""
        with self._drawing:
            here = {entry.built_in: entry for entry in self._stored()}
            drawn = here.get(DRAWN) or self.add_built_in(DRAWN, draw_dataset())
            if NEGATIVES not in here:
                self._add_negatives(drawn)
        return sorted(self._stored(), key=lambda entry: [*BUILT_IN, None].index(entry.built_in))

    def _add_negatives(self, drawn: DatasetEntry) -> None:
        """Its row is known by its id, and holds an empty name, which no user's can clash with."""
        labels = np.repeat(self._stored_labels(drawn), 2).tobytes()
        row = (NEGATIVES, "", *drawn.classes, 2 * drawn.m_train, labels, time.time())
        with self._database.transaction() as db:
            db.execute(INSERT, row)

    def find(self, name: str, *, own: bool = True) -> DatasetEntry | None:
        """The user's own dataset of that name, unless `own` is off; or else the built-in one."""
        name = normal_name(name)
        if own:
            for entry in self._stored():
                if entry.name == name:
                    return entry
        wanted = NEGATIVES if name == LONG_NEGATIVES else name
        entries = self.all() if wanted in (DRAWN, NEGATIVES) else self._stored()
        return next((entry for entry in entries if entry.built_in == wanted), None)

    def named(self, name: str, *, own: bool = True) -> DatasetEntry:
        if entry := self.find(name, own=own):
            return entry
        if name == CLASSIC:
            raise NotFoundError(
                "The classic photos are not here yet. Press “Get real photos” in the lab, "
                "or run: catlab fetch"
            )
        raise NotFoundError("There is no dataset named “{name}”.", name=name)

    def get(self, dataset_id: str) -> DatasetEntry:
        if entry := next((entry for entry in self._stored() if entry.id == dataset_id), None):
            return entry
        raise NotFoundError("This dataset no longer exists.")

    def default(self) -> DatasetEntry:
        return self.find(CLASSIC) or self.named(DRAWN)

    def cover(self, entry: DatasetEntry) -> Bytes:
        """Three pictures of y = 1, then three of y = 0, read without loading the rest."""
        train = self.load(entry, mapped=True).train
        rows = [np.resize(np.flatnonzero(train.labels == y), 3) for y in (1, 0)]
        return train.take(np.concatenate(rows)).pixels

    def _stored_labels(self, entry: DatasetEntry) -> Bytes:
        with self._database.transaction() as db:
            row = db.execute("SELECT labels FROM datasets WHERE id = ?", [entry.id]).fetchone()
        if row is None:
            raise NotFoundError("This dataset no longer exists.")
        return np.frombuffer(row["labels"], np.uint8)

    def features(self, entry: DatasetEntry) -> Floats | None:
        return read_features(self._features_path(entry.id), entry.m_train + entry.m_test)

    def keep_features(self, entry: DatasetEntry, features: Floats) -> None:
        path = self._features_path(entry.id)
        with storage_errors(self._database.home):
            write_features(path, features)
            if all(entry.id != kept.id for kept in self._stored()):  # deleted meanwhile
                path.unlink(missing_ok=True)

    def load(self, entry: DatasetEntry, *, mapped: bool = False) -> Dataset:
        """With the features that it has. `mapped` leaves them and the pixels on disk."""
        dataset = self._load_pictures(entry, mapped)
        features = None if mapped else self.features(entry)
        return dataset if features is None else dataset.with_features(features)

    def _load_pictures(self, entry: DatasetEntry, mapped: bool) -> Dataset:
        if entry.built_in == NEGATIVES:
            return with_negatives(self.load(self.named(DRAWN), mapped=True))
        labels = self._stored_labels(entry)
        try:
            pixels, checksums = _read_pixels(self._path(entry.id), mapped)
        except (OSError, ValueError, EOFError) as error:
            # Another version of catlab may draw other pictures, which would not fit the labels.
            if entry.name == DRAWN and np.array_equal(_labels(drawn := draw_dataset()), labels):
                with storage_errors(self._database.home):
                    for stale in (entry.id, NEGATIVES):
                        self._features_path(stale).unlink(missing_ok=True)
                self._write_pixels(entry.id, drawn)
                return drawn
            if entry.name == CLASSIC:
                raise StorageError("The classic photos are damaged. Run: catlab fetch") from error
            raise StorageError(
                "The pictures of the dataset “{name}” are missing or damaged: {file}",
                name=entry.name,
                file=self._path(entry.id),
            ) from error
        large = open_large(self._large_path(entry.id), checksums, len(labels), entry.name)
        train, test = (
            Examples(pixels[rows], labels[rows], large and large_pictures(large.readers[rows]))
            for rows in (slice(entry.m_train), slice(entry.m_train, None))
        )
        return Dataset(entry.classes, train, test)

    def free_name(self, wanted: str) -> str:
        """`wanted`, numbered if it is taken."""
        taken = {*BUILT_IN, *RESERVED, *(entry.name for entry in self._stored())}
        stem = wanted[: MAX_NAME - 6]
        names = [stem, *(f"{stem} {number}" for number in range(2, len(taken) + 2))]
        return next(name for name in names if name not in taken)

    def _check_free(self, name: str) -> None:
        if name in RESERVED or any(e.name == name and not e.built_in for e in self._stored()):
            raise _taken(name)

    def add(self, name: str, dataset: Dataset) -> DatasetEntry:
        name = clean_name(name)
        self._check_free(name)
        if entry := self._write(name, dataset):
            return entry
        raise _taken(name)

    def add_built_in(self, name: str, dataset: Dataset) -> DatasetEntry:
        """If it is already here, its pixels are written anew, which repairs any damage."""
        if entry := next((entry for entry in self._stored() if entry.name == name), None):
            self._write_pixels(entry.id, dataset)
            return entry
        return self._write(name, dataset) or self.named(name)

    def is_whole(self, name: str) -> bool:
        with suppress(CatlabError):
            return bool(self.load(self.named(name), mapped=True))
        return False

    def _write_pixels(self, dataset_id: str, dataset: Dataset) -> None:
        shape = (len(dataset.train) + len(dataset.test), N_X)
        header = {"descr": "|u1", "fortran_order": False, "shape": shape}
        with storage_errors(self._database.home):
            self._folder.mkdir(exist_ok=True)
            if dataset.train.features is not None or dataset.test.features is not None:
                write_features(self._features_path(dataset_id), dataset.features())
            readers = [*dataset.train.large_readers, *dataset.test.large_readers]
            checksums = write_large(self._large_path(dataset_id), readers)
            with replacing(self._path(dataset_id)) as file:
                np.lib.format.write_array_header_1_0(file, header)
                for side in (dataset.train, dataset.test):
                    file.write(np.ascontiguousarray(side.pixels).reshape(-1).data)
                file.write(checksums)

    def _write(self, name: str, dataset: Dataset) -> DatasetEntry | None:
        """The file first, then the row that makes it count. None if the name was taken."""
        dataset_id = secrets.token_hex(8)
        labels = _labels(dataset)
        with self._database.transaction() as db:
            _loosen(db, dataset_id)
        row = (
            dataset_id,
            name,
            *dataset.classes,
            len(dataset.train),
            labels.tobytes(),
            time.time(),
        )
        kept = False
        try:
            self._write_pixels(dataset_id, dataset)
            with self._database.transaction() as db:
                db.execute("DELETE FROM loose_files WHERE dataset = ?", [dataset_id])
                insert = db.execute(INSERT, row)
            kept = insert.rowcount == 1
        finally:
            if not kept:
                self._remove_loose(dataset_id)
        return self.get(dataset_id) if kept else None

    def rename(self, entry: DatasetEntry, name: str) -> DatasetEntry:
        name = clean_name(name)
        _check_own(entry)
        if name != entry.name:
            with self._database.transaction() as db:
                update = "UPDATE OR IGNORE datasets SET name = ? WHERE id = ?"
                renamed = name not in RESERVED and db.execute(update, [name, entry.id]).rowcount
            if not renamed:
                self.get(entry.id)  # it may be gone, which is another refusal
                raise _taken(name)
        return self.get(entry.id)

    def delete(self, entry: DatasetEntry) -> None:
        """Its runs go with it."""
        _check_own(entry)
        with self._database.transaction() as db:
            db.execute("DELETE FROM datasets WHERE id = ?", [entry.id])
            _loosen(db, entry.id)
        self._remove_loose(entry.id)

    def _remove_loose(self, dataset_id: str) -> None:
        """If this fails, a later sweep tries again."""
        with suppress(StorageError), self._database.transaction() as db:
            self._path(dataset_id).unlink(missing_ok=True)
            self._large_path(dataset_id).unlink(missing_ok=True)
            self._features_path(dataset_id).unlink(missing_ok=True)
            db.execute("DELETE FROM loose_files WHERE dataset = ?", [dataset_id])

    def sweep(self) -> None:
        """Finish what a killed catlab left. A file that merely has no row is never touched."""
        long_ago = time.time() - ABANDONED_AFTER
        with self._database.transaction() as db:
            loose = db.execute("SELECT dataset FROM loose_files WHERE since < ?", [long_ago])
            abandoned = [row["dataset"] for row in loose]
        for dataset_id in abandoned:
            self._remove_loose(dataset_id)
        for path in self._folder.glob(UNFINISHED):
            with storage_errors(self._database.home), suppress(FileNotFoundError):
                if path.stat().st_mtime < long_ago:
                    path.unlink()


def _read_pixels(path: Path, mapped: bool) -> tuple[Bytes, bytes]:
    """The array, and what follows it in the file."""
    pixels = np.load(path, mmap_mode="r")
    with path.open("rb") as file:
        if mapped:
            file.seek(pixels.offset + pixels.nbytes)
        else:
            pixels = np.load(file)
        return pixels, file.read()


def _loosen(db: sqlite3.Connection, dataset_id: str) -> None:
    db.execute("INSERT OR REPLACE INTO loose_files VALUES (?, ?)", [dataset_id, time.time()])


def _labels(dataset: Dataset) -> Bytes:
    return np.concatenate([dataset.train.labels, dataset.test.labels]).astype(np.uint8)


def _taken(name: str) -> ConflictError:
    return ConflictError("The name “{name}” is taken by another dataset.", name=name)


def _check_own(entry: DatasetEntry) -> None:
    if entry.built_in:
        raise ConflictError("A built-in dataset cannot be renamed or deleted.")
