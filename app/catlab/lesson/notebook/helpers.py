"""Runs inside the notebook, so it needs nothing of catlab's. The text below is its first cell."""

import base64
import io
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

GIVEN: dict[str, Any] = {}  # the pictures, the right answers and the messages


class NotYetError(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback."""
        return [f"✗ {self}"]


def load_pictures(side: str) -> tuple[Any, Any]:
    sheet = Image.open(io.BytesIO(base64.b64decode(GIVEN[side]["png"])))
    return np.asarray(sheet).reshape(-1, 64, 64, 3), np.array([GIVEN[side]["labels"]])


def _close(got: Any, wanted: Any) -> bool:
    got, wanted = np.ravel(got), np.ravel(wanted)
    return got.size == wanted.size and bool(np.allclose(got, wanted, rtol=0, atol=1e-4))


def check(name: str, attempt: Callable[[], Any]) -> None:
    words, right = GIVEN["words"], np.array(GIVEN["checks"][name]["right"])
    try:
        got = attempt()
    except TypeError as error:
        if "ellipsis" not in str(error) and "NoneType" not in str(error):
            raise
        got = None
    except ValueError as error:
        raise NotYetError(f"{name}: {words['misfit']}\n{error}") from None
    if got is None or got is ...:
        raise NotYetError(f"{name}: {words['blank']}")
    got = np.asarray(got, float)
    if got.shape != right.shape and not (right.ndim == 0 and got.size == 1):
        said = words["shape"].format(got=got.shape, right=right.shape)
    elif _close(got, right):
        print("✓", name, "≈", np.array2string(got.ravel().round(3), threshold=6, edgeitems=2))
        return
    else:
        shown = (np.array2string(v.ravel().round(3), threshold=6) for v in (got, right))
        said = words["wrong"].format(got=next(shown), right=next(shown))
    slips = [text for value, text in GIVEN["checks"][name]["slips"] if _close(got, value)]
    raise NotYetError(" ".join([f"{name}:", said, *slips[:1]]))


def show_pictures(pictures: Any, labels: Any) -> None:
    _, panels = plt.subplots(1, 8, figsize=(10, 1.6))
    for panel, picture, y in zip(panels, pictures, labels.flat, strict=False):
        panel.imshow(picture)
        panel.set(title=f"y = {y}", xticks=[], yticks=[])
    plt.show()


def show_results(w: Any, **curves: list[float]) -> None:
    words, count = GIVEN["words"], len(curves) + 1
    _, (picture, *panels) = plt.subplots(1, count, figsize=(4 * count, 3.6), layout="constrained")
    picture.imshow(0.5 + w.reshape(64, 64, 3) / (2 * np.abs(w).max() or 1))
    picture.set(title=words["weights"], xticks=[], yticks=[])
    for panel, (name, costs) in zip(panels, curves.items(), strict=True):
        panel.plot(GIVEN["checks"][name]["right"], "0.8", linewidth=7, label=words["reference"])
        panel.plot(costs, "#0f6b5c", label=words["yours"])
        panel.set(title=words[name], xlabel=words["step"], ylabel="J")
        panel.legend()
    plt.show()
