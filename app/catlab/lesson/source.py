"""The lines of core/model.py that carry out each stage of the loop, read from the file itself."""

import ast
import inspect
from dataclasses import dataclass
from functools import cache

from catlab.core import model

STAGES = (
    model.features,
    model.weighted_sum,
    model.sigmoid,
    model.loss,
    model.cost,
    model.loss_slope,
    model.gradient,
    model.update,
)


@dataclass(frozen=True)
class Line:
    number: int
    code: str
    stage: int | None


def _body(function: str) -> list[tuple[int, str]]:
    """A function's numbered lines, without its docstring and comments."""
    source = inspect.getsource(model)
    lines = source.splitlines()
    (node,) = (
        node
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and node.name == function
    )
    numbers = range(node.body[1].lineno, (node.end_lineno or 0) + 1)
    return [(n, lines[n - 1].partition("#")[0].strip()) for n in numbers]


@cache
def loop_lines() -> list[Line]:
    """The body of `step`, each line with the stage that it calls."""
    calls = [f" {function.__name__}(" for function in STAGES]
    return [
        Line(number, code, next((i for i, call in enumerate(calls) if call in code), None))
        for number, code in _body(model.step.__name__)
    ]


@cache
def stage_lines() -> dict[str, list[Line]]:
    """The body of each function that the loop calls, by its name."""
    return {
        function.__name__: [Line(*line, stage) for line in _body(function.__name__)]
        for stage, function in enumerate(STAGES)
    }
