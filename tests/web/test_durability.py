"""Kills and full disks. CATLAB_KILLS=50 makes the first test thorough."""

import os
import random
import signal
import sqlite3
import threading
import time
from contextlib import closing, suppress
from itertools import count

import httpx2
import pytest

from tests.support import Server, control, import_zip, new_run, ok, pets_zip, play_through, wait_for

KILLS = int(os.environ.get("CATLAB_KILLS", 4))


def test_nothing_acknowledged_is_lost_to_a_kill(tmp_path):
    frames, datasets, numbers, pets = {}, [], count(), pets_zip(each=20)

    def train(host):
        run = new_run(host, alpha=0.1, steps=100_000)
        ok(host.patch(f"/api/runs/{run['id']}", json={"speed": 1000}))
        while True:
            control(host, run, "play")
            time.sleep(0.05)
            step = control(host, run, "pause")["step"]
            if step:
                frame = ok(host.get(f"/api/runs/{run['id']}/frame"))
                frames[run["id"]] = (step, frame["J"], frame["w"])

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

        for run_id, (step, J, w) in frames.items():
            frame = ok(server.host.get(f"/api/runs/{run_id}/steps/{step}"))
            assert (frame["J"], frame["w"]) == (J, w)
        listed = [entry["name"] for entry in ok(server.host.get("/api/datasets"))]
        assert set(datasets) <= set(listed)
        assert all(new_run(server.host, dataset=name)["m_train"] == 32 for name in listed[1:])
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
