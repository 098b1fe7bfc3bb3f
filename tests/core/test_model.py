"""The curriculum's worked numbers, and finite differences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catlab.core import model
from tests.support import random_examples

X = np.array([[0.5], [0.3], [0.9]])
W, B = np.array([[1.2], [-0.4], [2.0]]), -0.9
CAT = np.ones((1, 1))


def logit(p):
    return np.log(np.divide(p, np.subtract(1, p)))


def test_a_picture_unrolls_by_row_column_channel_into_a_column():
    pictures = np.zeros((2, 64, 64, 3), np.uint8)
    pictures[1, 10, 20, 2] = 51
    features = model.features(pictures)
    assert features.shape == (12288, 2)
    assert features[(10 * 64 + 20) * 3 + 2, 1] == features.sum() == 0.2


def test_prediction():
    z = model.weighted_sum(W, B, X)
    assert z.item() == pytest.approx(1.38)
    assert model.sigmoid(z).round(3) == 0.799
    table = model.sigmoid(np.array([-5.0, -2, 0, 2, 5]))
    assert table.round(3).tolist() == [0.007, 0.119, 0.5, 0.881, 0.993]


@pytest.mark.parametrize(
    ("y", "p", "L", "digits"),
    [(1, 0.98, 0.02, 2), (1, 0.7, 0.357, 3), (1, 0.01, 4.6, 1), (0, 0.7, 1.204, 3)],
)
def test_loss(y, p, L, digits):
    assert round(float(model.loss(logit(p), y)), digits) == L


def test_cost():
    assert model.cost(model.loss(logit([[0.7] * 3]), np.array([[1, 0, 1]]))).round(3) == 0.639


@pytest.mark.parametrize(
    ("loss", "y", "curvature"),
    [(model.loss, 1, 0.105), (model.squared_loss, 1, -0.059), (model.squared_loss, 0, 0.021)],
)
def test_curvature(loss, y, curvature):
    h = 1e-3
    assert round(loss(-2 + h * np.array([-1, 0, 1]), y) @ [1, -2, 1] / h**2, 3) == curvature


def test_one_step():
    dz = model.loss_slope(model.sigmoid(model.weighted_sum(W, B, X)), CAT)
    dw, db = model.gradient(X, dz)
    assert dz.round(3) == round(db, 3) == -0.201
    assert dw.ravel().round(2).tolist() == [-0.10, -0.06, -0.18]
    w, b, _ = model.step(W, B, X, CAT, 0.1)
    assert (w.ravel().round(3).tolist(), round(b, 3)) == ([1.21, -0.394, 2.018], -0.88)


def test_the_numerical_derivative_is_a_minus_y():
    a = model.sigmoid(np.array(0.8))
    numerical = np.diff(model.loss(np.array([0.8 - 1e-6, 0.8 + 1e-6]), 1)).item() / 2e-6
    assert round(a, 2) == 0.69
    assert round(numerical, 2) == round(model.loss_slope(a, 1), 2) == -0.31


@pytest.mark.parametrize(
    ("squared", "alpha", "start", "end", "J"),
    [
        (True, 1, (-2, 0), (-0.648, 2.823), 0.0617),
        (True, 1, (3, -2), (1.0, 1.681), 0.1054),
        (False, 0.3, (-2, 0), (-0.399, 1.693), 0.4498),
        (False, 0.3, (3, -2), (-0.399, 1.693), 0.4498),
    ],
)
def test_two_dips(squared, alpha, start, end, J):
    x, y = np.array([[-1.5, -1, 0.5, 0.5, 0.5, 1, 1, 8]]), np.array([[1, 0, 1, 1, 1, 1, 1, 0]])
    loss = model.squared_loss if squared else model.loss
    slope = model.squared_loss_slope if squared else model.loss_slope
    w, b = np.array([[start[0]]]), start[1]
    for _ in range(8000):
        z = model.weighted_sum(w, b, x)
        w, b = model.update(w, b, *model.gradient(x, slope(model.sigmoid(z), y)), alpha)
    assert (w.item(), b) == pytest.approx(end, abs=1e-3)
    assert model.cost(loss(z, y)).round(4) == J


@given(st.floats(-1e300, 1e300), st.sampled_from([0, 1]))
def test_the_loss_is_finite_for_any_z(z, y):
    assert model.loss(np.array(z), y) == pytest.approx(np.logaddexp(0, -z if y else z))


@given(st.integers(0, 1000), st.integers(2, 9), st.booleans())
def test_the_gradient_matches_finite_differences(seed, m, squared):
    examples = random_examples(seed, m, n=5)
    x, y = model.features(examples.pixels), examples.labels[None].astype(float)
    loss = model.squared_loss if squared else model.loss
    slope = model.squared_loss_slope if squared else model.loss_slope
    point = np.random.default_rng(seed).normal(size=6)

    def z_at(point):
        return model.weighted_sum(point[:5, None], point[5], x)

    def J(point):
        return model.cost(loss(z_at(point), y)).item()

    dw, db = model.gradient(x, slope(model.sigmoid(z_at(point)), y))
    numerical = [(J(point + nudge) - J(point - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(6)]
    assert np.append(dw, db) == pytest.approx(numerical, abs=1e-8)
