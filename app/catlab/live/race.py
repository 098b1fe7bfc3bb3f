"""Several α from the same start, side by side."""

from catlab.core.descent import Descent
from catlab.core.examples import N_X
from catlab.core.history import History, Record
from catlab.core.recipe import DEFAULT_STEPS
from catlab.live.moment import Moment
from catlab.live.protocol import Card, Progress

# Too slow, safe, zigzag and two kinds of too large, as multiples of the default α.
MULTIPLES = (0.1, 1, 2, 10, 30)
WORK = 2_000_000_000  # multiplications for one α: about a second


def usual_alphas(descent: Descent) -> list[float]:
    return [float(f"{descent.default_alpha * multiple:.1g}") for multiple in MULTIPLES]


def affordable_steps(descent: Descent, wanted: int) -> int:
    """A large dataset gets a shorter race."""
    return min(wanted, DEFAULT_STEPS, max(10, WORK // (descent.m * min(descent.m, N_X))))


def run_through(descent: Descent, alpha: float, steps: int) -> History:
    history = History(descent, Record([(0, alpha)]))
    history.extend(steps)
    return history


def race(descent: Descent, alpha: float, steps: int) -> Card:
    """One contestant's result."""
    history = run_through(descent, alpha, steps)
    progress: Progress = {
        "step": history.reached,
        "reached": history.reached,
        "steps": steps,
        "status": "overflowed" if history.record.overflowed else "finished",
        "alpha": alpha,
    }
    return Moment(history, history.reached).card(progress)
