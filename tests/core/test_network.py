import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import expit, log_expit

from catlab.core import network
from catlab.core.examples import N_X, Picture
from catlab.core.history import History
from catlab.core.inputs import Inputs
from catlab.core.metrics import score
from catlab.core.network import ACTIVATIONS, Layer
from catlab.core.network_classifier import NetworkClassifier
from catlab.core.recipe import MAX_ALPHA
from catlab.data.builtin.classic import copy_classic
from tests.core.plain import fast
from tests.core.test_neuron import awkward_examples, recipes
from tests.support import random_examples

TEST = random_examples(99, 5)
BENDS = {
    "relu": (lambda z: np.where(z > 0, z, 0), lambda z: z > 0),
    "tanh": (np.tanh, lambda z: 1 / np.cosh(z) ** 2),
    "sigmoid": (expit, lambda z: expit(z) * expit(-z)),
}


def plain_network(learner, alpha, steps, start=None):
    """J, test J, every W and b, then every dW and db, at each step. Examples are rows here."""
    recipe, y = learner.recipe, learner.train.labels.astype(float)
    X, test_X = learner.train.pixels / 255, learner.test.pixels / 255
    mean = X.mean(axis=0) * recipe.center
    X, test_X = X - mean, test_X - mean
    sizes, draws = [X.shape[1], *recipe.hidden, 1], np.random.RandomState(recipe.seed)
    scales = [{None: n**-0.5, "random": 0.01, "zeros": 0}[recipe.start] for n in sizes]
    Ws = [draws.randn(n, sizes[i]) * scales[i] for i, n in enumerate(sizes[1:])]
    bs = [np.zeros(n) for n in sizes[1:]]
    if start:
        Ws, bs = [W for W, _ in start], [b[:, 0] for _, b in start]
        bs[0] = bs[0] + Ws[0] @ mean
    bend, slope = BENDS[recipe.activation]

    def forward(x):
        As, Zs = [x], []
        for W, b in zip(Ws, bs, strict=True):
            Zs.append(As[-1] @ W.T + b)
            As.append(bend(Zs[-1]))
        return As, Zs, Zs[-1][:, 0]

    def cost(z, y):
        if recipe.loss == "squared":
            return np.mean((expit(z) - y) ** 2 / 2)
        return -np.mean(y * log_expit(z) + (1 - y) * log_expit(-z))

    def on_raw_pixels(Ws, bs):
        return [a for pair in zip(Ws, [bs[0] - Ws[0] @ mean, *bs[1:]], strict=True) for a in pair]

    for step in range(steps + 1):
        J = cost(forward(X)[2], y) + recipe.l2 / 2 * sum((W**2).sum() for W in Ws)
        test_J = cost(forward(test_X)[2], learner.test.labels.astype(float))
        rows = learner.batch_rows(step)
        As, Zs, z = forward(X[rows])
        a = expit(z)
        dZ = ((a - y[rows]) * (a * (1 - a) if recipe.loss == "squared" else 1))[:, None]
        dWs, dbs = [], []
        for i in reversed(range(len(Ws))):
            dWs.insert(0, dZ.T @ As[i] / len(rows) + recipe.l2 * Ws[i])
            dbs.insert(0, dZ.mean(axis=0))
            if i:
                dZ = dZ @ Ws[i] * slope(Zs[i - 1])
        yield [J, test_J, *on_raw_pixels(Ws, bs), *on_raw_pixels(dWs, dbs)]
        Ws = [W - alpha * dW for W, dW in zip(Ws, dWs, strict=True)]
        bs = [b - alpha * db for b, db in zip(bs, dbs, strict=True)]


def assert_same_as_plain(history, start=None):
    rows = plain_network(history.learner, history.record.alpha_at(0), history.reached, start)
    for step, expected in enumerate(rows):
        view = history.view(step)
        arrays = [array for layer in view.layers() + view.gradients() for array in layer]
        found = np.concatenate([history.record.costs[:, step], *arrays], axis=None)
        np.testing.assert_allclose(found, np.concatenate(expected, axis=None), atol=1e-11)


shapes = st.sampled_from([(1,), (3,), (4, 2), (2, 3, 1, 2)])


@settings(max_examples=120)
@given(awkward_examples(), recipes, shapes, st.sampled_from(list(BENDS)), st.booleans())
def test_the_fast_network_is_the_plain_loop(train, options, hidden, activation, by_weights):
    options |= {"hidden": hidden, "activation": activation, "by_weights": by_weights}
    history = fast(train, TEST, 0.2, 6, **options)
    # Equal pictures minus their mean put z on ReLU's corner, where rounding picks the slope.
    all_equal = not np.ptp(history.learner.train.pixels, axis=0).any()
    assume(not (all_equal and "center" in options and activation == "relu"))
    assert_same_as_plain(history)


@pytest.mark.parametrize("center", [False, True])
def test_a_loaded_network_goes_on_and_its_dead_unit_stays_dead(center):
    layers = network.start([24, 3, 1], seed=5)
    layers[0].b[:] = [[-50], [3], [2]]
    initial = NetworkClassifier(layers, "relu", ("a", "b"))
    history = fast(random_examples(0, 9), TEST, 0.1, 9, initial=initial, hidden=[3], center=center)
    assert_same_as_plain(history, layers)
    assert history.view(9).dead() == [[True, False, False]]
    assert history.view(9).layers()[0].W[0] == pytest.approx(layers[0].W[0], abs=1e-15)


def test_units_that_start_alike_stay_alike():
    history = fast(
        random_examples(0, 9), TEST, 1, 20, hidden=3, start="zeros", activation="sigmoid"
    )
    assert_same_as_plain(history)
    W = history.view(20).layers()[0].W
    assert W.any()
    assert pytest.approx(W[[0, 0]]) == W[1:]


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_the_teaching_step_follows_finite_differences(name):
    rng = np.random.default_rng(0)
    X, Y = rng.random((3, 5)), np.array([[1.0, 0, 1, 1, 0]])
    layers = [Layer(W, rng.normal(size=b.shape)) for W, b in network.start([3, 4, 2, 1], 1)]
    moved, _ = network.step(layers, X, Y, 1, ACTIVATIONS[name])
    for before, after in zip(sum(layers, ()), sum(moved, ()), strict=True):
        for place in np.ndindex(before.shape):
            ends = []
            for nudge in (1e-6, -2e-6):
                before[place] += nudge
                ends.append(network.step(layers, X, Y, 0, ACTIVATIONS[name])[1])
            before[place] += 1e-6
            slope = (ends[0] - ends[1]) / 2e-6
            assert before[place] - after[place] == pytest.approx(slope, abs=1e-8)


def test_the_hand_sized_example():
    layers = [
        Layer(np.array([[1.2, -0.4, 2.0], [-1, 0.5, 0.5]]), np.array([[-0.9], [0.2]])),
        Layer(np.array([[1.0, -2]]), np.array([[-0.2]])),
    ]
    x, relu = np.array([[0.5], [0.3], [0.9]]), ACTIVATIONS["relu"]
    (_, a1), z = network.forward(layers, x, relu)
    dz1, dz = network.backward(layers[1:], [a1], expit(z) - 1, relu)
    J = network.step(layers, x, np.ones((1, 1)), 0, relu)[1]
    found = np.concatenate([a1, z, [J], dz, network.gradient(a1, dz).W, dz1], axis=None)
    assert found.round(3).tolist() == [
        1.38,
        0.3,
        0.58,
        0.445,
        -0.359,
        -0.495,
        -0.108,
        -0.359,
        0.718,
    ]


@pytest.mark.parametrize("activation", BENDS)
def test_a_verdict_is_the_runs_own_z_and_its_votes_leave_only_the_bias(activation):
    train, test = random_examples(0, 8, n=N_X), random_examples(1, 3, n=N_X)
    history = fast(train, test, None, 9, hidden=[4, 3], activation=activation)
    view, picture = history.view(9), test.pixels[0]
    model = view.predictor(("a", "b"))
    assert model.z(Inputs(test.pixels)) == pytest.approx(view.test_z)
    assert model.turned().z(Inputs(test.pixels)) == pytest.approx(-view.test_z)
    assert history.prediction_trail(Picture(picture))[1][-1] == pytest.approx(expit(view.test_z[0]))
    if activation != "sigmoid":  # σ(0) = ½ acts as a bias
        bare = NetworkClassifier([Layer(W, 0 * b) for W, b in model.layers], activation, ("a", "b"))
        assert bare.votes(Picture(picture)).sum() == pytest.approx(bare.predict(Picture(picture)).z)


@pytest.mark.parametrize("hidden", [[7], [9, 9, 9, 9]])
@pytest.mark.parametrize("alpha", [1, MAX_ALPHA])
def test_J_is_never_NaN_and_any_step_can_be_shown(alpha, hidden):
    history = fast(
        random_examples(0, 30, n=N_X), random_examples(1, 4, n=N_X), alpha, 99, hidden=hidden
    )
    view = history.view(history.reached)
    shown = [history.record.costs, view.z, view.test_z, *sum(view.layers() + view.gradients(), ())]
    assert history.reached == 99 or history.record.overflowed
    assert np.abs(np.concatenate(shown, axis=None)).max() < np.finfo(np.float32).max


def test_a_large_state_is_kept_seldom_and_still_replays_to_the_last_bit():
    history = fast(
        random_examples(0, 9, n=2000),
        random_examples(1, 2, n=2000),
        0.5,
        700,
        hidden=[30],
        by_weights=True,
    )
    assert sum(state.nbytes for _, state in history.record.checkpoints) < 10_000_000
    reopened = History(history.learner, history.record.copy())
    assert reopened.state_at(700).tolist() == history.state_at(700).tolist()


@pytest.mark.parametrize(
    ("options", "costs", "right"),
    [
        ({"hidden": [7], "start": "random"}, [0.693050, 0.646432, 0.339428, 0.048555], (209, 36)),
        ({"hidden": [20, 7, 5]}, [0.771749, 0.672053, 0.315187, 0.092878], (206, 40)),
    ],
)
def test_the_courses_two_networks(shared_data, options, costs, right):
    classic = copy_classic(shared_data / "classic")
    history = fast(classic.train, classic.test, 0.0075, 2500, seed=1, **options)
    view = history.view(2500)
    assert history.record.costs[0, [0, 100, 1000, 2400]].round(6).tolist() == costs
    assert score(view.z, classic.train.labels).right == right[0]
    assert score(view.test_z, classic.test.labels).right == right[1]
