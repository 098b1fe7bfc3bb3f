"""The textbook loop with every option, sharing no arithmetic with catlab."""

import numpy as np
from scipy.special import expit, log_expit

from catlab.core.history import trained
from catlab.core.linear import spaces
from catlab.core.models import learner_for
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe


def fast(train, test, alpha, steps, *, by_weights=False, initial=None, **options):
    """catlab's history, in the form for few pictures or the one for many."""
    usual, spaces.MAX_PICTURE_SPACE = spaces.MAX_PICTURE_SPACE, 0 if by_weights else 10**6
    try:
        learner = learner_for(Problem(train, test), Recipe(**options), initial)
    finally:
        spaces.MAX_PICTURE_SPACE = usual
    return trained(learner, alpha or learner.default_alpha, steps)


def plain(learner, alphas, w, b):
    """Rows of (J, test J, w, b, dw, db) for steps 0…len(alphas) − 1, on raw pixels."""
    recipe, y = learner.recipe, learner.train.labels.astype(float)
    X, test_X = learner.train.pixels / 255, learner.test.pixels / 255
    mean = X.mean(axis=0) * recipe.center
    X, test_X, b = X - mean, test_X - mean, b + w @ mean

    def cost(z, y):
        if recipe.loss == "squared":
            return np.mean((expit(z) - y) ** 2 / 2)
        return -np.mean(y * log_expit(z) + (1 - y) * log_expit(-z))

    for step, alpha in enumerate(alphas):
        J = cost(X @ w + b, y) + recipe.l2 / 2 * w @ w
        test_J = cost(test_X @ w + b, learner.test.labels.astype(float))
        rows = learner.batch_rows(step)
        a = expit(X[rows] @ w + b)
        dz = (a - y[rows]) * (a * (1 - a) if recipe.loss == "squared" else 1)
        dw, db = dz @ X[rows] / len(rows) + recipe.l2 * w, dz.mean()
        yield J, test_J, w, b - w @ mean, dw, db - dw @ mean
        w, b = w - alpha * dw, b - alpha * db
