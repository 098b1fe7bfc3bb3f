"""Pretrained features: the curriculum's numbers, kept features, and one verdict everywhere."""

import json
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.special import expit

import catlab as library
from catlab.core.encoder import Encoder
from catlab.core.examples import Examples
from catlab.core.linear import spaces
from catlab.data.dataset import Dataset
from catlab.data.pictures.reader import read_both
from catlab.store import features
from catlab.store.encoder import EncoderStore
from tests.support import (
    App,
    catlab,
    control,
    floats,
    import_zip,
    new_run,
    ok,
    pets_zip,
    picture_file,
    pixels_of,
    random_examples,
    wait_for,
)
from tests.web.test_rooms import approve

PHOTO = picture_file(size=(300, 260), noise=90)


@pytest.fixture
def app(encoder_home):
    with App(encoder_home, share=True) as running:
        running.pets = import_zip(running.host, pets_zip(), "pets")
        yield running


class StandIn:
    """Counts the pictures that are encoded, and holds up those past `limit` until `go`."""

    def __init__(self):
        self.seen, self.limit, self.go = [], 10**9, threading.Event()

    def features(self, pictures):
        self.seen.append(pictures.shape[1])
        if len(self.seen) > self.limit:
            assert self.go.wait(30)
        return (pictures.reshape(1, -1)[:, :576] / 255).astype(np.float32)


@pytest.fixture
def stand_in(monkeypatch):
    encoder = StandIn()
    monkeypatch.setattr(EncoderStore, "load", lambda self: encoder)
    yield encoder
    encoder.go.set()


def on_features(client, dataset="pets", **settings):
    run = new_run(client, dataset=dataset, features="pretrained", **settings)
    return run, f"/api/runs/{run['id']}"


def test_the_curriculums_numbers(encoder_home, shared_data, monkeypatch):
    catlab(encoder_home, "fetch", "--from", shared_data / "classic")
    done = json.loads(
        catlab(encoder_home, "train", "classic", "--features=pretrained", "--json").stdout
    )
    assert (done["features"], done["alpha"]) == ("pretrained", 0.01)
    assert [round(done["cost"][step], 4) for step in (10, 100, 2000)] == [0.2303, 0.0601, 0.0051]
    assert done["train_accuracy"] == done["test_accuracy"] == 1
    monkeypatch.setattr(Encoder, "features", None)  # the lab finds the command's features
    with App(encoder_home) as app:
        run, path = on_features(app.host, "classic", step=100)
        assert round(run["safe_alpha"], 4) == 0.0192
        assert ok(app.host.get(f"{path}/frame"))["J"] == pytest.approx(done["cost"][100], rel=1e-12)


@pytest.mark.parametrize("hidden", [[], [3, 2]])
def test_one_picture_gets_one_verdict(app, tmp_path, hidden):
    host, photo = app.host, tmp_path / "photo.png"
    photo.write_bytes(PHOTO)
    upload = {"files": {"file": PHOTO}}
    run, path = on_features(host, hidden=hidden, activation="tanh", center=True, batch=7, step=30)
    held = ok(host.post("/api/pictures", **upload))
    body = {"held": held["id"]}
    votes = ok(host.post(f"{path}/verdict", json=body))
    p = pytest.approx(votes["p"], abs=1e-6)
    assert votes["map"]["shape"] == "7,7"
    assert ok(host.post(f"{path}/verdict", json={"pixels": held["pixels"]}))["p"] != p
    assert ok(host.post(f"{path}/look", **upload)) == {**votes, "pixels": held["pixels"]}
    assert floats(ok(host.post(f"{path}/trail", json=body))["values"])[-1] == p

    room = f"/api/rooms/{ok(host.post('/api/rooms', json={'run': run['id']}))['code']}"
    assert ok(host.post(f"{room}/classify", **upload))["p"] == votes["p"]
    ok(host.get(f"{room}/snapshot"))
    for label, content in enumerate([PHOTO, picture_file(size=(230, 230))]):
        ok(host.post(f"{room}/offers", files={"file": content}, data={"label": label}))
    approve(host, room)
    app.restart()
    host = app.host
    assert {photo["label"]: photo["p"] for photo in ok(host.get(f"{room}/wall"))}[0] == votes["p"]

    (model := tmp_path / "model.npz").write_bytes(host.get(f"{path}/model.npz").content)
    assert (np.load(model)["format"], np.load(model)["features"]) == (2, "pretrained")
    assert json.loads(catlab(app.home, "classify", model, photo, "--json").stdout)["p"] == p
    absent = catlab(tmp_path / "bare", "classify", model, photo, photo)
    assert (absent.returncode, absent.stderr.count("catlab fetch --encoder")) == (1, 1)

    wall = ok(host.post(f"{room}/dataset", json={"name": "wall"}))
    assert not (app.home / "datasets" / f"{wall['id']}.large").exists()
    kept = app.lab.home.datasets.load(app.lab.home.datasets.get(wall["id"])).train
    expected = app.lab.home.encoder.load().features(read_both(PHOTO).large[None])
    assert np.array_equal(kept.features[kept.labels == 0], expected)
    loaded = ok(host.post("/api/runs/from-model", files={"file": model.read_bytes()}))
    assert ok(host.post(f"/api/runs/{loaded['id']}/classify", **upload))["p"] == p

    (archive := tmp_path / "script.zip").write_bytes(host.get(f"{path}/script.zip").content)
    with zipfile.ZipFile(archive) as files:
        files.extractall(tmp_path / "script")
    script = [sys.executable, tmp_path / "script" / "retrain.py"]
    assert float(subprocess.check_output(script).split()[-1]) < 1e-12
    assert float(subprocess.check_output([*script, photo]).split()[-1]) == p


def test_the_map_is_the_evidence_of_each_cell(app, encoder):
    _, path = on_features(app.host, step=20)
    frame = ok(app.host.get(f"{path}/frame"))
    assert frame["w"]["shape"] == frame["dw"]["shape"] == "576"
    maps = encoder.maps(read_both(PHOTO).large[None])[0]
    evidence = np.einsum("f,fyx->yx", floats(frame["w"]), maps.astype(float))
    votes = ok(app.host.post(f"{path}/look", files={"file": PHOTO}))
    assert floats(votes["map"]) == pytest.approx(evidence.ravel() / 49, abs=1e-6)
    assert votes["z"] - frame["b"] == pytest.approx(evidence.mean(), abs=1e-5)
    assert votes["bias"] == pytest.approx(frame["b"])
    own = ok(app.host.post(f"{path}/verdict", json={"number": 17}))
    assert own["z"] == pytest.approx(floats(frame["z"])[17])
    parts = ok(app.host.post(f"{path}/influences", json={"number": 17}))["parts"]
    camps = (parts["pictures_for"], parts["pictures_against"])
    terms = sum(camp["others"] + sum(each["term"] for each in camp["strongest"]) for camp in camps)
    assert terms + parts["plain"] + parts["start"] == pytest.approx(own["z"])
    sheet = Image.fromarray(pixels_of(app.host.get(f"{path}/weights.png").content))
    squares = np.asarray(sheet.resize((24, 24), Image.Resampling.NEAREST))[..., 0].ravel()
    w = floats(frame["w"])
    assert squares == pytest.approx(127.5 + 127.5 * w / np.abs(w).max(), abs=0.51)


@pytest.mark.parametrize("hidden", [[], [9, 2]])
def test_the_lab_works_on_features_and_replays_exactly(app, hidden):
    options = {"l2": 0.1, "pictures": 12, "shuffle_labels": True, "alpha": 3}
    run, path = on_features(app.host, hidden=hidden, step=151, **options)
    assert not {"weight", "unit", "fool"} & set(run["tools"])
    for part in ("card", "gallery", "pictures/3", "snapshot", "weights.png"):
        assert app.host.get(f"{path}/{part}").status_code == 200, part
    assert app.host.get(f"{path}/{'units/0/1' if hidden else 'bowl'}").status_code == 200
    assert app.host.get(f"{path}/backflow").status_code == (200 if hidden else 409)
    assert app.host.get(run["dots"]["sheet"]).status_code == 200
    assert len(ok(app.host.post(f"{path}/race", json={"alphas": [0.01]}))) == 1
    for part in ("pixels/3/4", "pixels/3/4/trail", "means"):
        assert "pixels only" in app.host.get(f"{path}/{part}").text
    last = ok(app.host.get(f"{path}/frame"))
    control(app.host, run, "seek", step=3)
    app.lab.home.encoder.path.unlink()  # kept features need no encoder
    app.restart()
    assert ok(app.host.get(f"{path}/steps/151"))["z"] == last["z"]
    refusal = app.host.post(f"{path}/classify", files={"file": PHOTO})
    assert "catlab fetch --encoder" in refusal.text


@pytest.mark.parametrize("m", [40, spaces.MAX_ON_FEATURES + 1])
def test_both_forms_of_descent_are_the_plain_loop_on_features(m):
    X = np.random.default_rng(0).normal(0.3, 1, (m, 576)).astype(np.float32)
    side = replace(random_examples(0, m), features=X)
    w, b, x = np.zeros(576), 0.0, X - X.mean(axis=0, dtype=float)
    for _ in range(20):
        dz = expit(x @ w + b) - side.labels
        w, b = w - 0.1 * (dz @ x / m + 0.2 * w), b - 0.1 * dz.mean()
    data = Dataset(("a", "b"), side, side)
    model = library.train(data, 0.1, 20, features="pretrained", center=True, l2=0.2).model
    assert model.w[:, 0] == pytest.approx(w, abs=1e-12)
    assert X @ model.w[:, 0] + model.b == pytest.approx(x @ w + b, abs=1e-11)


def test_held_pictures_are_few_and_their_senders_own(shared_server):
    guest, other = shared_server.guest(), shared_server.guest()
    own, others = (f"/api/runs/{new_run(each)['id']}/verdict" for each in (guest, other))
    ids = [ok(guest.post("/api/pictures", files={"file": PHOTO}))["id"] for _ in range(3)]
    assert [guest.post(own, json={"held": key}).status_code for key in ids] == [410, 200, 200]
    assert other.post(others, json={"held": ids[2]}).status_code == 410
    ok(other.delete(f"/api/pictures/{ids[1]}"))
    ok(guest.delete(f"/api/pictures/{ids[2]}"))
    assert [guest.post(own, json={"held": key}).status_code for key in ids] == [410, 200, 410]
    for body in ({}, {"held": ids[1], "number": 0}):
        assert "exactly one" in guest.post(own, json=body).text


def test_without_the_encoder_the_refusal_names_the_cure(server, tmp_path):
    assert "fetch --encoder" in server.host.post("/api/runs", json={"features": "pretrained"}).text
    assert "fetch --encoder" in catlab(tmp_path, "train", "drawn", "--features=pretrained").stderr


def test_features_are_computed_once_and_can_be_cancelled(tmp_path, stand_in):
    with App(tmp_path, share=True) as app:
        host, guest = app.host, app.guest()
        pets = import_zip(host, pets_zip(each=2 * features.ROUND), "pets")
        path, total = f"/api/datasets/{pets['id']}/features", pets["m_train"] + pets["m_test"]
        assert [guest.request(how, path).status_code for how in ("GET", "POST")] == [404, 404]
        stand_in.limit = features.ROUND
        assert not ok(host.post(path))["ready"]
        wait_for(lambda: ok(host.get(path))["job"]["done"] == features.ROUND)
        app.lab.runs.features.latest(pets["id"]).cancel(0)
        stand_in.go.set()
        ok(host.delete(path))
        report = ok(host.get(path))
        assert (report["ready"], report["job"]["error"]) == (False, "Cancelled.")
        app.restart()
        on_features(app.host)
        assert len(stand_in.seen) == total
        assert ok(app.host.post(path))["ready"]

        file = tmp_path / "datasets" / f"{pets['id']}.features"
        whole = file.read_bytes()
        for damaged in (whole[:-9], whole[:50] + b"\xff" + whole[51:]):
            file.write_bytes(damaged)
            app.restart()
            on_features(app.host)
            assert file.read_bytes() == whole
        ok(app.host.delete(f"/api/datasets/{pets['id']}?with_runs=true"))
        assert not file.exists()
        assert on_features(app.guest(), "drawn")[0]["recipe"]["features"] == "pretrained"


def test_an_extended_dataset_computes_only_its_new_pictures(tmp_path, stand_in, monkeypatch):
    monkeypatch.setenv("CATLAB_HOME", str(tmp_path / "home"))
    (archive := tmp_path / "pets.zip").write_bytes(pets_zip())
    library.keep_dataset(library.load_dataset(archive), "pets")
    pets = library.load_dataset("pets", positive="dog")
    for data in (pets, pets, "pets"):
        assert library.train(data, steps=5, features="pretrained").model.w.shape == (576, 1)
    assert stand_in.seen == [64] * 20
    parent = library.load_dataset("pets")
    assert np.array_equal(parent.train.features * 255, parent.train.pixels[:, :576])
    more = parent.train.followed_by(Examples.of([read_both(PHOTO)], [0]))
    library.keep_dataset(replace(parent, train=more), "more")
    library.train("more", steps=5, features="pretrained")
    assert stand_in.seen[20:] == [224]
