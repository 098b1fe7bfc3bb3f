import threading
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from catlab.core import linalg
from catlab.core.examples import Examples
from catlab.core.linear.classifier import Classifier
from catlab.core.metrics import score
from catlab.core.recipe import MAX_ALPHA, Recipe
from catlab.data.builtin.classic import copy_classic
from catlab.errors import InputError
from tests.core.plain import fast, plain
from tests.support import random_examples

TEST = random_examples(99, 5)


@st.composite
def awkward_examples(draw):
    examples = random_examples(draw(st.integers(0, 1000)), draw(st.sampled_from([2, 3, 9, 40])))
    match draw(st.sampled_from(["random", "duplicates", "some blank", "all blank", "all white"])):
        case "duplicates":
            examples.pixels[1:] = examples.pixels[0]
        case "some blank":
            examples.pixels[::2] = 0
        case "all blank":
            examples.pixels[:] = 0
        case "all white":
            examples.pixels[:] = 255
    return examples


recipes = st.fixed_dictionaries(
    {},
    optional={
        "loss": st.just("squared"),
        "start": st.just("random"),
        "center": st.just(True),
        "l2": st.just(0.3),
        "batch": st.integers(1, 5),
        "pictures": st.integers(2, 12),
        "shuffle_labels": st.just(True),
        "seed": st.integers(0, 9),
    },
)


def assert_same_as_plain(history, start=None):
    first = history.view(0)
    alphas = [history.record.alpha_at(step) for step in range(history.reached + 1)]
    for step, expected in enumerate(plain(history.learner, alphas, *(start or (first.w, first.b)))):
        view = history.view(step)
        found = (*history.record.costs[:, step], view.w, view.b, view.dw, view.db)
        np.testing.assert_allclose(np.hstack(found), np.hstack(expected), atol=1e-11)


@settings(max_examples=150)
@given(awkward_examples(), recipes, st.booleans())
def test_fast_descent_is_the_plain_loop(train, options, by_weights):
    history = fast(train, TEST, None, 12, by_weights=by_weights, **options)
    assert_same_as_plain(history, None if "start" in options else (np.zeros(24), 0.0))


@pytest.mark.parametrize("by_weights", [False, True])
def test_work_shared_between_threads_is_the_plain_loop(by_weights):
    train, test = random_examples(1, 1601, n=1100), random_examples(2, 1003, n=1100)
    assert_same_as_plain(fast(train, test, None, 3, by_weights=by_weights, center=True, l2=0.1))


@pytest.mark.parametrize("center", [False, True])
def test_descent_goes_on_from_a_loaded_model(center):
    w = np.random.default_rng(0).normal(size=24)
    initial = Classifier(w[:, None], 0.7, ("a", "b"))
    history = fast(random_examples(0, 9), TEST, 0.1, 9, initial=initial, center=center, l2=0.2)
    assert_same_as_plain(history, (w, 0.7))


@given(awkward_examples(), st.booleans(), st.sampled_from([0, 2.5]), st.booleans())
def test_the_default_alpha_is_round_and_safe(train, center, l2, by_weights):
    history = fast(train, TEST, None, 60, center=center, l2=l2, by_weights=by_weights)
    X = train.pixels / 255 - center * train.pixels.mean(axis=0) / 255
    L = np.linalg.eigvalsh((X @ X.T + 1) / (4 * len(X)))[-1]
    alpha = history.learner.default_alpha
    assert history.learner.safe_alpha == pytest.approx(2 / (L + l2), rel=1e-3)
    assert 0.45 < alpha * (L + l2) / 2 < 1
    assert float(f"{alpha:.0e}") == alpha
    assert (np.diff(history.record.costs[0]) < 1e-14).all()


@pytest.mark.parametrize("alpha", [1, 1000, MAX_ALPHA])
def test_J_is_finite_at_any_alpha(alpha):
    history = fast(random_examples(0, 30, n=12288), random_examples(1, 4, n=12288), alpha, 300)
    assert history.reached == 300
    assert np.isfinite(history.record.costs).all()


@pytest.mark.parametrize("center", [False, True])
def test_l2_ends_at_the_optimum_of_scikit_learn(center):
    train, l2 = random_examples(3, 40), 0.05
    view = fast(train, TEST, None, 20_000, l2=l2, center=center).view(20_000)
    oracle = LogisticRegression(C=1 / (l2 * 40), tol=1e-12, solver="newton-cholesky")
    oracle.fit(train.pixels / 255, train.labels)
    assert np.append(view.w, view.b) == pytest.approx(
        np.append(oracle.coef_, oracle.intercept_), abs=1e-6
    )


def test_each_epoch_deals_every_picture_once():
    learner = fast(random_examples(0, 10), TEST, None, 0, batch=4).learner
    epochs = [np.hstack([learner.batch_rows(3 * e + turn) for turn in range(3)]) for e in (0, 1)]
    assert [sorted(epoch) for epoch in epochs] == [list(range(10))] * 2
    assert epochs[0].tolist() != epochs[1].tolist()


def test_subsets_keep_both_classes_and_shuffles_keep_the_counts():
    train = Examples(random_examples(0, 50).pixels, (np.arange(50) < 5).astype(np.uint8))
    assert fast(train, TEST, None, 0, pictures=2).learner.train.labels.tolist() == [1, 0]
    assert fast(train, TEST, None, 0, pictures=20).learner.train.labels.sum() == 2
    shuffled = fast(train, TEST, None, 0, shuffle_labels=True).learner.train.labels
    assert shuffled.sum() == 5
    assert shuffled.tolist() != train.labels.tolist()


def test_a_random_start_follows_its_seed():
    train = random_examples(0, 4)
    a, b, c = (fast(train, TEST, 1, 0, start="random", seed=s).view(0).w for s in (1, 1, 2))
    assert a.tolist() == b.tolist() != c.tolist()


def test_the_gram_matrix_is_exact_at_the_extremes():
    pixels = random_examples(0, 6, n=12288).pixels
    pixels[0], pixels[1] = 0, 255
    exact = pixels.astype(np.int64) @ pixels.T.astype(np.int64)
    assert (linalg.gram(pixels, pixels) == exact).all()
    assert (linalg.gram(pixels[:3], pixels) == exact[:3]).all()


def test_worker_threads_hold_a_blas_whose_limit_is_per_thread(monkeypatch):
    limits = threading.local()
    blas = SimpleNamespace(limit=lambda **asked: vars(limits).update(asked))
    monkeypatch.setattr(linalg, "_blas", lambda: blas)
    with linalg.thread_pool(1, "test") as pool:
        assert pool.submit(lambda: limits.limits).result() == 1


@pytest.mark.parametrize(
    "options",
    [
        {"l2": -1},
        {"l2": float("nan")},
        {"batch": 0},
        {"batch": 2.5},
        {"l2": "1"},
        {"pictures": 1},
        {"loss": "hinge"},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Recipe(**options)


@pytest.fixture(scope="module")
def classic(shared_data):
    return copy_classic(shared_data / "classic")


def test_the_courses_table(classic):
    history = fast(classic.train, classic.test, 0.005, 2000)
    J, view = history.record.costs[0], history.view(2000)
    assert J[[0, 100, 200, 300, 500, 1000, 1500, 1900]].round(6).tolist() == [
        *(0.693147, 0.584508, 0.466949, 0.376007, 0.303273, 0.214820, 0.166521, 0.140872)
    ]
    assert round(view.b, 6) == -0.015906
    assert score(view.z, classic.train.labels).right == 207
    test = score(view.test_z, classic.test.labels)
    assert (test.right, test.baseline) == (35, 33)
    assert np.count_nonzero(np.diff(J[:306]) > 0) == 154
    assert classic.train.pixels[0, :5].tolist() == [17, 31, 56, 22, 33]


def test_where_the_classic_photos_leave_the_simple_story(classic):
    safe = fast(classic.train, classic.test, None, 2000)
    assert (round(2 / safe.learner.safe_alpha, 1), safe.learner.default_alpha) == (553.6, 0.003)
    assert safe.record.costs[:, -1] == pytest.approx([0.193, 0.67], abs=0.005)
    centred = fast(classic.train, classic.test, None, 0, center=True)
    assert round(2 / centred.learner.safe_alpha, 1) == 49.8
    J, test_J = fast(classic.train, classic.test, 0.1, 2000).record.costs
    assert 35 < J.max() < 45
    assert J[-1] < 0.003
    assert test_J[-1] > 3
