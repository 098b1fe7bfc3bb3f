"""The curves that students send in. Only runs that differ in nothing but α are ranked together."""

import hashlib
from itertools import groupby

from typing_extensions import TypedDict

from catlab.core.curves import thin
from catlab.errors import BusyError, ConflictError
from catlab.live.runs.protocol import Series
from catlab.live.runs.run import Run
from catlab.live.runs.snapshot import PHONE_POINTS, series

MAX_BOARD = 400


class BoardEntry(TypedDict):
    alphas: list[tuple[int, float]]  # from this step on, this α
    step: int
    J: float
    test_J: float | None
    curve: Series


class Contest(TypedDict):
    """One dataset, model and recipe."""

    id: str
    dataset: str
    built_in: str | None
    features: str
    hidden: list[int]
    entries: list[BoardEntry]  # lowest J first


def _contest_of(run: Run) -> Contest:
    recipe, initial = run.plan.recipe, run.plan.initial
    setup = repr((run.dataset.id, recipe, initial and initial.digest))
    return {
        "id": hashlib.sha256(setup.encode()).hexdigest()[:16],
        "dataset": run.dataset.name,
        "built_in": run.dataset.built_in,
        "features": recipe.features,
        "hidden": list(recipe.hidden),
        "entries": [],
    }


def _entry_of(run: Run) -> BoardEntry:
    record = run.record()
    if not record.reached:
        raise ConflictError("Take a few steps first: there is no curve yet.")
    J, test_J = record.costs[:, -1].tolist()
    used = [change for change in record.alphas if change[0] < record.reached]
    return {
        "alphas": [next(same) for _, same in groupby(used, key=lambda change: change[1])],
        "step": record.reached,
        "J": J,
        "test_J": test_J or None,
        "curve": series(*thin(record.costs[0], PHONE_POINTS)),
    }


class Board:
    def __init__(self) -> None:
        self._posts: dict[tuple[str, str], tuple[Contest, BoardEntry]] = {}
        self.version = 0

    def post(self, device: str, run: Run) -> None:
        """A device has one curve in a contest: a new one replaces the last."""
        contest = _contest_of(run)
        key = (device, contest["id"])
        if key not in self._posts and len(self._posts) >= MAX_BOARD:
            raise BusyError("The class board is full.")
        self._posts[key] = (contest, _entry_of(run))
        self.version += 1

    def clear(self) -> None:
        self._posts.clear()
        self.version += 1

    def contests(self, followed: Run) -> list[Contest]:
        """Those that have curves, the followed run's first."""
        found: dict[str, Contest] = {}
        for contest, entry in sorted(self._posts.values(), key=lambda post: post[1]["J"]):
            found.setdefault(contest["id"], {**contest, "entries": []})["entries"].append(entry)
        first = _contest_of(followed)["id"]
        return sorted(found.values(), key=lambda contest: (contest["id"] != first, contest["id"]))
