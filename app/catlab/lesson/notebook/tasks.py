"""What the learner writes, the lesson's examples that check it, and the usual slips."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from catlab.core import model, network
from catlab.i18n import N_

SIGN = N_("The sign is the wrong way round.")
SUM = N_("That is the sum. Divide it by m, the number of examples.")
UPHILL = N_("You stepped uphill. Subtract the slope.")
NO_ALPHA = N_("Multiply the slope by alpha.")


@dataclass(frozen=True)
class Check:
    name: str
    call: str  # as the learner sees it
    right: ArrayLike
    slips: list[tuple[ArrayLike, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Task:
    function: Callable[..., Any]
    checks: list[Check]
    gaps: tuple[str, ...] = ("return",)


def _array(values: ArrayLike) -> str:
    return f"np.array({np.asarray(values).tolist()})"


def _sigmoid() -> Task:
    z = np.array([[-5.0, -2, 0, 2, 5]])
    slips: list[tuple[ArrayLike, str]] = [
        (model.sigmoid(-z), N_("The minus before z is lost.")),
        (1 + np.exp(-z), N_("Put the whole denominator in brackets.")),
    ]
    return Task(model.sigmoid, [Check("sigmoid", f"sigmoid({_array(z)})", model.sigmoid(z), slips)])


def _loss() -> Task:
    z, Y = np.full((1, 3), 0.8473), np.array([[1, 0, 1]])  # ŷ = 0.7 thrice
    L = model.loss(z, Y)
    slips: list[tuple[ArrayLike, str]] = [
        (-L, SIGN),
        (L / np.log(10), N_("That is the logarithm to base 10. The natural one is np.log.")),
        (L * Y, N_("The term for y = 0 is missing.")),
        (L * (2 * Y - 1), N_("The minus stands before both terms.")),
        (model.loss(z, 1 - Y), N_("The cases y = 1 and y = 0 are swapped.")),
        (-np.log(np.where(Y, z, 1 - z)), N_("You used z in place of a = sigmoid(z).")),
    ]
    return Task(model.loss, [Check("loss", f"loss({_array(z)}, {_array(Y)})", L, slips)])


def _cost() -> Task:
    L = np.array([[0.357, 1.204, 0.357]])
    slips: list[tuple[ArrayLike, str]] = [(L.sum(), SUM), (-L.mean(), SIGN)]
    return Task(model.cost, [Check("cost", f"cost({_array(L)})", model.cost(L).item(), slips)])


def _loss_slope() -> Task:
    a, Y = np.array([[0.799, 0.7]]), np.array([[1, 0]])
    dz, call = model.loss_slope(a, Y), f"loss_slope({_array(a)}, {_array(Y)})"
    return Task(model.loss_slope, [Check("dz", call, dz, [(-dz, SIGN)])])


def _gradient() -> Task:
    X, dz = np.array([[0.5, 1.0], [0.3, 0.2], [0.9, 0.4]]), np.array([[-0.201, 0.7]])
    call, (dw, db) = f"gradient({_array(X)}, {_array(dz)})", model.gradient(X, dz)
    rows = N_("You divided by the number of features. Examples are columns: m = X.shape[1].")
    product = N_("The sign * multiplies cell by cell. The matrix product is @.")
    checks = [
        Check(
            "dw",
            f"{call}[0]",
            dw,
            [(2 * dw, SUM), (-dw, SIGN), (dw * 2 / 3, rows), (X * dz / 2, product)],
        ),
        Check("db", f"{call}[1]", db, [(2 * db, SUM), (-db, SIGN)]),
    ]
    return Task(model.gradient, checks, ("dw", "db"))


def _update() -> Task:
    w, dw = np.array([[1.2], [-0.4], [2.0]]), np.array([[-0.1], [-0.06], [-0.18]])
    b, db, alpha = -0.9, -0.201, 0.1
    call = f"update({_array(w)}, {b}, {_array(dw)}, {db}, {alpha})"
    right, uphill, leap = (model.update(w, b, dw, db, rate) for rate in (alpha, -alpha, 1))
    checks = [
        Check(name, f"{call}[{i}]", right[i], [(uphill[i], UPHILL), (leap[i], NO_ALPHA)])
        for i, name in enumerate("wb")
    ]
    return Task(model.update, checks)


def _weighted_sums() -> Task:
    W, b = np.array([[1.2, -0.4, 2.0], [-1, 0.5, 0.5]]), np.array([[-0.9], [0.2]])
    x = np.array([[0.5], [0.3], [0.9]])
    Z = network.weighted_sums(network.Layer(W, b), x)
    call = f"weighted_sums(Layer({_array(W)}, {_array(b)}), {_array(x)})"
    return Task(network.weighted_sums, [Check("Z", call, Z, [(Z - b, N_("Add the biases b."))])])


def _relu() -> Task:
    Z = np.array([[1.38, -0.5], [0.3, 2.0]])
    slips: list[tuple[ArrayLike, str]] = [
        (Z.max(axis=0), N_("np.max picks the largest of all. For each cell, use np.maximum.")),
        (np.abs(Z), N_("A negative z must give 0.")),
    ]
    return Task(network.relu, [Check("relu", f"relu({_array(Z)})", network.relu(Z), slips)])


def _backward() -> Task:
    W, A, dz = np.array([[1.0, -2]]), np.array([[1.38], [0.3]]), np.array([[-0.359]])
    layer = network.Layer(W, np.array([[-0.2]]))
    dZ = network.backward([layer], [A], dz, network.ACTIVATIONS["relu"])[0]
    call = f"backward([Layer({_array(W)}, -0.2)], [{_array(A)}], {_array(dz)}, RELU)[0]"
    slips: list[tuple[ArrayLike, str]] = [
        (-dZ, SIGN),
        (dz.repeat(2), N_("Each unit's share is multiplied by its weight.")),
        ((W * dz).repeat(2, 0), N_("Transpose the weights: layer.W.T.")),
    ]
    return Task(network.backward, [Check("dZ", call, dZ, slips)], ("dA",))


TASKS = {
    task.function.__name__: task
    for task in (
        _sigmoid(),
        _loss(),
        _cost(),
        _loss_slope(),
        _gradient(),
        _update(),
        _weighted_sums(),
        _relu(),
        _backward(),
    )
}
