"""Takes from a camera: what is held out, what reaches the disk, and who may see them."""

import numpy as np
import pytest

from catlab.data.pictures.reader import read_both
from catlab.live import takes
from tests.support import App, control, floats, new_run, ok, picture_file

COLOURS = [(20, 40, 200), (220, 120, 20)]


def film(y, count, first=0):
    return [picture_file(COLOURS[y], (224, 224), seed=first + i) for i in range(count)]


def start(client):
    return f"/api/reels/{ok(client.post('/api/reels'))['id']}"


def send(client, reel, number, y, frames):
    files = [("file", frame) for frame in frames]
    return client.post(f"{reel}/takes/{number}", files=files, data={"y": y})


def on_disk(home):
    return {path: path.stat().st_size for path in home.rglob("*") if path.is_file()}


def test_the_ends_of_takes_are_the_test_and_only_saving_writes(tmp_path):
    with App(tmp_path) as server:
        host = server.host
        ok(host.get("/api/datasets"))
        before, reel = on_disk(tmp_path), start(host)
        films = [(0, film(0, 8)), (1, film(1, 5)), (0, film(0, 6, 50)), (1, film(1, 4, 70))]
        assert send(host, reel, 0, *films[0]).status_code == 204
        assert host.post(f"{reel}/train").status_code == 409
        for number, take in enumerate(films):
            assert send(host, reel, number, *take).status_code == 204
        host.delete(f"{reel}/takes/2")
        training = ok(host.post(f"{reel}/train"))
        assert training["test"]["y"] == [0, 0, 1, 1]
        held_out = [*films[0][1][6:], films[1][1][4], films[3][1][3]]
        seen = [ok(host.post(f"{reel}/look", files={"file": frame})) for frame in held_out]
        assert [each["z"] for each in seen] == pytest.approx(training["test"]["z"])
        assert [each["p"] > 0.5 for each in seen] == [False, False, True, True]
        assert floats(seen[0]["map"]).sum() + seen[0]["bias"] == pytest.approx(seen[0]["z"], 1e-4)
        assert on_disk(tmp_path) == before

        assert host.post(f"{reel}/save", json={"name": "a", "classes": ["X", "x"]}).is_client_error
        entry = ok(host.post(f"{reel}/save", json={"name": "mine", "classes": ["pen", "cup"]}))
        assert (entry["m_train"], entry["m_test"]) == (13, 4)
        store = server.lab.home.datasets
        kept = store.load(store.named("mine")).test
        for row, frame in enumerate(map(read_both, held_out)):
            assert np.array_equal(kept.picture(row).pixels, frame.pixels)
            assert np.abs(kept.picture(row).large.astype(int) - frame.large).mean() < 16

        # The lab, given the same choices, learns the same model.
        run = new_run(host, dataset="mine", center=True, step=2000)
        again = ok(host.post(f"/api/runs/{run['id']}/look", files={"file": held_out[0]}))
        assert (again["step"], again["z"]) == (2000, pytest.approx(seen[0]["z"]))


def test_a_frame_gets_the_verdict_of_a_file(server):
    run, files = new_run(server.host), {"file": film(1, 1)[0]}
    control(server.host, run, "step")
    live, file = (
        ok(server.host.post(f"/api/runs/{run['id']}/{route}", files=files))
        for route in ("look", "classify")
    )
    assert (live["z"], live["pixels"]) == (file["z"], file["pixels"])


def test_a_guests_takes_are_private_bounded_and_never_saved(shared_server, monkeypatch):
    monkeypatch.setattr(takes, "TAKE_FRAMES", 3)
    monkeypatch.setattr(takes, "MAX_FRAMES", 5)
    monkeypatch.setattr(takes, "ALL_GUESTS_REELS", 2)
    guest, other = shared_server.guest(), shared_server.guest()
    reel = start(guest)
    sent = [(0, 4), (0, 3), (1, 3), (1, 2)]
    statuses = [send(guest, reel, y, y, film(y, count)).status_code for y, count in sent]
    assert statuses == [413, 204, 413, 204]
    assert send(guest, reel, 1, 1, [b"not a picture"]).status_code == 422
    assert len(ok(guest.post(f"{reel}/train"))["train"]["z"]) == 5
    assert guest.post(f"{reel}/save", json={"name": "a", "classes": ["b", "c"]}).status_code == 403
    for stranger in (other, shared_server.host):
        assert stranger.post(f"{reel}/train").status_code == 404

    start(guest), start(guest)
    assert guest.post(f"{reel}/train").status_code == 404
    assert other.post("/api/reels").status_code == 429
    monkeypatch.setattr(takes, "FORGOTTEN_AFTER", -1)
    shared_server.lab.reels.tidy()
    assert other.post("/api/reels").status_code == 201
