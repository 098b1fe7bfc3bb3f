"""Training a network against the loop that a course would have you write."""

import importlib.util
import time
from collections.abc import Iterator
from statistics import median

import numpy as np

import catlab
from benchmarks.inputs import classic, made_up, stocked_home
from benchmarks.table import Row, timed
from benchmarks.training import matrices, peak_megabytes
from catlab.core.history import trained
from catlab.core.linalg import one_blas_thread
from catlab.core.models import learner_for
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe
from tests import support

ALPHA, STEPS, UNITS = 0.0075, 2500, 7
OPTIONS = {"hidden": [UNITS], "start": "random", "seed": 1}  # the course's first network


def _start(n_x):
    draws = np.random.RandomState(OPTIONS["seed"])
    return draws.randn(UNITS, n_x) * 0.01, draws.randn(1, UNITS) * 0.01


def plain_loop(X, Y, steps):
    (W1, W2), b1, b2, m, costs = _start(len(X)), np.zeros((UNITS, 1)), 0.0, X.shape[1], []
    for _ in range(steps):
        A1 = np.maximum(W1 @ X + b1, 0)
        a = 1 / (1 + np.exp(-(W2 @ A1 + b2)))
        costs.append(-np.mean(Y * np.log(a) + (1 - Y) * np.log(1 - a)))
        dz = a - Y
        dZ1 = (W2.T @ dz) * (A1 > 0)
        W1 = W1 - ALPHA * (dZ1 @ X.T / m)
        b1 = b1 - ALPHA * dZ1.mean(axis=1, keepdims=True)
        W2 = W2 - ALPHA * (dz @ A1.T / m)
        b2 = b2 - ALPHA * dz.mean()
    return costs


def torch_loop(X, Y):
    import torch

    X, Y = torch.from_numpy(X.T.copy()), torch.from_numpy(Y.T.copy())
    first, last = torch.nn.Linear(X.shape[1], UNITS), torch.nn.Linear(UNITS, 1)
    for layer, W in zip((first, last), _start(X.shape[1]), strict=True):
        layer.weight.data = torch.from_numpy(W).float()
        torch.nn.init.zeros_(layer.bias)
    net = torch.nn.Sequential(first, torch.nn.ReLU(), last)
    optimiser = torch.optim.SGD(net.parameters(), lr=ALPHA)
    for _ in range(STEPS):
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(net(X), Y).backward()
        optimiser.step()


def _classic_rows() -> Iterator[Row]:
    data = classic()
    X, Y = matrices(data)
    gap = catlab.train(data, ALPHA, 200, **OPTIONS).cost[:-1] - plain_loop(X, Y, 200)
    assert np.abs(gap).max() < 1e-9, "the two loops must give the same numbers"

    def ours():
        time.sleep(0.5)  # BLAS threads spin for a while after a plain loop
        return timed(lambda: catlab.train(data, ALPHA, STEPS, **OPTIONS))

    before, plain, after = ours(), timed(lambda: plain_loop(X, Y, STEPS), 1), ours()
    title = f"Train classic, {UNITS} units, {STEPS} steps"
    yield Row(f"{title}, against plain float64", median([before, after]), plain, floor=50)
    if importlib.util.find_spec("torch"):
        torch = timed(lambda: torch_loop(*matrices(data, np.float32)), 3)
        yield Row("… against PyTorch", ours(), torch, floor=15)


def _step_row() -> Row:
    data = made_up(2000, 0)
    with one_blas_thread():
        learner = learner_for(Problem(data.train, data.test), Recipe(**OPTIONS))
        ours = timed(lambda: trained(learner, ALPHA, 100)) / 101
    X, Y = matrices(data)
    plain = timed(lambda: plain_loop(X, Y, 10), 3) / 10
    return Row(f"One step of {UNITS} units at 2,000 pictures", ours, plain, floor=10)


def _disk_rows() -> Iterator[Row]:
    with stocked_home(large=made_up(2000, 500)) as home:
        for title, dataset in (("classic", "classic"), ("2,000 pictures", "large")):
            before = (home / "catlab.sqlite").stat().st_size
            with support.App(home) as server:
                run = support.new_run(
                    server.host, dataset=dataset, alpha=ALPHA, steps=STEPS, **OPTIONS
                )
                assert support.play_through(server.host, run)["reached"] == STEPS
            megabytes = ((home / "catlab.sqlite").stat().st_size - before) / 1e6
            yield Row(f"That run on disk, {title}", megabytes, unit="MB", limit=20)


def _memory_rows() -> Iterator[Row]:
    """The largest dataset in each of the two spaces."""
    for m_train, m_test in ((6000, 1500), (24_000, 6000)):
        yield Row(
            f"Peak memory, 4 layers of 64 at {m_train + m_test:,} pictures",
            peak_megabytes("catlab.train(data, steps=5, hidden=[64] * 4)", m_train, m_test),
            unit="MB",
            limit=2000,
        )


def rows() -> Iterator[Row]:
    yield from _memory_rows()  # first: a child's peak starts from its parent's size
    yield from _classic_rows()
    yield _step_row()
    yield from _disk_rows()
