"""The notebook's functions, read from core/model.py and core/network.py."""

import ast
import inspect
import re
from collections.abc import Callable
from typing import Any

from catlab.core import network

# Both files have these names, and a notebook has one namespace.
NETWORK_NAMES = {"gradient": "layer_gradient", "step": "network_step"}


def source(function: Callable[..., Any], *gaps: str) -> str:
    """Without types or docstring. A gap is a variable whose value becomes `...`, or "return"."""
    node = ast.parse(inspect.getsource(function)).body[0]
    assert isinstance(node, ast.FunctionDef)
    node.returns, node.body = None, node.body[1:]
    for argument in node.args.args:
        argument.annotation = None
    if "return" in gaps:
        node.body = [ast.Return(ast.Constant(...))]
    for each in ast.walk(node):
        if isinstance(each, ast.Assign) and ast.unparse(each.targets[0]) in gaps:
            each.value = ast.Constant(...)
    code = ast.unparse(node).replace(": Array =", " =")
    # A learner's cost may be a plain float.
    code = re.sub(r"(cost\(.*\))\.item\(\)", r"np.asarray(\1).item()", code)
    if function.__module__ == network.__name__:
        for name, other in NETWORK_NAMES.items():
            code = re.sub(rf"\b{name}\(", f"{other}(", code)
    return code
