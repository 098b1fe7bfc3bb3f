"""The one rule for what guests may see of a run.

w and dw are sums of pictures, so they count as the pictures. So does whatever is worked out from
them for an input that the guest chooses: enough values of z, or even bare verdicts, give w back.
Curves, scores and dots are always free. For anything else, ask `Shown.covers` or `Shown.require`.
"""

from collections.abc import Iterable

from catlab.errors import ForbiddenError
from catlab.live.runs.run import Run
from catlab.live.workers import HOST


def private_sources(run: Run) -> set[str]:
    """What the run's weights are made of, apart from built-in pictures."""
    sources = set() if run.dataset.built_in else {run.dataset.id}
    if run.plan.initial:  # nothing tells which pictures trained a loaded model
        sources.add(run.plan.initial.digest)
    return sources


class Shown:
    """The private datasets and loaded models that the teacher has shown to one class."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self.sources = frozenset(sources)

    def includes(self, sources: set[str]) -> bool:
        return sources <= self.sources

    def covers(self, run: Run) -> bool:
        return self.includes(private_sources(run))

    def require(self, run: Run, viewer: str) -> None:
        if viewer != HOST and not self.covers(run):
            raise ForbiddenError(
                "This model is made of the teacher’s private pictures, so only its curves are "
                "shown."
            )
