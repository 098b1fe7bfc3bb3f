"""A neural network, formula by formula: the neuron of `model.py`, repeated and joined.

Examples are still columns. A layer is n_out neurons that all read the same n_in numbers:

    W  (n_out, n_in)  one row of weights for each neuron, or unit
    b  (n_out, 1)     one bias for each
    A  (n_in, m)      what the layer reads: X for the first, then the layer before

The last layer is a single neuron, and its z goes through σ and the loss exactly as before.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from catlab.core.model import Array, cost, loss, loss_slope, sigmoid


class Layer(NamedTuple):
    W: Array  # (n_out, n_in)
    b: Array  # (n_out, 1)


def relu(Z: Array) -> Array:
    """a = max(z, 0), the shape of Z: a unit is silent until its z is positive."""
    return np.maximum(Z, 0.0)


def relu_slope(A: Array) -> Array:
    """da/dz is 1 where the unit fires and 0 where it is silent."""
    return (A > 0).astype(np.float64)


def tanh_slope(A: Array) -> Array:
    """da/dz = 1 − a² where a = tanh z."""
    return 1 - A * A


def sigmoid_slope(A: Array) -> Array:
    """da/dz = a·(1 − a) where a = σ(z)."""
    return A * (1 - A)


class Activation(NamedTuple):
    """The bend after each hidden unit. Without one, all the layers collapse into one neuron."""

    bend: Callable[[Array], Array]  # a from z
    slope: Callable[[Array], Array]  # da/dz from a


ACTIVATIONS = {
    "relu": Activation(relu, relu_slope),
    "tanh": Activation(np.tanh, tanh_slope),
    "sigmoid": Activation(sigmoid, sigmoid_slope),
}


def start(sizes: list[int], seed: int, scale: float | None = None) -> list[Layer]:
    """Random weights for sizes such as [12288, 7, 1], so that no two units learn alike.

    The usual scale is 1/√n_in, which keeps z about as large as the numbers that a layer reads.
    """
    draws = np.random.RandomState(seed)
    layers = []
    for n_in, n_out in pairwise(sizes):
        W = draws.randn(n_out, n_in)  # (n_out, n_in)
        W = W / np.sqrt(n_in) if scale is None else W * scale
        layers.append(Layer(W, np.zeros((n_out, 1))))
    return layers


def weighted_sums(layer: Layer, A: Array) -> Array:
    """Z = W·A + b, shape (n_out, m): the z of every unit for every example."""
    return layer.W @ A + layer.b


def forward(layers: list[Layer], X: Array, activation: Activation) -> tuple[list[Array], Array]:
    """What each layer reads, starting with X, and the z (1, m) of the last."""
    inputs = [X]
    for layer in layers[:-1]:
        Z = weighted_sums(layer, inputs[-1])  # (n_out, m)
        inputs.append(activation.bend(Z))  # (n_out, m)
    return inputs, weighted_sums(layers[-1], inputs[-1])


def backward(
    later_layers: list[Layer], hidden: list[Array], dz: Array, activation: Activation
) -> list[Array]:
    """dZ of every layer, first to last. `hidden` is what the layers after the first read.

    A unit gets the dz of the units that it feeds, times its weights to them, times its own slope.
    """
    signals = [dz]  # (1, m)
    for layer, A in zip(later_layers[::-1], hidden[::-1], strict=True):
        dA = layer.W.T.dot(signals[0])  # (n_in, m)
        signals.insert(0, dA * activation.slope(A))  # (n_in, m)
    return signals


def gradient(A: Array, dZ: Array) -> Layer:
    """dW = dZ·Aᵀ / m, shape (n_out, n_in), and db = the mean of each row of dZ, (n_out, 1)."""
    m = A.shape[1]
    return Layer(dZ.dot(A.T) / m, dZ.sum(axis=1, keepdims=True) / m)


def step(
    layers: list[Layer], X: Array, Y: Array, alpha: float, activation: Activation
) -> tuple[list[Layer], float]:
    """One turn of the whole loop: the new layers, and J as it was before the turn."""
    inputs, z = forward(layers, X, activation)  # z is (1, m)
    J = cost(loss(z, Y)).item()  # a number
    dz = loss_slope(sigmoid(z), Y)  # (1, m)
    signals = backward(layers[1:], inputs[1:], dz, activation)
    moved = []
    for (W, b), A, dZ in zip(layers, inputs, signals, strict=True):
        dW, db = gradient(A, dZ)
        moved.append(Layer(W - alpha * dW, b - alpha * db))
    return moved, J
