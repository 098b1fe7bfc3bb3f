"""Logistic regression, formula by formula. The lesson shows this very file.

Examples are columns:

    X  (n_x, m)  m pictures of n_x features each, every feature in 0…1
    Y  (1, m)    the right answers: 1 cat, 0 not cat
    w  (n_x, 1)  one weight per feature
    b            the bias, a single number
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def features(pictures: NDArray[np.uint8]) -> Array:
    """X (n_x, m) from m pictures: unroll each one, stand it up as a column, divide by 255."""
    m = len(pictures)
    return pictures.reshape(m, -1).T / 255


def weighted_sum(w: Array, b: float, X: Array) -> Array:
    """z = wᵀX + b, shape (1, m)."""
    return w.T @ X + b


def sigmoid(z: Array) -> Array:
    """σ(z) = 1 / (1 + e⁻ᶻ), the shape of z.

    Below z = −709, e⁻ᶻ overflows to infinity, and 1 / ∞ = 0 is the right answer.
    """
    return np.reciprocal(1.0 + np.exp(-z))


def loss(z: Array, Y: Array) -> Array:
    """L = −[y ln a + (1 − y) ln(1 − a)] where a = σ(z), the shape of z.

    A confident a rounds to exactly 0 or 1, and ln 0 ruins the sum. The same L from z is safe:
    with u = −z for a cat and u = z otherwise, L = ln(1 + eᵘ) = max(u, 0) + ln(1 + e^−|u|).
    """
    u = (1 - 2 * Y) * z
    L: Array = np.maximum(u, 0) + np.log(1 + np.exp(-np.abs(u)))
    return L


def loss_slope(a: Array, Y: Array) -> Array:
    """dz = dL/dz = a − y, the shape of a."""
    return a - Y


def cost(L: Array) -> Array:
    """J = the mean of L over the m examples: one number for each row of L."""
    J: Array = L.mean(axis=-1)
    return J


def gradient(X: Array, dz: Array) -> tuple[Array, float]:
    """dw = X·dzᵀ / m, shape (n_x, 1), and db = the mean of dz."""
    m = X.shape[1]
    dw = X @ dz.T / m
    db = float(dz.mean())
    return dw, db


def update(w: Array, b: float, dw: Array, db: float, alpha: float) -> tuple[Array, float]:
    """w := w − α·dw and b := b − α·db: a small step downhill."""
    return w - alpha * dw, b - alpha * db


def step(w: Array, b: float, X: Array, Y: Array, alpha: float) -> tuple[Array, float, float]:
    """One turn of the whole loop: the new w and b, and J as it was before the turn."""
    z = weighted_sum(w, b, X)  # (1, m)
    a = sigmoid(z)  # (1, m)
    L = loss(z, Y)  # (1, m)
    J = cost(L).item()  # a number
    dz = loss_slope(a, Y)  # (1, m)
    dw, db = gradient(X, dz)  # (n_x, 1) and a number
    w, b = update(w, b, dw, db, alpha)
    return w, b, J


def verdict(z: Array) -> NDArray[np.bool_]:
    """True for "cat": σ(z) > 0.5, which is the same as z > 0."""
    return z > 0


# The loss that chapter 8 tries and rejects.


def squared_loss(z: Array, Y: Array) -> Array:
    """L = (a − y)² / 2 where a = σ(z), the shape of z."""
    return (sigmoid(z) - Y) ** 2 / 2


def squared_loss_slope(a: Array, Y: Array) -> Array:
    """dz = (a − y)·a·(1 − a): it fades to zero on a confident mistake."""
    return (a - Y) * a * (1 - a)
