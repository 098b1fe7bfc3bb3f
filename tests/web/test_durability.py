"""Kills, restarts, damage and full disks. CATLAB_KILLS=50 makes the first test thorough."""

import os
import random
import signal
import sqlite3
import threading
import time
from contextlib import closing, suppress
from itertools import count, cycle

import httpx2
import pytest

from catlab.store.reports import ReportFile
from tests.support import (
    App,
    Server,
    control,
    import_zip,
    new_run,
    ok,
    pets_zip,
    play_through,
    wait_for,
)
from tests.web.test_answers import answer, ask, name, sheet
from tests.web.test_camera import film, send, start
from tests.web.test_lead import go
from tests.web.test_rooms import join, start_class
from tests.web.test_teaching import held, teach, undo

KILLS = int(os.environ.get("CATLAB_KILLS", 4))


def test_nothing_acknowledged_is_lost_to_a_kill(tmp_path):
    frames, datasets, numbers, pets = {}, [], count(), pets_zip(each=20)
    models = cycle([[], [4, 3]])

    def train(host):
        run = new_run(host, alpha=0.1, steps=100_000, hidden=next(models))
        ok(host.patch(f"/api/runs/{run['id']}", json={"speed": 1000}))
        while True:
            control(host, run, "play")
            time.sleep(0.05)
            step = control(host, run, "pause")["step"]
            if step:
                frame = ok(host.get(f"/api/runs/{run['id']}/frame"))
                frames[run["id"]] = (step, frame["J"], frame["z"], frame.get("w"))

    def bring_pictures(host):
        while True:
            datasets.append(import_zip(host, pets, f"pets {next(numbers)}")["name"])

    def until_killed(work, host):
        with suppress(httpx2.TransportError):
            work(host)

    moments = random.Random(0)
    with Server(tmp_path) as server:
        for _ in range(KILLS):
            acknowledged = len(frames)
            workers = [
                threading.Thread(target=until_killed, args=(work, server.guest()))
                for work in (train, bring_pictures)
            ]
            for worker in workers:
                worker.start()
            wait_for(lambda before=acknowledged: len(frames) > before and datasets)
            time.sleep(moments.uniform(0, 0.4))
            server.process.kill()
            for worker in workers:
                worker.join()
            server.restart(signal.SIGKILL)

        for run_id, (step, *seen) in frames.items():
            frame = ok(server.host.get(f"/api/runs/{run_id}/steps/{step}"))
            assert [frame["J"], frame["z"], frame.get("w")] == seen
        listed = [entry["name"] for entry in ok(server.host.get("/api/datasets"))]
        assert set(datasets) <= set(listed)
        assert all(new_run(server.host, dataset=name)["m_train"] == 32 for name in listed[2:])
    with closing(sqlite3.connect(tmp_path / "catlab.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_playing_chaotic_run_is_saved_as_it_goes_and_goes_on_the_same(tmp_path):
    with Server(tmp_path) as server:
        run = new_run(server.host, alpha=0.1, steps=3000)
        ok(server.host.patch(f"/api/runs/{run['id']}", json={"speed": 100}))
        control(server.host, run, "play")
        with closing(sqlite3.connect(tmp_path / "catlab.sqlite")) as db:
            wait_for(lambda: db.execute("SELECT 1 FROM runs WHERE reached > 20").fetchall())
        server.restart(signal.SIGKILL)
        assert ok(server.host.get(f"/api/runs/{run['id']}"))["step"] > 20
        twin = new_run(server.host, alpha=0.1, steps=3000)
        resumed, unbroken = (
            ok(server.host.get(f"/api/runs/{play_through(server.host, each)['id']}/frame"))
            for each in (run, twin)
        )
        assert (resumed["w"], resumed["curves"]["train"]) == (
            unbroken["w"],
            unbroken["curves"]["train"],
        )


def test_a_full_disk_is_reported_damages_nothing_and_passes(tmp_path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("limiting another process's files needs Linux")
    with Server(tmp_path) as server:
        host = server.host
        run = play_through(host, new_run(host, steps=5))
        path, files = f"/api/runs/{run['id']}", set(tmp_path.rglob("*.*"))
        room_left = (tmp_path / "catlab.sqlite").stat().st_size + 8192
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room_left, -1))

        with pytest.raises(AssertionError, match=r"507.*free space"):
            import_zip(host, pets_zip(each=12, noise=0), "pets")
        assert host.post(f"{path}/classify", files={"file": bytes(3_000_000)}).status_code == 507
        ok(host.patch(path, json={"steps": 500}))
        play_through(host, run)
        wait_for(lambda: ok(host.get(f"{path}/frame"))["unsaved"])
        assert host.patch(path, json={"name": "lost?"}).status_code == 507
        assert set(tmp_path.rglob("*.npy")) | set(tmp_path.rglob("*.part")) <= files

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (-1, -1))
        wait_for(lambda: not ok(host.get(f"{path}/frame"))["unsaved"])
        server.restart(signal.SIGKILL)
        assert ok(server.host.get(path))["reached"] == 500


def test_features_takes_teaching_answers_and_the_plan_outlast_a_full_disk_and_a_kill(encoder_home):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("limiting another process's files needs Linux")
    with Server(encoder_home, "--share") as server:
        host, reel = server.host, start(server.host)
        for y in (0, 1):
            ok(send(host, reel, y, y, film(y, 4)))
        ok(host.post(f"{reel}/train"))
        names = {"name": "takes", "classes": ["no", "yes"]}
        ok(host.post(f"{reel}/save", json=names))
        run, room = start_class(server, dataset="takes", features="pretrained", hidden=[3], steps=9)
        phone, photo = join(server, room), held(host, 1)
        question = ask(server, room, kind="typed", text="2 + 2?", number="4")
        files = set((encoder_home / "datasets").iterdir())

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, -1))
        assert host.post(f"{reel}/save", json=names).status_code == 507
        assert teach(host, run, 1, photo).status_code == 507
        name(phone, room, "Sasha")
        answer(phone, room, question, "4")
        assert set((encoder_home / "datasets").iterdir()) == files

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (-1, -1))
        report = ReportFile(encoder_home, room.rpartition("/")[2])
        wait_for(lambda: len(report.read()) == 3, 10)  # though nobody answers again
        taught = ok(teach(host, run, 1, photo))["run"]
        go(host, "neuron", position=2)
        path = f"/api/runs/{taught['id']}"

        def kept():
            lead, picture = ok(server.host.get("/api/lead")), {"number": 6}  # the taught picture
            asked = [server.host.get(f"{path}/steps/7"), server.host.get(f"{path}/teaching")]
            asked.append(server.host.post(f"{path}/verdict", json=picture))
            return [*map(ok, asked)], lead["step"]["position"], sheet(server, room, "en")

        before = kept()
        server.restart(signal.SIGKILL)
        assert kept() == before
        assert before[2][1][:2] == ["Sasha", "1"]
        assert ok(undo(server.host, taught))["dataset"]["name"] == "takes"


def test_two_servers_that_move_one_run_keep_both_versions(tmp_path):
    with Server(tmp_path) as first, Server(tmp_path) as second:
        run = new_run(first.host)
        control(first.host, run, "step")
        ok(second.host.get(path := f"/api/runs/{run['id']}"))
        frames = []
        for server, alpha in [(first, 0.001), (second, 0.1)]:
            ok(server.host.patch(path, json={"alpha": alpha, "steps": 60}))
            play_through(server.host, run)
            control(server.host, run, "pause")
            frames.append(ok(server.host.get(f"{path}/steps/50")))
    with Server(tmp_path) as server:
        kept = [
            ok(server.host.get(f"/api/runs/{r['id']}/steps/50"))
            for r in ok(server.host.get("/api/runs"))
        ]
    assert {(f["alpha"], f["J"], f["b"]) for f in kept} == {
        (f["alpha"], f["J"], f["b"]) for f in frames
    }


def test_two_servers_changes_to_one_run_add_up(tmp_path):
    with Server(tmp_path) as first, Server(tmp_path) as second:
        run = play_through(first.host, new_run(first.host, steps=5))
        ok(first.host.patch(path := f"/api/runs/{run['id']}", json={"name": "old", "steps": 9}))
        ok(second.host.get(path))

        def kept():
            return [(each["name"], each["reached"]) for each in ok(first.host.get("/api/runs"))]

        ok(first.host.patch(path, json={"name": "renamed"}))
        control(second.host, run, "step")
        assert kept() == [("renamed", 6)]
        control(first.host, run, "seek", step=2)
        ok(second.host.patch(path, json={"name": "old"}))
        assert kept() == [("old", 6)]
        ok(first.host.delete(path))
        control(second.host, run, "back")
        assert kept() == []


def test_names_loaded_models_and_the_step_on_show_outlast_a_kill(tmp_path):
    with Server(tmp_path) as server:
        host = server.host
        new_run(host)  # nothing was put into this one
        named, rewound = new_run(host), play_through(host, new_run(host, steps=100))
        ok(host.patch(f"/api/runs/{named['id']}", json={"name": "for Monday"}))
        control(host, rewound, "seek", step=77)
        model = host.get(f"/api/runs/{rewound['id']}/model.npz").content
        loaded = ok(host.post("/api/runs/from-model", files={"file": model}))
        paths = [f"/api/runs/{run['id']}" for run in (loaded, rewound, named)]
        before = [ok(host.get(f"{path}/frame"))["w"] for path in paths]
        server.restart(signal.SIGKILL)
        assert len(ok(server.host.get("/api/runs"))) == 3
        after = [ok(server.host.get(path)) for path in paths]
        assert [(run["name"], run["step"]) for run in after] == [
            ("", 0),
            ("", 77),
            ("for Monday", 0),
        ]
        assert [ok(server.host.get(f"{path}/frame"))["w"] for path in paths] == before


@pytest.mark.parametrize(
    ("cell", "notice", "names"),
    [
        ("arrays FROM run_parts", "The run “shown” was damaged", ["other"]),
        ("state FROM rooms", "The saved state of class", ["other", "shown"]),
    ],
)
def test_a_class_outlasts_a_flipped_bit_and_the_host_is_told(tmp_path, cell, notice, names):
    path = tmp_path / "catlab.sqlite"
    with App(tmp_path, share=True) as server:
        shown, other = new_run(server.host), new_run(server.host, start="random")
        ok(server.host.patch(f"/api/runs/{shown['id']}", json={"name": "shown"}))
        code = ok(server.host.post("/api/rooms", json={"run": shown["id"]}))["code"]
        ok(server.host.patch(f"/api/runs/{other['id']}", json={"name": "other"}))
    with closing(sqlite3.connect(path)) as db:
        db.text_factory = bytes
        (stored,) = db.execute(f"SELECT {cell} ORDER BY rowid").fetchone()
    content = bytearray(path.read_bytes())
    content[content.index(stored[:150]) + 140] ^= 1
    path.write_bytes(content)
    with App(tmp_path, share=True) as server:
        assert notice not in server.guest().get("/").text
        assert [notice in server.host.get("/").text for _ in range(2)] == [True, False]
        assert [room["code"] for room in ok(server.host.get("/api/rooms"))] == [code]
        assert [run["name"] for run in ok(server.host.get("/api/runs"))] == names


def test_a_working_copy_that_has_lost_its_undo_keeps_its_pictures_and_learns_on(tmp_path):
    with App(tmp_path) as server:
        import_zip(host := server.host, pets_zip(), "pets")
        run = ok(teach(host, new_run(host, dataset="pets", steps=2), 1, held(host, 1)))["run"]
        with closing(sqlite3.connect(tmp_path / "catlab.sqlite")) as db, db:
            db.execute("UPDATE working_copies SET history = '[[1]}'")
        assert undo(host, run).status_code == 409
        assert ok(teach(host, run, 1, held(host, 2)))["run"]["m_train"] == run["m_train"] + 1


def test_a_class_ends_on_a_full_disk_and_is_erased_later(tmp_path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("limiting another process's files needs Linux")
    path = tmp_path / "catlab.sqlite"
    with Server(tmp_path, "--share") as server:
        code = ok(server.host.post("/api/rooms", json={"run": new_run(server.host)["id"]}))["code"]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, -1))
        ok(server.host.delete(f"/api/rooms/{code}"))
        assert ok(server.host.get("/api/rooms")) == []
        assert "could not be erased" in server.host.get("/").text
        assert code.encode() in path.read_bytes()
        server.restart(signal.SIGKILL)
        assert ok(server.host.get("/api/rooms")) == []
        wait_for(lambda: not list(tmp_path.glob("ended-*")))
        assert code.encode() not in path.read_bytes()
