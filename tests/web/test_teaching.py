"""Teaching: the working copy, its undo, and who may see it."""

import numpy as np
import pytest

from catlab.core.encoder import Encoder
from catlab.live import teach_it
from tests.support import App, new_run, ok, picture_file, pixels_of, wait_for


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(teach_it, "RELOAD_SECONDS", 0.5)


def photo(seed):
    return picture_file(size=(224, 224), seed=seed)


def held(client, seed):
    return {"held": ok(client.post("/api/pictures", files={"file": photo(seed)}))["id"]}


def teach(client, run, label, *pictures):
    body = {"label": label, "pictures": pictures}
    return client.post(f"/api/runs/{run['id']}/teaching", json=body)


def undo(client, run):
    return client.post(f"/api/runs/{run['id']}/teaching/undo")


def fates(taught):
    return [picture["fate"] for picture in taught["pictures"]]


def own(app):
    return [entry["name"] for entry in ok(app.host.get("/api/datasets")) if not entry["built_in"]]


def stored(app, run):
    datasets = app.lab.home.datasets
    return datasets.load(datasets.get(run["dataset"]["id"]))


def test_pictures_join_one_copy_and_each_change_can_be_undone(tmp_path):
    with App(tmp_path) as app:
        host, first = app.host, new_run(app.host, steps=20, l2=0.01)
        original, m = stored(app, first), first["m_train"]
        y = int(original.train.labels[0])
        a, b = held(host, 1), held(host, 2)
        assert fates(ok(teach(host, first, y, {"number": 0}))) == ["known"]
        refused = ok(teach(host, first, 1 - y, {"number": 0}, {"number": m}))
        assert fates(refused) == ["disputed", "test"]
        assert fates(ok(teach(host, first, y))) == []
        assert (refused["run"]["id"], own(app)) == (first["id"], [])

        taught = ok(teach(host, first, 0, a, b, a))
        run = taught["run"]
        assert fates(taught) == ["added", "added", "known"]
        assert taught["pictures"][0]["p"] == 0.5
        assert (run["recipe"], run["step"], run["m_train"]) == (first["recipe"], 20, m + 2)
        repeated = ok(teach(host, first, 0, a))  # from a tab that is still on the original
        assert (fates(repeated), repeated["run"]["dataset"]) == (["known"], run["dataset"])

        resaved = picture_file(size=(224, 224), seed=1, colour=(201, 120, 40))
        a = {"held": ok(host.post("/api/pictures", files={"file": resaved}))["id"]}
        corrected = ok(teach(host, run, 1, a, held(host, 3)))
        assert fates(corrected) == ["corrected", "added"]
        assert undo(host, run).status_code in (404, 409)  # it has not seen that change
        run = corrected["run"]
        copy = stored(app, run)
        assert copy.train.labels[m:].tolist() == [1, 0, 1]
        assert np.array_equal(copy.train.large[m + 1], pixels_of(photo(2)))
        assert np.array_equal(copy.test.pixels, original.test.pixels)
        assert np.array_equal(stored(app, first).train.pixels, original.train.pixels)

    with App(tmp_path) as app:
        wait_for(lambda: own(app) == ["drawn +"])
        left, run = run["dataset"]["id"], ok(undo(app.host, run))
        wait_for(lambda: own(app) == ["drawn +"])
        assert ok(app.host.get(f"/api/datasets/{left}/present")) == run["dataset"]
        assert stored(app, run).train.labels[m:].tolist() == [0, 0]
        assert ok(undo(app.host, run))["dataset"] == first["dataset"]
        wait_for(lambda: not own(app) and len(list((tmp_path / "datasets").iterdir())) == 1)


def test_a_named_run_keeps_its_pictures(server):
    host = server.host
    run = ok(teach(host, new_run(host, steps=2), 0, held(host, 1)))["run"]
    ok(host.patch(f"/api/runs/{run['id']}", json={"name": "Mine"}))
    ok(undo(host, run))
    wait_for(lambda: not server.lab.home.copies.earlier())
    assert len(stored(server, ok(host.get(f"/api/runs/{run['id']}"))).train) == run["m_train"]
    assert teach(host, new_run(host, pictures=10), 0, held(host, 1)).status_code == 409


def test_guests_neither_teach_nor_see_the_copy(tmp_path):
    with App(tmp_path, share=True) as app:
        host, guest = app.host, app.guest()
        run = ok(teach(host, new_run(host, steps=2, hidden=[3]), 0, held(host, 1)))["run"]
        assert teach(guest, new_run(guest), 0, held(guest, 1)).status_code == 403
        assert guest.post("/api/runs", json={"dataset": "drawn +"}).status_code == 404
        code = ok(host.post("/api/rooms", json={"run": run["id"]}))["code"]
        asked = guest.post(f"/api/rooms/{code}/classify", files={"file": photo(1)})
        assert asked.status_code == 403


def test_only_new_pictures_are_encoded(encoder_home, monkeypatch):
    with App(encoder_home) as app:
        run, encoded = new_run(app.host, features="pretrained", steps=20), []
        features = Encoder.features
        monkeypatch.setattr(
            Encoder,
            "features",
            lambda self, some: encoded.append(some.shape) or features(self, some),
        )
        run = ok(teach(app.host, run, 0, held(app.host, 1)))["run"]
        ok(undo(app.host, ok(teach(app.host, run, 0, held(app.host, 2)))["run"]))
        assert encoded == [(1, 224, 224, 3)] * 2
