"""Several α from the same start, side by side."""

from catlab.core.history import trained
from catlab.core.learner import Learner
from catlab.core.recipe import DEFAULT_STEPS
from catlab.live.runs.protocol import Card, Progress
from catlab.live.runs.snapshot import Snapshot

# Too slow, safe, zigzag and two kinds of too large, as multiples of the default α.
MULTIPLES = (0.1, 1, 2, 10, 30)
WORK = 2_000_000_000  # multiplications for one α: about a second


def usual_alphas(learner: Learner) -> list[float]:
    return [float(f"{learner.default_alpha * multiple:.1g}") for multiple in MULTIPLES]


def affordable_steps(learner: Learner, wanted: int) -> int:
    """A large dataset gets a shorter race."""
    return min(wanted, DEFAULT_STEPS, max(10, WORK // learner.step_work))


def race(learner: Learner, alpha: float, steps: int) -> Card:
    """One contestant's result."""
    history = trained(learner, alpha, steps)
    progress: Progress = {
        "step": history.reached,
        "reached": history.reached,
        "steps": steps,
        "status": "overflowed" if history.record.overflowed else "finished",
        "alpha": alpha,
    }
    return Snapshot(history, history.reached).card(progress)
