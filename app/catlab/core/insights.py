"""Answers to "why?" about a run: one weight, one picture, the first step, the bowl."""

from dataclasses import dataclass

import numpy as np

from catlab.core import model, products
from catlab.core.descent import Descent, View
from catlab.core.examples import Bytes
from catlab.core.history import History
from catlab.core.model import Array

TRAIL_POINTS = 240


def weight_trail(history: History, features: slice) -> tuple[list[int], Array]:
    """How a few weights moved: steps, and one row of values for each weight."""
    steps, states = history.samples(TRAIL_POINTS)
    n_x = history.descent.train.pixels.shape[1]
    pickers = np.eye(features.stop - features.start, n_x, features.start)
    return steps, history.descent.space.probe(states, pickers).T


@np.errstate(over="ignore")
def prediction_trail(history: History, picture: Bytes) -> tuple[list[int], Array]:
    """How ŷ of one picture moved."""
    steps, states = history.samples(TRAIL_POINTS)
    space, x = history.descent.space, model.features(picture[None])
    return steps, model.sigmoid(space.probe(states, x.T)[:, 0] + space.bias(states))


@np.errstate(over="ignore")
def pulls(descent: Descent, z: Array, step: int, features: slice) -> Array:
    """Each training picture's term (m, k) in dw of these features: x·dz / m."""
    x = descent.train.pixels[:, features] / 255
    if descent.recipe.center:
        x = x - descent.problem.pictures.mean[features]
    return x * (descent.shares(step) * descent.slope(z, descent.Y))[:, None]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What one step makes of each picture."""

    y: Bytes
    z: Array
    p: Array
    L: Array
    dz: Array


@np.errstate(over="ignore")
def outcomes(descent: Descent, view: View, test: bool) -> Outcomes:
    z, labels = (view.test_z, descent.test.labels) if test else (view.z, descent.train.labels)
    Y = labels.astype(np.float64)
    return Outcomes(labels, z, model.sigmoid(z), descent.loss(z, Y), descent.slope(z, Y))


def class_means(descent: Descent) -> Array:
    """The mean training picture (2, n_x) of y = 0 and of y = 1."""
    members = np.array([1 - descent.Y, descent.Y])
    return products.combine(descent.train.pixels, members / members.sum(axis=1, keepdims=True))


def smallest_flip(w: Array, b: float, picture: Bytes) -> Bytes | None:
    """The nearest picture along w, in whole bytes, that gets the other verdict, if any does."""
    pixels = picture.reshape(-1)

    def verdict(pixels: Bytes) -> bool:
        return bool(model.verdict(model.weighted_sum(w, b, pixels / 255)))

    if not w.any():
        return None
    before = verdict(pixels)
    direction = w / np.abs(w).max() * (-1 if before else 1)

    def moved(distance: float) -> Bytes:
        shifted: Array = np.rint(pixels + distance * direction)
        return shifted.clip(0, 255).astype(np.uint8)

    # Clipping and rounding keep z monotonic in the distance, so bisection finds the edge.
    near, far = 0.0, 1e6
    if verdict(moved(far)) == before:
        return None
    for _ in range(40):
        middle = (near + far) / 2
        near, far = (middle, far) if verdict(moved(middle)) == before else (near, middle)
    return moved(far)


@dataclass(frozen=True, eq=False)
class Bowl:
    u: Array  # grid positions along the path's main direction
    v: Array  # and along the second
    cost: Array  # (len(v), len(u))
    steps: list[int]
    path: Array  # (2, len(steps))
    held: float  # the share of the path's spread that lies in the plane


def bowl(history: History, size: int = 41) -> Bowl:
    """J over the plane of (w, b) that is closest to the run's path, by least squares."""
    descent = history.descent
    steps, states = history.samples(96 if descent.m <= 1000 else 32)
    origin = states.mean(axis=0)
    offsets = states - origin
    points = np.column_stack(descent.space.expand(offsets))
    spreads, mixes = np.linalg.eigh(points @ points.T)
    held = float(spreads[-2:].sum() / spreads.sum()) if spreads[-1] > 0 else 1.0
    # A straight path has no second direction: keep rounding noise from becoming one.
    lengths = np.sqrt(np.maximum(spreads[:-3:-1], max(spreads[-1] * 1e-12, 1e-300)))
    mixes = mixes[:, :-3:-1].T
    mixes = mixes * np.where(mixes[:, -1:] < mixes[:, :1], -1, 1)  # the path runs left to right
    axes, path = (mixes / lengths[:, None]) @ offsets, mixes * lengths[:, None]

    margins = np.maximum([0.3, 0.8] * np.ptp(path, axis=1), 0.05 * np.ptp(path[0]))
    u, v = np.linspace(path.min(axis=1) - margins, path.max(axis=1) + margins, size).T
    z0, zu, zv = (descent.z(state) for state in (origin, *axes))  # z is linear in the state
    rows = [
        descent.cost(origin + np.outer(u, axes[0]) + y * axes[1], z0 + np.outer(u, zu) + y * zv)
        for y in v
    ]
    return Bowl(u, v, np.array(rows), steps, path, held)
