"""Everything that a run has been through: J at every step, and the means to return to any."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from catlab.core import model
from catlab.core.examples import Picture
from catlab.core.learner import Learner, View
from catlab.core.model import Array

OVERFLOW = 1e30  # past this J, the weights no longer fit the float32 that a frame carries
CHUNK_VALUES = 15_000  # arrays this small are reused by the allocator and stay in the cache
CHUNK_BYTES = 4_000_000  # of states in one call: a large network's take megabytes each
KEPT_BYTES_A_STEP = 6200  # so that the longest run's checkpoints stay under 700 MB
SAMPLE_BYTES = 50_000_000
REPORT_WORK = 100_000_000  # multiplications between reports of progress: a few a second
TRAIL_POINTS = 240


@dataclass
class Record:
    """A history as plain data. It only grows, so another thread may read it at any time."""

    alphas: list[tuple[int, float]]  # from this step on, this α
    costs: Array = field(default_factory=lambda: np.empty((2, 0)))  # training J, then test J
    checkpoints: list[tuple[int, Array]] = field(default_factory=list)
    overflowed: bool = False  # the step after the last one was too large to hold

    @property
    def reached(self) -> int:
        return int(self.costs.shape[1]) - 1

    def alpha_at(self, step: int) -> float:
        """The α of the update that leaves this step."""
        return self.alphas[bisect_right(self.alphas, step, key=lambda change: change[0]) - 1][1]

    def copy(self) -> "Record":
        """A copy that stands still while this one grows."""
        alphas, overflowed = self.alphas, self.overflowed
        return replace(self.until(self.reached), alphas=alphas, overflowed=overflowed)

    def until(self, step: int) -> "Record":
        """A copy that ends at this step."""
        return Record(
            [change for change in self.alphas if change[0] <= step],
            self.costs[:, : step + 1],
            [checkpoint for checkpoint in self.checkpoints if checkpoint[0] <= step],
        )


class History:
    def __init__(self, learner: Learner, record: Record, *, with_test: bool = True) -> None:
        self.learner = learner
        self.record = record
        self._with_test = with_test
        size = learner.start.nbytes
        affordable = 1 << (size // KEPT_BYTES_A_STEP).bit_length()
        self._widest_gap = max(64 if learner.m <= 1000 else 16, affordable)
        self._early = 64 if affordable <= 16 else max(2, 512 // affordable)
        self._chunk = min(max(8, min(256, CHUNK_VALUES // learner.m)), CHUNK_BYTES // size + 1)
        self._recent = (0, learner.start)  # spares a replay when stepping forward
        self._next: Array | None = None  # the state one step past the end, if known
        if not record.checkpoints:
            self._next = learner.start.copy()
            self.extend(1)

    @property
    def reached(self) -> int:
        return self.record.reached

    def set_alpha(self, alpha: float) -> None:
        """Use this α from the last step on, in place of any changes planned."""
        earlier = [change for change in self.record.alphas if change[0] < self.reached]
        same = bool(earlier) and earlier[-1][1] == alpha
        self.record.alphas = earlier if same else [*earlier, (self.reached, alpha)]
        self.record.overflowed = False
        self._next = None

    def extend(self, count: int) -> None:
        """Take `count` more steps, or fewer if the numbers overflow."""
        record, learner = self.record, self.learner
        if self._next is None:
            self._next = self.state_at(self.reached).copy()
            learner.advance(self._next, self.reached, 1, record.alpha_at(self.reached))
        first, end = self.reached + 1, self.reached + 1 + count
        costs = [record.costs]
        while first < end and not record.overflowed:
            stop = min([end, *(step for step, _ in record.alphas if first < step < end)])
            size = min(stop - first, self._chunk)
            states, Z = learner.advance(self._next, first, size, record.alpha_at(first))
            J = learner.cost(states, Z)
            test_J = learner.test_cost(states) if self._with_test else np.zeros(size)
            if not (held := (np.abs(J) < OVERFLOW) & (np.abs(test_J) < OVERFLOW)).all():
                size, record.overflowed = int(held.argmin()), True
            costs.append(np.array([J, test_J])[:, :size])
            record.checkpoints += [
                (step, states[step - first].copy()) for step in self._worth_keeping(first, size)
            ]
            if size:
                self._recent = (first + size - 1, states[size - 1].copy())
            first += size
        record.costs = np.concatenate(costs, axis=1)

    def _worth_keeping(self, first: int, count: int) -> list[int]:
        """Every early step, where things change fast, then ever fewer."""
        steps = np.arange(first, first + count)
        gaps = np.minimum(2 ** np.frexp(steps // self._early)[1], self._widest_gap)
        kept: list[int] = steps[steps % gaps == 0].tolist()
        return kept

    def state_at(self, step: int) -> Array:
        """The exact state at any step reached, replayed from the nearest one known."""
        record = self.record
        nearest = bisect_right(record.checkpoints, step, key=lambda checkpoint: checkpoint[0]) - 1
        at, state = record.checkpoints[nearest]
        if at < (recent := self._recent)[0] <= step:
            at, state = recent
        state = state.copy()
        stops = [change for change, _ in record.alphas if at < change < step]
        for stop in sorted({*stops, *range(at, step, self._chunk), step} - {at}):
            self.learner.advance(state, at, stop - at, record.alpha_at(at))
            at = stop
        self._recent = (step, state)
        return state

    def samples(self, count: int) -> tuple[list[int], Array]:
        """Up to `count` steps across the whole run, closer together early on, with their states."""
        last = self.reached
        known = [checkpoint for checkpoint in self.record.checkpoints if checkpoint[0] < last]
        known.append((last, self.state_at(last)))
        count = max(2, min(count, SAMPLE_BYTES // self.learner.start.nbytes))
        picked = [known[i] for i in np.unique(np.linspace(0, len(known) - 1, count).astype(int))]
        return [step for step, _ in picked], np.array([state for _, state in picked])

    def view(self, step: int) -> View:
        return self.learner.view(self.state_at(step), step)

    @np.errstate(over="ignore")
    def prediction_trail(self, picture: Picture) -> tuple[list[int], Array]:
        """How ŷ of one picture moved."""
        steps, states = self.samples(TRAIL_POINTS)
        return steps, model.sigmoid(self.learner.picture_z(states, picture))


def trained(
    learner: Learner,
    alpha: float,
    steps: int,
    *,
    with_test: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> History:
    """`steps` steps from the start, or fewer if the numbers overflow."""
    history = History(learner, Record([(0, alpha)]), with_test=with_test)
    stride = max(1, REPORT_WORK // learner.step_work)
    while history.reached < steps and not history.record.overflowed:
        history.extend(min(stride, steps - history.reached))
        progress(history.reached, steps)
    return history
