"""The dataset that one neuron cannot learn and a network can."""

import math
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import catlab
from catlab.core.experiments import EXPERIMENTS
from catlab.core.history import trained
from catlab.core.linear import spaces
from catlab.core.metrics import score
from catlab.core.models import learner_for
from catlab.core.problem import Problem
from catlab.core.recipe import DEFAULT_STEPS, MAX_ALPHA, Recipe
from catlab.data.builtin.negatives import with_negatives
from tests import support
from tests.support import App, drawn, new_run, ok


@pytest.fixture(scope="module")
def problem():
    data = with_negatives(drawn())
    return Problem(data.train, data.test)


def test_each_picture_is_beside_its_negative(problem):
    for side, source in ((problem.train, drawn().train), (problem.test, drawn().test)):
        assert np.array_equal(side.pixels[::2], source.pixels)
        assert (side.pixels[::2].astype(int) + side.pixels[1::2] == 255).all()
        assert side.labels[::2].tolist() == side.labels[1::2].tolist() == source.labels.tolist()


@pytest.mark.parametrize("options", [{}, {"center": True}, {"loss": "squared"}, {"l2": 0.5}])
@pytest.mark.parametrize("by_weights", [False, True])
def test_one_neuron_never_moves_at_any_alpha(problem, options, by_weights, monkeypatch):
    if by_weights:
        monkeypatch.setattr(spaces, "MAX_PICTURE_SPACE", 0)
        problem = Problem(problem.train, problem.test)
    learner = learner_for(problem, Recipe(**options))
    for alpha in (learner.default_alpha, 1, MAX_ALPHA):
        history = trained(learner, alpha, 8)
        view = history.view(8)
        assert not np.concatenate([view.w, view.dw, view.z, view.test_z, [view.b, view.db]]).any()
        J = 0.125 if "loss" in options else math.log(2)
        assert history.record.costs == pytest.approx(J, abs=1e-15)
        assert score(view.test_z, learner.test.labels).accuracy == 0.5


@pytest.mark.parametrize("options", [{"start": "random"}, {"batch": 9}, {"pictures": 20}])
def test_it_moves_once_the_pulls_are_uneven(problem, options):
    history = trained(learner_for(problem, Recipe(**options)), 0.001, 2)
    assert (history.view(2).w != history.view(0).w).any()


def test_eight_units_learn_it_for_nine_seeds_in_ten(problem):
    def accuracy(seed):
        learner = learner_for(problem, Recipe(hidden=(8,), seed=seed))
        history = trained(learner, learner.default_alpha, DEFAULT_STEPS, with_test=False)
        return score(history.view(DEFAULT_STEPS).test_z, learner.test.labels).accuracy

    assert sum(accuracy(seed) >= 0.8 for seed in range(10)) >= 9


def test_every_tool_copes_with_weights_that_stay_blank(server):
    run = new_run(server.host, dataset="negatives", step=50)
    for tool in ("frame", "bowl", "gallery", "card", "means", "weights.png", "snapshot"):
        assert server.host.get(f"/api/runs/{run['id']}/{tool}").status_code == 200, tool


def test_a_users_own_dataset_of_that_name_stays_theirs(tmp_path):
    with zipfile.ZipFile(Path(support.__file__).parent / "store" / "format-1.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "catlab.sqlite")) as db, db:
        own = db.execute("SELECT id FROM datasets WHERE name != 'drawn'").fetchone()[0]
        db.execute("UPDATE datasets SET name = 'negatives' WHERE id = ?", [own])
        db.execute("DELETE FROM rooms")  # an open class would hold the dataset
    with App(tmp_path, share=True) as server:
        host, guest, path = server.host, server.guest(), f"/api/datasets/{own}"

        def found(client, name="negatives"):
            return new_run(client, dataset=name)["dataset"]

        assert (found(host)["id"], found(host)["built_in"]) == (own, None)
        assert own not in guest.get("/api/datasets").text
        assert found(guest)["built_in"] == "negatives"
        assert found(host, found(guest)["name"])["m_train"] == 600
        ok(host.patch(path, json={"name": "mine"}))
        assert found(host)["built_in"] == "negatives"
        ok(host.patch(path, json={"name": "negatives"}))
        assert host.delete(f"/api/datasets/{found(guest)['id']}").status_code == 409
        assert host.delete(f"{path}?with_runs=true").status_code == 204
        assert found(host)["name"] == found(host)["built_in"] == "negatives"


def test_a_folder_of_that_name_comes_before_the_built_in_set(tmp_path, monkeypatch):
    support.furnish(tmp_path / "home")
    monkeypatch.setenv("CATLAB_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    assert len(catlab.load_dataset("negatives").train) == 600
    (tmp_path / "negatives").mkdir()
    with pytest.raises(catlab.CatlabError, match="picture"):
        catlab.load_dataset("negatives")


def test_an_experiment_that_needs_a_neuron_to_learn_moves_to_the_default_dataset(server):
    for name, experiment in EXPERIMENTS.items():
        if experiment.dataset is None:
            run = new_run(server.host, dataset="negatives", experiment=name)
            assert run["dataset"]["built_in"] == "drawn", name
