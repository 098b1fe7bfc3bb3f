"""Training against the loop that a course would have you write."""

import importlib.util
import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product
from statistics import median

import numpy as np

import catlab
from benchmarks.inputs import classic, command, made_up, stocked_home
from benchmarks.table import Row, timed
from catlab.core.history import trained
from catlab.core.linalg import one_blas_thread
from catlab.core.models import learner_for
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe
from catlab.live.runs import race
from tests import support

ALPHA, STEPS = 0.005, 2000


def plain_loop(X, Y, steps, alpha=ALPHA):
    w, b, m, costs = np.zeros((len(X), 1), X.dtype), 0.0, X.shape[1], []
    for _ in range(steps):
        a = 1 / (1 + np.exp(-(w.T @ X + b)))
        costs.append(-np.mean(Y * np.log(a) + (1 - Y) * np.log(1 - a)))
        dz = a - Y
        w = w - alpha * (X @ dz.T / m)
        b = b - alpha * float(dz.mean())
    return costs


def torch_loop(X, Y, steps):
    import torch

    X, Y = torch.from_numpy(X.T.copy()), torch.from_numpy(Y.T.copy())
    layer = torch.nn.Linear(X.shape[1], 1)
    torch.nn.init.zeros_(layer.weight), torch.nn.init.zeros_(layer.bias)
    optimiser = torch.optim.SGD(layer.parameters(), lr=ALPHA)
    for _ in range(steps):
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(layer(X), Y).backward()
        optimiser.step()


def matrices(dataset, dtype=np.float64, order="C"):
    """Order "C" stores X (n_x, m) row by row; "F" is the transposed view, picture by picture."""
    X = np.asarray(dataset.train.pixels.T / 255, dtype, order)
    return X, dataset.train.labels[None].astype(dtype)


def loop_time(dataset, steps, repeats=3, alpha=ALPHA, **layout):
    X, Y = matrices(dataset, **layout)
    return timed(lambda: plain_loop(X, Y, steps, alpha), repeats)


def _in_turns(data, rounds=7):
    """Median times. The contestants take turns, because a shared machine's speed drifts."""
    times = defaultdict(list)
    for _ in range(rounds):
        time.sleep(0.5)  # BLAS threads spin for a while after a plain loop
        times["catlab"].append(timed(lambda: catlab.train(data, ALPHA), 15))
        for dtype, order in product(("float64", "float32"), "CF"):
            times[dtype, order].append(loop_time(data, STEPS, 1, dtype=dtype, order=order))
        if importlib.util.find_spec("torch"):
            times["torch"].append(timed(partial(torch_loop, *matrices(data, np.float32), STEPS), 1))
    return {name: median(values) for name, values in times.items()}


def _classic_rows() -> Iterator[Row]:
    data = classic()
    gap = catlab.train(data, ALPHA).cost[:-1] - plain_loop(*matrices(data), STEPS)
    assert np.abs(gap).max() < 1e-9, "the two loops must give the same numbers"
    time.sleep(0.5)  # BLAS threads spin for a while after the plain loop
    with one_blas_thread():
        learner = learner_for(Problem(data.train, data.test), Recipe())
        alphas = race.usual_alphas(learner)
        racing = timed(lambda: [race.race(learner, alpha, STEPS) for alpha in alphas])

    with stocked_home() as home:
        arguments = ("train", "classic", "--alpha", ALPHA, "--json")
        cold = median(json.loads(command(home, *arguments).stdout)["seconds"] for _ in range(5))
        whole = timed(lambda: command(home, *arguments))
        with support.Server(home) as server:
            settings = {"dataset": "classic", "alpha": ALPHA}
            served = timed(
                lambda: support.play_through(server.host, support.new_run(server.host, **settings))
            )

    times = _in_turns(data)
    ours, plain = times["catlab"], times["float64", "C"]
    title = "Train classic, 2000 steps"
    yield Row(f"{title}: Python, against plain float64", ours, plain, floor=30)
    yield Row("… against the same with X stored by picture", ours, times["float64", "F"])
    fastest = min(times["float32", order] for order in "CF")
    yield Row("… against float32 NumPy in its faster layout", ours, fastest, floor=15)
    if "torch" in times:
        yield Row("… against PyTorch", ours, times["torch"], floor=15)
    yield Row(f"{title}: `seconds` of `catlab train`", 1000 * cold, plain, floor=30)
    yield Row(f"{title}: the whole command", whole)
    yield Row(f"{title}: HTTP, flat out, with the test curve", served, plain)
    yield Row("Race of five α, against one plain run", racing, plain, floor=5)


def _step_row(m: int, floor: float) -> Row:
    data = made_up(m, 0)
    steps = max(10, 200_000 // m)
    with one_blas_thread():
        learner = learner_for(Problem(data.train, data.test), Recipe())
        ours = timed(lambda: trained(learner, 0.001, steps)) / (steps + 1)
    plain = min(loop_time(data, 10, alpha=0.001, order=order) for order in "CF") / 10
    time.sleep(0.5)
    return Row(f"One step at {m:,} pictures, against the faster layout", ours, plain, floor=floor)


def peak_megabytes(call: str, m_train: int = 20_000, m_test: int = 5000) -> float:
    script = (
        "import resource, catlab; from benchmarks.training import *; "
        f"data = made_up({m_train}, {m_test}); "
        f"{call}; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script])) / 1024


def rows() -> Iterator[Row]:
    yield Row(
        "Peak memory, training at 25,000 pictures",
        peak_megabytes("catlab.train(data, steps=5)"),
        peak_megabytes("plain_loop(*matrices(data, order='F'), 5, 0.001)"),
        "MB",
        floor=1,
    )
    yield from _classic_rows()
    tenfold = made_up(2090, 500)
    ours = timed(lambda: catlab.train(tenfold, 0.001), 3)
    plain = loop_time(tenfold, STEPS, repeats=1, alpha=0.001)
    yield Row("Train 2,090 pictures, 2000 steps: Python", ours, plain)
    for m, floor in ((20, 1), (2000, 10), (6000, 1), (6500, 1), (20_000, 1)):
        yield _step_row(m, floor)
