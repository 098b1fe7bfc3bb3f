"""Puts the notebook together. In its text, a line `::: NAME` stands for a cell of code."""

import json
import re
from base64 import b64encode
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np

from catlab.core import model, network
from catlab.core.history import trained
from catlab.core.models import learner_for
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe
from catlab.data.builtin.drawn.assembly import draw_dataset
from catlab.data.pictures.render import png
from catlab.i18n import N_, translator
from catlab.lesson.chapters import TEXT
from catlab.lesson.notebook.code import source
from catlab.lesson.notebook.tasks import TASKS

_BUILDING = Lock()
ALPHA, STEPS = 0.001, 500
XOR_X, XOR_Y = [[0, 0, 1, 1], [0, 1, 0, 1]], [[0, 1, 1, 0]]
XOR_SIZES, XOR_SEED, XOR_ALPHA = [2, 8, 1], 1, 0.3
WORDS = {
    "blank": N_("Write your code in place of the three dots, and return the result."),
    "misfit": N_("The shapes do not fit. Print each .shape, and look for a missing .T or @."),
    "shape": N_("Your result has the shape {got}, and it should have {right}."),
    "wrong": N_("You got {got}, and the answer is {right}."),
    "weights": N_("Your w: grey is zero"),
    "neuron": N_("One neuron on pictures"),
    "network": N_("A hidden layer on XOR"),
    "reference": N_("the reference"),
    "yours": N_("your curve"),
    "step": N_("step"),
}


def _given_cells() -> dict[str, str]:
    return {
        "pictures": f"""{source(model.features)}

{source(model.weighted_sum)}

pictures, Y = load_pictures("train")
X = features(pictures)
print("X:", X.shape, " Y:", Y.shape)
show_pictures(pictures, Y)""",
        "train": f"""{source(model.step)}

w, b, costs = np.zeros((len(X), 1)), 0.0, []
for _ in range({STEPS}):
    w, b, J = step(w, b, X, Y, alpha={ALPHA})
    costs.append(J)

test_pictures, test_Y = load_pictures("test")
answers = weighted_sum(w, b, features(test_pictures)) > 0
print((answers == test_Y).sum(), "/", test_Y.size)
show_results(w, neuron=costs)
check("neuron", lambda: costs)""",
        "layers": f"""from collections import namedtuple
from itertools import pairwise

Layer = namedtuple("Layer", {network.Layer._fields})
Activation = namedtuple("Activation", {network.Activation._fields})

{source(network.relu_slope)}

RELU = Activation(lambda Z: relu(Z), relu_slope)""",
        "xor": "\n\n".join(
            [
                source(network.start),
                source(network.forward),
                source(network.gradient),
                source(network.step),
            ]
        )
        + f"""

points, labels = np.array({XOR_X}), np.array({XOR_Y})
layers, xor_costs = start({XOR_SIZES}, seed={XOR_SEED}), []
for _ in range({STEPS}):
    layers, J = network_step(layers, points, labels, {XOR_ALPHA}, RELU)
    xor_costs.append(J)

print("ŷ =", sigmoid(forward(layers, points, RELU)[1]).round(2))
show_results(w, neuron=costs, network=xor_costs)
check("network", lambda: xor_costs)""",
    }


@cache
def _pictures_and_curves() -> tuple[dict[str, object], dict[str, list[float]]]:
    drawn = draw_dataset()
    pictures: dict[str, object] = {
        name: {"png": b64encode(png(side.pixels)).decode(), "labels": side.labels.tolist()}
        for name, side in (("train", drawn.train), ("test", drawn.test))
    }
    history = trained(learner_for(Problem(drawn.train, drawn.test), Recipe()), ALPHA, STEPS)
    layers, costs = network.start(XOR_SIZES, XOR_SEED), []
    X, Y = np.array(XOR_X, float), np.array(XOR_Y, float)
    for _ in range(STEPS):
        layers, J = network.step(layers, X, Y, XOR_ALPHA, network.ACTIVATIONS["relu"])
        costs.append(J)
    return pictures, {"neuron": history.record.costs[0, :STEPS].tolist(), "network": costs}


def _setup(language: str) -> str:
    say, (pictures, curves) = translator(language), _pictures_and_curves()
    checks: dict[str, object] = {name: {"right": J, "slips": []} for name, J in curves.items()}
    for check in (check for task in TASKS.values() for check in task.checks):
        checks[check.name] = {
            "right": np.asarray(check.right).tolist(),
            "slips": [[np.asarray(value).tolist(), say(text)] for value, text in check.slips],
        }
    given = {"words": {key: say(text) for key, text in WORDS.items()}, "checks": checks, **pictures}
    helpers = Path(__file__).with_name("helpers.py").read_text(encoding="utf-8")
    title = say(N_("Run this cell first: it holds the pictures and the checks"))
    return f"# @title {title}\n{helpers.partition(chr(10))[2]}\n\nGIVEN.update({given!r})"


def _cell(name: str, language: str, solved: bool) -> dict[str, object]:
    metadata: dict[str, object] = {"name": name}
    if name == "setup":
        code = _setup(language)
        metadata |= {"jupyter": {"source_hidden": True}, "cellView": "form"}  # folded; Colab's too
    elif task := TASKS.get(name):
        checks = "\n".join(f'check("{each.name}", lambda: {each.call})' for each in task.checks)
        code = f"{source(task.function, *(() if solved else task.gaps))}\n\n\n{checks}"
    else:
        code = _given_cells()[name]
    unrun: dict[str, object] = {"execution_count": None, "outputs": []}
    return {"cell_type": "code", "metadata": metadata, "source": code, **unrun}


def notebook(language: str, *, solved: bool = False) -> bytes:
    with _BUILDING:  # a whole class may ask at once
        return _built(language, solved)


@cache
def _built(language: str, solved: bool) -> bytes:
    text = (TEXT / language / "notebook.md").read_text(encoding="utf-8")
    cells: list[dict[str, object]] = []
    for i, part in enumerate(re.split(r"^::: (\w+)$", text, flags=re.MULTILINE)):
        prose: dict[str, object] = {"cell_type": "markdown", "metadata": {}, "source": part.strip()}
        cells.append({"id": f"cell-{i}", **(_cell(part, language, solved) if i % 2 else prose)})
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    whole = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    return json.dumps(whole, ensure_ascii=False, indent=1).encode()
