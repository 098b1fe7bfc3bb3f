"""Chapter 14 by hand: a network small enough for paper, and what an activation is for."""

from typing import Annotated

import numpy as np
from pydantic import Field

from catlab.core import model, network
from catlab.core.network import ACTIVATIONS, Activation, Layer
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import calc, dot, ln, n, relu, sigma, tanh
from catlab.lesson.charts import axis, draggable, mark
from catlab.lesson.figures.inputs import THREE, Feature, Inputs, Label
from catlab.lesson.sheet import Sheet

HIDDEN = Layer(np.array([[1.2, -0.4, 2.0], [-1, 0.5, 0.5]]), np.array([[-0.9], [0.2]]))
OUTPUT_BIAS = -0.2
# The choices of an activation switch: how each is computed, and how it is written.
BENDS = [
    (Activation(lambda Z: Z, np.ones_like), n),
    (ACTIVATIONS["relu"], relu),
    (ACTIVATIONS["tanh"], tanh),
]
Bend = Annotated[int, Field(ge=0, le=len(BENDS) - 1)]
OutputWeight = Annotated[float, Field(ge=-3, le=3)]


class Small(Inputs):
    x: Annotated[list[Feature], THREE] = Field([0.5, 0.3, 0.9])
    w: Annotated[list[OutputWeight], Field(min_length=2, max_length=2)] = Field([1, -2])
    y: Label = 1


def forward_lines(sheet: Sheet, layers: list[Layer], x: list[float]) -> tuple[list[float], float]:
    """A ReLU layer and the output neuron, in three phases. Returns the hidden a, and z."""
    hidden, output = layers
    Z = network.weighted_sums(hidden, worked.column(x)).round(12)
    A = network.relu(Z)
    sheet.phase(0)
    for i, (w, b, z) in enumerate(zip(hidden.W, hidden.b.flat, Z.flat, strict=True), 1):
        label = N_("Each hidden unit takes its own weighted sum") if i == 1 else ""
        sheet.line(f"z{i}", label, f"z_{i} = {calc(dot(w, x) + b, n(z))}")
    sheet.phase(1)
    for i, z in enumerate(Z.flat, 1):
        sheet.line(f"a{i}", "", f"a_{i} = {calc(relu(z))}")
    total = network.weighted_sums(output, A).round(12).item()
    sheet.phase(2)
    tex = f"z = {calc(dot(output.W.flat, A.flat) + output.b.item(), n(total))}"
    sheet.line("z", N_("The output neuron reads their answers"), tex)
    return A.ravel().tolist(), total


def passes(sheet: Sheet, given: Small) -> None:
    output = Layer(np.array([given.w], dtype=float), np.array([[OUTPUT_BIAS]]))
    hidden, z = forward_lines(sheet, [HIDDEN, output], given.x)
    A, a, y = worked.column(hidden), worked.sigma(z), given.y
    sheet.phase(3)
    sheet.line("a", "", rf"\hat y = {calc(sigma(z))}")
    sheet.line("L", "", f"L = {calc(-ln(a if y else 1 - n(a)))}")
    error = model.loss_slope(np.array([[a]]), np.array(y))
    dZ, dz = network.backward([output], [A], error, ACTIVATIONS["relu"])[0], error.item()
    sheet.phase(4)
    sheet.line("dz", N_("Backward, from the error signal"), rf"\dz = {calc(n(a) - y)}")
    sheet.phase(5)
    tex = rf"\dW^{{[2]}} = [a_1 \sep a_2] \cdot \dz = {worked.scaled(hidden, dz)}"
    sheet.line("dW2", "", tex)
    sheet.phase(6)
    for i, (w, slope) in enumerate(zip(given.w, network.relu_slope(A).flat, strict=True), 1):
        label = N_("Times the weight, times the slope of ReLU") if i == 1 else ""
        sheet.line(f"dz{i}", label, rf"\dz_{i} = {calc(n(dz) * w * slope, n(dZ[i - 1, 0]))}")
    sheet.phase(7)
    for i, signal in enumerate(dZ.ravel().tolist(), 1):
        tex = rf"\dW^{{[1]}}_{i} = x \cdot \dz_{i} = {worked.scaled(given.x, signal)}"
        sheet.line(f"dW1{i}", "", tex)
    sums = network.weighted_sums(HIDDEN, worked.column(given.x))
    rows = {"x": given.x, "hidden": hidden, "w": given.w, "output": [z, a, dz]}
    rows |= {"W": [*HIDDEN.W.flat], "sums": [*sums.flat], "signals": [*dZ.flat]}
    sheet.stage = {name: list(map(sheet.plain, row)) for name, row in rows.items()}


class Mix(Inputs):
    bend: Bend = 1
    w: Annotated[list[OutputWeight], THREE] = Field([1, -2, 1.5])
    x: Annotated[float, Field(ge=-3, le=3)] = 0.5


def bends(sheet: Sheet, given: Mix) -> None:
    activation, written = BENDS[given.bend]
    hidden = Layer(np.ones((3, 1)), np.array([[2.0], [0], [-1]]))
    layers = [hidden, Layer(np.array([given.w], dtype=float), np.zeros((1, 1)))]
    (_, A), z = network.forward(layers, np.array([[given.x]]), activation)
    for i, b in enumerate(hidden.b.flat, 1):
        sheet.line(f"a{i}", "", f"a_{i} = {calc(written(n(given.x) + b if b else n(given.x)))}")
    tex = f"z = {calc(dot(given.w, A.round(12).flat))}"
    sheet.line("z", N_("The output neuron reads their answers"), tex)
    xs = np.linspace(-3, 3, 61)
    (_, curves), total = network.forward(layers, xs[None], activation)
    reach = max(3, 1.1 * np.abs(total).max())
    share = sheet.words(N_("one unit’s share"))
    sheet.chart(
        N_("Three units, added up"),
        axis("x", -3, 3),
        axis("z", -reach, reach),
        *(
            mark("dashed", xs, w * curve, "muted", "" if i else share)
            for i, (w, curve) in enumerate(zip(given.w, curves, strict=True))
        ),
        mark("line", xs, total, "z", "z"),
        draggable(mark("dot", given.x, z, "x"), ("x", ""), on=np.column_stack([xs, total[0]])),
    )
