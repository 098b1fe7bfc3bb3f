"""The self-checks of the chapters on lines and networks."""

from random import Random

import numpy as np

from catlab.core import network
from catlab.core.model import Array
from catlab.core.network import Layer
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import calc, n
from catlab.lesson.exercises import LOST_SIGN, Exercise
from catlab.lesson.figures.layers import forward_lines
from catlab.lesson.numbers import listed, matrix, num
from catlab.lesson.sheet import Sheet

WHOLE = [-4, -3, -2, -1, 1, 2, 3, 4]


def _crossing(rng: Random, sheet: Sheet) -> Exercise:
    w1, b, x1 = rng.sample(WHOLE, 3)
    w2 = rng.choice([-5, -4, -2, 2, 4, 5])
    rest = n(w1) * x1 + b
    sheet.line("line", N_("On the line, $z$ is zero"), "w_1 x_1 + w_2 x_2 + b = 0")
    sheet.line("rest", "", f"w_1 x_1 + b = {calc(rest)}")
    x2 = -n(rest.value) / w2
    sheet.line("x2", N_("Move that to the other side, and divide by $w_2$"), f"x_2 = {calc(x2)}")
    return Exercise(
        N_(
            "A neuron has $w = [{w}]$ and $b = {b}$. Its decision boundary passes through a "
            "point with $x_1 = {first}$. Find that point’s $x_2$."
        ),
        {"w": listed([w1, w2]), "b": b, "first": x1},
        x2.value,
        [
            (-x2.value, LOST_SIGN),
            (-w1 * x1 / w2, N_("You forgot to add $b$.")),
            (-rest.value, N_("That is $w_2 x_2$. Divide it by $w_2$.")),
            ((0.5 - rest.value) / w2, N_(r"It is $\hat y$ that is 0.5 on the line; $z$ is 0.")),
        ],
    )


def _two_layers(rng: Random, sheet: Sheet) -> Exercise:
    x = [float(value) for value in rng.sample([1, 2, 3], 2)]
    while True:  # until one unit fires and the other is silent
        numbers = np.array([rng.sample(WHOLE, 3) for _ in range(3)], dtype=float)
        hidden = Layer(numbers[:2, :2], numbers[:2, 2:])
        Z = network.weighted_sums(hidden, worked.column(x))
        if Z.prod() < 0:
            break
    output = Layer(numbers[2:, :2], numbers[2:, 2:])
    _, z = forward_lines(sheet, [hidden, output], x)

    def reading(A: Array) -> float:
        return network.weighted_sums(output, A).item()

    return Exercise(
        N_(
            "Two ReLU units have $W^{[1]} = {hidden}$, a row each, and $b^{[1]} = [{biases}]$. "
            "The output neuron has $W^{[2]} = [{output}]$ and $b^{[2]} = {bias}$. "
            "Find its $z$ for $x = [{x}]$."
        ),
        {
            "hidden": matrix(hidden.W),
            "biases": listed(hidden.b.flat),
            "output": listed(output.W.flat),
            "bias": num(output.b.item()),
            "x": listed(x),
        },
        z,
        [
            (reading(Z), N_("You skipped ReLU: a negative sum becomes 0.")),
            (reading(np.abs(Z)), N_("ReLU does not drop the minus: a negative sum becomes 0.")),
            (z - output.b.item(), N_("You forgot the output neuron’s own $b$.")),
            (
                reading(network.relu(hidden.W.T @ worked.column(x) + hidden.b)),
                N_("You read the matrix by columns. A unit’s weights are a row."),
            ),
        ],
        "whole",
    )


EXERCISES = {13: _crossing, 14: _two_layers}
