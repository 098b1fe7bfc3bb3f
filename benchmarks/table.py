"""A measurement, and the table that shows them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median, quantiles


@dataclass(frozen=True)
class Row:
    what: str
    ours: float
    baseline: float | None = None
    unit: str = "ms"
    floor: float | None = None  # the least that baseline / ours may be
    limit: float | None = None  # the most that ours may be
    least: float | None = None  # the least that ours may be

    @property
    def missed(self) -> bool:
        too_slow = self.floor and self.baseline and self.baseline / self.ours < self.floor
        too_few = self.least and self.ours < self.least
        return bool(too_slow or too_few or (self.limit and self.ours > self.limit))

    def line(self) -> str:
        target = f"≥ {self.floor:g}×" if self.floor else f"≤ {self.limit:g}" if self.limit else ""
        target = f"≥ {self.least:g}" if self.least else target
        cells = [
            self.what,
            self._amount(self.ours),
            self._amount(self.baseline) if self.baseline else "",
            f"{self.baseline / self.ours:.1f}×" if self.baseline else "",
            target + (" **missed**" if self.missed else ""),
        ]
        return f"| {' | '.join(cells)} |"

    def _amount(self, value: float) -> str:
        return f"{value:.0f} {self.unit}" if value >= 100 else f"{value:.3g} {self.unit}"


HEADER = "| What | catlab | Baseline | Ratio | Target |\n| --- | ---: | ---: | ---: | --- |"


def timed(work: Callable[[], object], repeats: int = 5) -> float:
    """The median, in milliseconds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append((time.perf_counter() - started) * 1000)
    return median(times)


def p95(values: Sequence[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]
