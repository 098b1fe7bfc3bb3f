"""Answers to "why?" about one neuron: a weight, the first step, a flipped verdict, the bowl."""

from dataclasses import dataclass

import numpy as np

from catlab.core import model
from catlab.core.examples import Bytes, Picture
from catlab.core.history import TRAIL_POINTS, History
from catlab.core.learner import Learner
from catlab.core.linear.neuron import Neuron
from catlab.core.linear.spaces import PictureSpace
from catlab.core.model import Array
from catlab.core.sight import PIXELS
from catlab.errors import ConflictError


def as_neuron(learner: Learner) -> Neuron:
    if not isinstance(learner, Neuron):
        raise ConflictError("This works for one neuron only.")
    return learner


def as_pixel_neuron(learner: Learner) -> Neuron:
    if learner.sight is not PIXELS:
        raise ConflictError("This works on pixels only, and this model sees pretrained features.")
    return as_neuron(learner)


def weight_trail(history: History, features: slice) -> tuple[list[int], Array]:
    """How a few weights moved: steps, and one row of values for each weight."""
    space = as_pixel_neuron(history.learner).space
    steps, states = history.samples(TRAIL_POINTS)
    pickers = np.eye(features.stop - features.start, space.X.n_x, features.start)
    return steps, space.probe(states, pickers).T


@np.errstate(over="ignore")
def pulls(neuron: Neuron, z: Array, step: int, features: slice) -> Array:
    """Each training picture's term (m, k) in dw of these features: x·dz / m."""
    x = neuron.space.X.rows(features) - neuron.space.mean[features]
    dz = neuron.loss_slope(model.sigmoid(z), neuron.Y)
    return x * (neuron.shares(step) * dz)[:, None]


def class_means(learner: Learner) -> Array:
    """The mean training picture (2, n_x) of y = 0 and of y = 1."""
    members = np.array([1 - learner.Y, learner.Y])
    return learner.problem.X.combine(members / members.sum(axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Influences:
    """z = Σ terms + plain + start."""

    terms: Array  # (m,): cᵢ·(xᵢ·r)
    likeness: Array  # (m,): xᵢ·r
    plain: float  # z of the plain part, b included
    start: float  # what is left of the starting weights, times r


def influences(neuron: Neuron, state: Array, picture: Picture) -> Influences | None:
    """What each training picture adds to z; None if the run does not keep w as Σ cᵢ·xᵢ.

    Raw terms cᵢ·(xᵢ·x) pick the same bright pictures whatever x shows. So x is split into a plain
    part, the mean picture at the brightness and contrast that fit x best, and the rest, r. As r is
    at right angles to the mean picture, the terms mean the same with centring and without.
    """
    space = neuron.space
    if not isinstance(space, PictureSpace):
        return None
    x = neuron.sight.of(picture).first()
    basis = np.column_stack([space.X.mean, np.ones(len(x))])
    plain = basis @ np.linalg.lstsq(basis, x, rcond=None)[0]
    terms, start = space.terms(state, x - plain)
    plain_z = space.probe(state[None], plain[None]).item() + space.bias(state[None]).item()
    return Influences(terms, space.X.project((x - plain)[None])[0], plain_z, start)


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
    neuron = as_neuron(history.learner)
    steps, states = history.samples(96 if neuron.m <= 1000 else 32)
    origin = states.mean(axis=0)
    offsets = states - origin
    points = np.column_stack([neuron.space.weights(offsets), neuron.space.bias(offsets)])
    spreads, mixes = np.linalg.eigh(points @ points.T)
    held = float(spreads[-2:].sum() / spreads.sum()) if spreads[-1] > 0 else 1.0
    # A straight path has no second direction: keep rounding noise from becoming one.
    lengths = np.sqrt(np.maximum(spreads[:-3:-1], max(spreads[-1] * 1e-12, 1e-300)))
    mixes = mixes[:, :-3:-1].T
    mixes = mixes * np.where(mixes[:, -1:] < mixes[:, :1], -1, 1)  # the path runs left to right
    axes, path = (mixes / lengths[:, None]) @ offsets, mixes * lengths[:, None]

    margins = np.maximum([0.3, 0.8] * np.ptp(path, axis=1), 0.05 * np.ptp(path[0]))
    u, v = np.linspace(path.min(axis=1) - margins, path.max(axis=1) + margins, size).T
    z0, zu, zv = neuron.space.forward(np.array([origin, *axes]))  # z is linear in the state
    rows = [
        neuron.cost(origin + np.outer(u, axes[0]) + y * axes[1], z0 + np.outer(u, zu) + y * zv)
        for y in v
    ]
    return Bowl(u, v, np.array(rows), steps, path, held)
