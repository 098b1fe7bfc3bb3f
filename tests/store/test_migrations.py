import re
import sqlite3
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from catlab.store import migrations
from catlab.store.home import Home

# Dies at the last statement, with a cache so small that changes have reached the file.
KILLED = """
import os, pathlib, sqlite3, sys
from catlab.store.home import Home
def connect(*args, connect=sqlite3.connect, **options):
    db = connect(*args, **options)
    db.execute("PRAGMA cache_size = 1")
    db.set_trace_callback(lambda sql: "user_version =" in sql and os._exit(9))
    return db
sqlite3.connect = connect
Home(pathlib.Path(sys.argv[1]))
"""


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(tmp_path / "old")
    return tmp_path / "old"


def dump(folder):
    with closing(sqlite3.connect(folder / "catlab.sqlite")) as db:
        return db.execute("PRAGMA user_version").fetchone(), list(db.iterdump())


def step_on_show(folder):
    with closing(Home(folder)) as home:
        (entry,) = home.runs.all()
        return home.runs.load(entry.plan.id)[2]


def test_a_killed_migration_leaves_the_old_format_whole(old):
    before = dump(old)
    assert subprocess.run([sys.executable, "-c", KILLED, old]).returncode == 9
    assert dump(old) == before
    assert step_on_show(old) == 150
    assert dump(old)[0] == (migrations.FORMAT,)


def test_many_that_start_at_once_migrate_once(old):
    together = threading.Barrier(6)

    def start(_):
        together.wait()
        return step_on_show(old)

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(start, range(6))) == [150] * 6


def test_no_statement_needs_a_recent_sqlite():
    recent = r"DO UPDATE|DO NOTHING|RETURNING|(DROP|RENAME) COLUMN|\bSTRICT\b|OVER \(|IIF\("
    for path in Path(migrations.__file__).parent.glob("*.py"):
        assert not re.search(recent, path.read_text()), path
