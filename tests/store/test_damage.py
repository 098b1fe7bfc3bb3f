"""Flipped bits and stray files cost only what they touch."""

import os
import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from catlab.core.history import Record
from catlab.core.recipe import Recipe
from catlab.data.dataset import Dataset
from catlab.errors import DamagedError
from catlab.store import datasets
from catlab.store.home import Home
from catlab.store.rooms import Photo
from catlab.store.runs import CHECKED, Plan
from tests.support import random_examples

EXAMPLES = random_examples(0, 4, n=12288)
TINY = Dataset(("a", "b"), EXAMPLES, EXAMPLES)
RECORD = Record([(0, 0.5)], np.random.default_rng(0).random((2, 900)), [(0, np.arange(5.0))])


@pytest.fixture
def home(tmp_path):
    with closing(Home(tmp_path)) as opened:
        yield opened


def flip(home, table, column, where, chance):
    """Changes one bit of a cell, and keeps its type."""
    with closing(sqlite3.connect(home.folder / "catlab.sqlite")) as db, db:
        (value,) = db.execute(f"SELECT {column} FROM {table} WHERE {where}").fetchone()
        kind = {str: "TEXT", bytes: "BLOB"}.get(type(value))
        if kind:
            value = bytearray(value.encode() if kind == "TEXT" else value)
            value[chance.randrange(len(value))] ^= 1 << chance.randrange(8)
        else:
            value = value ^ 1 if isinstance(value, int) else np.nextafter(value, 9e99)
        cell = f"CAST(? AS {kind})" if kind else "?"
        db.execute(f"UPDATE {table} SET {column} = {cell} WHERE {where}", [value])


def keep_run(home, dataset, name):
    plan = Plan(name, dataset.id, name, Recipe(), None, 1.5, 2000)
    assert home.runs.save(plan, RECORD, 77, None)


def test_a_flipped_bit_in_any_column_loses_that_run_and_is_reported_once(home):
    dataset, chance = home.datasets.add("tiny", TINY), random.Random(0)
    keep_run(home, dataset, "sound")
    for column in CHECKED:
        keep_run(home, dataset, column)
        flip(home, "runs", column, f"name = '{column}'", chance)
        for expected in ([f"The run “{column}” was damaged on disk, and is lost."], []):
            assert [entry.plan.name for entry in home.runs.all()] == ["sound"]
            assert list(map(str, home.notices.take())) == expected


def test_flipped_steps_are_never_read_as_other_numbers(home):
    dataset, chance, lost = home.datasets.add("tiny", TINY), random.Random(0), 0
    for name in map(str, range(40)):
        keep_run(home, dataset, name)
        flip(home, "run_parts", "arrays", f"run = '{name}'", chance)
        try:
            _, record, shown = home.runs.load(name)  # a zip has a few bits that mean nothing
            assert (shown, record.costs.tolist()) == (77, RECORD.costs.tolist())
        except DamagedError:
            lost += 1
    assert len(home.notices.take()) == lost == 40 - len(home.runs.all()) > 30


def test_a_damaged_photo_leaves_the_rest_of_the_wall(home):
    home.rooms.save("ABC", {})
    for name in ("sound", "label", "pixels", "positive"):
        home.rooms.hang("ABC", Photo(name, ("a", "b"), 1, EXAMPLES.pixels[0]))
        if name != "sound":
            flip(home, "wall", name, f"id = '{name}'", random.Random(0))
    home.rooms.save("ABC", {"chapter": 2})
    assert [photo.id for photo in home.rooms.wall("ABC")] == ["sound"]
    assert "photo" in str(*home.notices.take())


def test_a_sweep_removes_only_unfinished_writes(tmp_path, monkeypatch):
    folder = tmp_path / "datasets"
    with closing(Home(tmp_path)) as home:
        home.datasets.add("listed in the old database", TINY)
    (tmp_path / "catlab.sqlite").rename(tmp_path / "aside.sqlite")
    for name in ("mine.npy", ".download.part"):
        (folder / name).touch()
    with closing(Home(tmp_path)) as home:
        home.datasets.add("listed", TINY)
        wanted = set(folder.iterdir())
        (folder / ".0123456789ab.part").touch()
        write = datasets.DatasetStore._write_pixels

        def write_and_die(*args):
            write(*args)
            raise SystemExit

        with monkeypatch.context() as killed:
            killed.setattr(datasets.DatasetStore, "_write_pixels", write_and_die)
            killed.setattr(datasets.DatasetStore, "_remove_loose", lambda *_: None)
            with pytest.raises(SystemExit):
                home.datasets.add("unfinished", TINY)
        home.datasets.sweep()
        assert len(set(folder.iterdir()) - wanted) == 2  # another catlab may still be at work
        for path in folder.iterdir():
            os.utime(path, (0, 0))
        monkeypatch.setattr(datasets, "ABANDONED_AFTER", -1)
        home.datasets.sweep()
    assert set(folder.iterdir()) == wanted


@pytest.mark.parametrize("damaged", [b"CREATE TABLD wall", b"CREATE TABLE wa\xecl"])
def test_a_damaged_schema_is_refused_at_the_start(tmp_path, damaged):
    Home(tmp_path).close()
    path = tmp_path / "catlab.sqlite"
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE wall", damaged))
    with pytest.raises(DamagedError, match="put a backup in its place"):
        Home(tmp_path)
