"""A network in the lab and in class: its units, its failures, and what guests may ask of it."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from catlab.live import workers
from catlab.live.classroom import rooms
from catlab.live.runs import registry
from catlab.live.runs.snapshot import PHONE_JPEG_BYTES
from tests.support import App, drawn, floats, import_zip, new_run, ok, pets_zip
from tests.web.test_privacy import heard
from tests.web.test_rooms import join, start_class


def run_of(client, **settings):
    return "/api/runs/" + ok(client.post("/api/runs", json=settings))["id"]


def test_each_units_numbers_follow_from_the_layer_before(server):
    host, train = server.host, drawn().train
    run = run_of(host, dataset="drawn", hidden=[3, 2], activation="tanh", step=5)
    A = train.pixels.T / 255
    for layer, size in enumerate([3, 2, 1]):
        answers = []
        for index in range(size):
            unit = f"{run}/units/{layer}/{index}?picture=7"
            now, then = (ok(host.get(f"{unit}&step={step}")) for step in (4, 5))
            z = floats(now["w"]) @ A + now["b"]
            answers.append(np.tanh(z) if layer < 2 else 1 / (1 + np.exp(-z)))
            parts = sum(term["x"] * term["w"] for term in now["terms"]) + now["others"] + now["b"]
            assert [parts, now["z"]] == pytest.approx([z[7]] * 2, abs=1e-5)
            assert now["a"] == pytest.approx(answers[-1][7], abs=1e-5)
            assert now["favourites"][0]["picture"] == answers[-1].argmax()
            moved = floats(now["w"]) - now["alpha"] * floats(now["dw"])
            assert moved == pytest.approx(floats(then["w"]), rel=1e-6, abs=1e-8)
            assert now["b"] - now["alpha"] * now["db"] == pytest.approx(then["b"])
        A = np.array(answers)
    first, last = (ok(host.get(f"{run}/units/0/2?step={step}")) for step in (0, 5))
    assert floats(last["learnt"]) == pytest.approx(floats(last["w"]) - floats(first["w"]), abs=1e-8)
    assert [host.get(f"{run}/units/{at}").status_code for at in ("0/3", "3/0")] == [404, 404]
    assert host.get(f"{run_of(host)}/units/0/0").status_code == 409


@pytest.mark.parametrize(
    ("settings", "finding"),
    [
        ({"experiment": "negatives"}, "stuck"),
        ({"experiment": "zeros"}, "alike"),
        ({"hidden": [3], "start": "zeros"}, "dead"),
        ({"hidden": [3], "alpha": 50}, "dead"),
    ],
)
def test_a_model_that_cannot_learn_says_why(server, settings, finding):
    run = run_of(server.host, step=20, **settings)
    assert ok(server.host.get(f"{run}/frame"))["diagnosis"] == finding


def test_one_neurons_experiments_leave_the_network_and_the_negatives(server):
    asked = {"experiment": "zigzag", "hidden": [8], "dataset": "negatives"}
    run = ok(server.host.post("/api/runs", json=asked))
    assert (run["model"], run["dataset"]["built_in"]) == ("neuron", "drawn")


def test_a_guests_network_is_bounded_in_size_and_work(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "GUEST_NETWORK_WORK", 3_000_000)
    with App(tmp_path, share=True) as server:
        guest = server.guest()
        new_run(guest, hidden=[20, 7, 5])
        refusal = guest.post("/api/runs", json={"hidden": [20], "dataset": "negatives"})
        assert "too much work" in refusal.json()["detail"]
        _, room = start_class(server, hidden=[20, 13])
        refusal = join(server, room).post(f"{room}/branches", json={"alpha": 0.001})
        assert "up to 32 hidden units, and this one has 33" in refusal.json()["detail"]


def test_guests_histories_share_a_budget_and_a_branch_pays_only_for_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "GUEST_HISTORY_BYTES", 500_000)
    with App(tmp_path, share=True) as server:
        run, room = start_class(server, hidden=[8], step=200)
        first, second, third = (join(server, room) for _ in range(3))
        monkeypatch.setattr(rooms, "STEPS_AFTER_BRANCH", 0)
        ok(server.host.patch(f"/api/runs/{run['id']}", json={"steps": 200}))
        branch = ok(first.post(f"{room}/branches", json={"alpha": 0.001, "step": 199}))
        heavy = new_run(second, hidden=[8], step=200)
        assert first.get(f"/api/runs/{branch['id']}").status_code == 200
        new_run(third)
        assert second.get(f"/api/runs/{heavy['id']}").status_code == 404


@pytest.mark.parametrize(("units", "width"), [(1, 64), (4, 128), (8, 96), (16, 128), (64, 128)])
def test_a_phone_gets_every_unit_in_a_few_kilobytes(shared_server, units, width):
    _, room = start_class(shared_server, hidden=[units])
    charts = dict(heard(join(shared_server, room), room))["charts"]
    jpeg = base64.b64decode(charts["pictures"])
    assert (charts["units"], Image.open(io.BytesIO(jpeg)).size) == (units, (width, width))
    assert len(jpeg) <= PHONE_JPEG_BYTES
    ok(shared_server.host.delete(room))


def test_a_private_networks_units_stay_off_the_phones(shared_server):
    import_zip(shared_server.host, pets_zip(), "family")
    _, room = start_class(shared_server, dataset="family", hidden=[4])
    assert dict(heard(join(shared_server, room), room))["charts"]["pictures"] is None
