import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from catlab.store.migrations import FORMAT
from tests.support import Server, catlab, control, floats, ok


def test_format_1_opens_whole(tmp_path):
    """The zip is a data folder as format 1 wrote it. It never changes: add one for a new format."""
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(tmp_path)
    with Server(tmp_path, "--share") as server:
        (run,) = ok(server.host.get("/api/runs"))
        assert (run["name"], run["reached"], run["alphas"]) == (
            "опыт",
            150,
            [[0, 0.001], [40, 0.002]],
        )
        assert run["dataset"]["classes"] == ["холодные", "тёплые"]
        frame = ok(server.host.get(f"/api/runs/{run['id']}/steps/133"))
        assert (frame["J"], frame["b"]) == pytest.approx((0.07828827043800365, 3.3828049715229294))
        assert len(floats(frame["curves"]["train"]["values"])) == 151
        ok(server.host.patch(f"/api/runs/{run['id']}", json={"steps": 200}))
        assert control(server.host, run, "step")["step"] == 151
        (room,) = ok(server.host.get("/api/rooms"))
        assert (room["run"], room["wall"]) == (run["id"], 1)


def test_a_newer_format_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "catlab.sqlite")) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = (path.read_bytes(), path.stat().st_mtime_ns)
    for command in (["train", "drawn"], ["--no-browser", "--port", "0"]):
        result = catlab(tmp_path, *command)
        assert result.returncode == 1
        assert "newer catlab" in result.stderr
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "catlab.sqlite").write_text("not a database, " * 50)
    result = catlab(tmp_path, "train", "drawn")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert f"{path} is damaged" in result.stderr
    assert "free space" not in result.stderr
    assert path.read_text().startswith("not a database")
