"""Each experiment keeps its promise, and each diagnosis is true, on each built-in dataset."""

from types import SimpleNamespace

import numpy as np
import pytest

from catlab.core.cache import Cache
from catlab.core.diagnosis import read_curves
from catlab.core.experiments import EXPERIMENTS
from catlab.core.history import History, Record, trained
from catlab.core.models import learner_for
from catlab.core.problem import Problem
from catlab.core.recipe import DEFAULT_STEPS, Recipe
from catlab.data.builtin.classic import copy_classic
from catlab.data.builtin.drawn import draw_dataset
from catlab.data.builtin.negatives import with_negatives
from tests.support import drawn

SURE = np.log(9)  # |z| at ŷ = 0.9

PROMISES = {
    "slow": lambda run: not run.rises.size and run.J[-1] > 0.9 * run.J[0] and run.train < 0.7,
    "right": lambda run: not run.rises.size and run.J[-1] < run.J[0] / 3 and run.train > 0.95,
    "zigzag": lambda run: run.rises.size > 10 and run.rises.max() < 500 and run.J.max() < 2,
    "spikes": lambda run: run.J.max() > 10 and run.sure.mean() > 0.9 and run.sure_wrong > 0.5,
    "overfit": lambda run: run.J[-1] < 0.01 and run.test_J[-1] > max(0.3, run.test_J[1000]),
    "noise": lambda run: run.train > 0.99 and 0.35 < run.test < 0.65,
}


def falls(curve):
    return curve[-1] < curve[-2]


def rose(J):
    return (np.diff(J[-7:]) > 0).any()


# What each sentence claims, of the two curves up to the step on show.
CLAIMS = {
    "start": lambda J, test_J: len(J) == 1,
    "spikes": lambda J, test_J: rose(J) and J[-7:].max() > 3 * J[0],
    "jump": lambda J, test_J: rose(J),
    "zigzag": lambda J, test_J: rose(J) and (np.diff(J[-7:]) < 0).any(),
    "crawling": lambda J, test_J: falls(J) and J[-1] > 0.9 * J[0],
    "gentle": lambda J, test_J: (np.diff(J) < 0).all(),
    "settled": lambda J, test_J: falls(J) and (np.diff(J) > 0).any(),
    "overfitting": lambda J, test_J: falls(J) and not falls(test_J) and J[-1] < J[0] / 2,
    "test-rises": lambda J, test_J: falls(J) and not falls(test_J),
    "learning": lambda J, test_J: falls(J) and falls(test_J),
    "falling": lambda J, test_J: falls(J),
}


@pytest.fixture(scope="module", params=["drawn", "classic"])
def dataset(request):
    if request.param == "drawn":
        data = draw_dataset()
    else:
        data = copy_classic(request.getfixturevalue("shared_data") / "classic")
    return request.param, Problem(data.train, data.test, Cache())


@pytest.mark.parametrize("name", [name for name in EXPERIMENTS if not EXPERIMENTS[name].dataset])
def test_an_experiment_keeps_its_promise_and_is_told_truly_at_every_step(dataset, name):
    experiment, (_, problem) = EXPERIMENTS[name], dataset
    learner = learner_for(problem, experiment.recipe(Recipe()), None)
    history = trained(learner, experiment.alpha(learner) or learner.default_alpha, DEFAULT_STEPS)
    (J, test_J), view = history.record.costs, history.view(DEFAULT_STEPS)
    right, sure = (view.test_z > 0) == learner.test.labels, abs(view.test_z) > SURE
    run = SimpleNamespace(
        J=J,
        test_J=test_J,
        rises=np.flatnonzero(np.diff(J) > 0),
        train=np.mean((view.z > 0) == learner.train.labels),
        test=right.mean(),
        sure=sure,
        sure_wrong=sure[~right].mean(),
    )
    assert PROMISES[name](run)

    told = [read_curves(history, step) for step in range(DEFAULT_STEPS + 1)]
    for step, finding in enumerate(told):
        assert CLAIMS[finding](J[: step + 1], test_J[: step + 1]), (step, finding)
    # The lesson's links arrive at these steps.
    step, finding = {
        "slow": (2000, "crawling"),
        "zigzag": (20, "zigzag"),
        "spikes": (100, "spikes"),
        "overfit": (2000, "overfitting"),
    }.get(name, (0, "start"))
    assert told[step] == finding


def alike(W):
    return np.abs(W).max() > 1e-4 and np.allclose(W, W[0], rtol=0, atol=1e-12)


# Given the test pictures that it gets right, and its last step.
OWN_DATASET_PROMISES = {
    "negatives": lambda right, view: right.mean() == 0.5,
    "units": lambda right, view: right.mean() > 0.8,
    "zeros": lambda right, view: alike(view.layers()[0].W) and alike(view.gradients()[0].W),
    "two-layers": lambda right, view: right.sum() == 36,
    "four-layers": lambda right, view: right.sum() == 40,
}


@pytest.mark.parametrize("name", [name for name in EXPERIMENTS if EXPERIMENTS[name].dataset])
def test_an_experiment_on_its_own_dataset_keeps_its_promise_whatever_was_asked(request, name):
    experiment = EXPERIMENTS[name]
    data = {
        "drawn": drawn,
        "negatives": lambda: with_negatives(drawn()),
        "classic": lambda: copy_classic(request.getfixturevalue("shared_data") / "classic"),
    }[experiment.dataset]()
    recipe = experiment.recipe(Recipe(hidden=(2,), l2=5, seed=3))
    learner = learner_for(Problem(data.train, data.test), recipe)
    steps = experiment.steps or DEFAULT_STEPS
    view = trained(learner, experiment.alpha(learner) or learner.default_alpha, steps).view(steps)
    assert OWN_DATASET_PROMISES[name]((view.test_z > 0) == data.test.labels, view)


def test_twice_the_safe_alpha_in_mid_run_is_explained(dataset):
    learner = learner_for(dataset[1], Recipe(), None)
    alphas = [(0, learner.default_alpha), (1500, 2 * learner.safe_alpha)]
    history = History(learner, Record(alphas))
    history.extend(2000)
    told = [read_curves(history, step) for step in range(1500, 2001)]
    swung = (np.diff(history.record.costs[0]) > 0).any()
    assert swung == (dataset[0] == "classic") == ("zigzag" in told)
    assert told[0] == "changed"
    assert swung or set(told[1:]) == {"gentle"}


@pytest.mark.parametrize(
    ("J", "test_J", "batch", "finding"),
    [
        ([1, 0.9, 0.8], [1, 0.9, 0.8], 9, "learning"),
        ([1, 0.9, 0.8], [0, 0, 0], 9, "falling"),
        ([1, 0.9, 0.8], [1, 1.1, 1.2], 9, "test-rises"),
        ([1, 0.5, 0.2], [1, 1.1, 1.2], 9, "overfitting"),
        ([1, 0.5, 0.2], [1, 1.5, 1.4], 9, "falling"),
        ([1, 0.5, 0.6], [1, 1, 1], 9, "jump"),
        ([1, 0.5, 0.6], [1, 1, 1], 3, "ragged"),
        ([1, 1, 1], [1, 1, 1], 9, "level"),
    ],
)
def test_a_model_with_no_safe_mark_is_judged_by_its_curves(J, test_J, batch, finding):
    learner = SimpleNamespace(safe_alpha=None, default_alpha=0.1, batch=batch, m=9)
    record = Record([(0, 5.0)], np.array([[*J, 99], [*test_J, 99]], float))
    assert read_curves(SimpleNamespace(learner=learner, record=record), 2) == finding
