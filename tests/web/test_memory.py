"""Bounds on what runs hold, with the bounds made small."""

import numpy as np
import pytest

from catlab.core import linalg
from catlab.core.history import trained
from catlab.core.linear import spaces
from catlab.core.models import learner_for
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe
from catlab.live.runs import registry
from tests.support import App, control, new_run, ok, random_examples, wait_for


def test_a_guests_run_stops_when_it_outgrows_the_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "GUEST_HISTORY_BYTES", 300_000)
    with App(tmp_path, share=True) as server:
        guest = server.guest()
        run = new_run(guest, hidden=[8], steps=10_000)
        path = f"/api/runs/{run['id']}"
        with guest.stream("GET", f"{path}/events?light=true"):
            ok(guest.patch(path, json={"speed": 50}))
            control(guest, run, "play")
            wait_for(lambda: server.lab.runs.live()[0].status == "paused")
            assert guest.post(f"{path}/control", json={"action": "play"}).status_code == 429
            assert control(guest, run, "back")["step"] > 0
        monkeypatch.setattr(registry, "PAUSE_AFTER", 0)
        wait_for(lambda: not server.lab.runs.live())  # nobody watches it now
        assert control(guest, new_run(guest), "step")["step"] == 1


def test_the_hosts_long_histories_wait_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "HOST_HISTORY_BYTES", 300_000)
    with App(tmp_path) as server:
        long, new = new_run(server.host, hidden=[8], step=40), new_run(server.host, hidden=[8])
        assert [run.id for run in server.lab.runs.live()] == [new["id"]]
        assert ok(server.host.get(f"/api/runs/{long['id']}"))["step"] == 40


@pytest.mark.parametrize("recipe", [Recipe(), Recipe(hidden=(3,), center=True, l2=0.1)])
def test_many_test_pictures_cost_the_same_j_in_bands_or_with_no_matrix(monkeypatch, recipe):
    def costs():
        problem = Problem(random_examples(0, 10), random_examples(1, 25))
        record = trained(learner_for(problem, recipe), 0.1, 20).record
        return record.costs, "test_gram" in vars(problem)

    usual, _ = costs()
    monkeypatch.setattr(linalg, "GRAM_ROWS", 7)
    assert np.array_equal(costs()[0], usual)
    monkeypatch.setattr(spaces, "MAX_TEST_MATRIX", 0)
    assert costs() == (pytest.approx(usual, rel=1e-11), False)
