"""What the cost curve is doing at one step, read from the exact costs up to that step."""

from typing import Literal

import numpy as np

from catlab.core.history import History
from catlab.core.layered import NetworkView
from catlab.core.learner import View
from catlab.core.model import Array

Diagnosis = Literal[
    "stuck",  # the gradient is exactly zero from the start
    "dead",  # every unit of some hidden layer is flat on every training picture
    "alike",  # a network began from zeros, so the units of a layer are copies of each other
    "start",  # no step has been taken
    "changed",  # α is new, and no step has used it
    "spikes",  # J has just risen, and been far above its start
    "ragged",  # J goes up and down, and each step sees only some pictures
    "jump",  # J has just risen for the first time in a while
    "zigzag",
    "crawling",  # J falls very little, and α is tiny
    "level",
    "gentle",  # α is above the safe mark, and J has never risen under it
    "settled",  # α is above the safe mark, and J has stopped rising
    "overfitting",  # test J rises, and training J has come a long way down
    "test-rises",  # test J rises before much has been learnt
    "learning",  # both fall
    "falling",  # training J falls; there is no test J, or it has no clear direction
]

RECENT = 6  # steps that count as "now"
ROUNDING = 1e-12  # a smaller relative change in J is not a move
SPIKE = 3  # times the first J
TINY_ALPHA = 1 / 30  # of the default
LITTLE, NOTHING = 0.02, 1e-5  # relative changes over the last tenth of the run


def _count_rises(J: Array) -> int:
    return int(np.count_nonzero(np.diff(J) > ROUNDING * J[1:]))


def diagnose(history: History, step: int, view: View) -> Diagnosis:
    """A model that cannot learn says why. Any other is judged by its curves."""
    learner = history.learner
    if learner.stuck:
        return "stuck"
    if isinstance(view, NetworkView):
        if any(map(all, view.dead())):
            return "dead"
        zeros = learner.recipe.start == "zeros" and learner.initial is None
        if zeros and max(learner.recipe.hidden) > 1:
            return "alike"
    return read_curves(history, step)


def read_curves(history: History, step: int) -> Diagnosis:
    """Later steps play no part, so a rewound run reads as it did at the time."""
    record, learner = history.record, history.learner
    safe_alpha, batched = learner.safe_alpha, learner.batch < learner.m
    if step == 0:
        return "start"
    since, alpha = max(change for change in record.alphas if change[0] <= step)
    if since == step:
        return "changed"
    first_J = record.costs[0, 0]
    J, test_J = record.costs[:, since : step + 1]  # only this α's own work is laid at its door
    recent, lately = slice(-RECENT - 1, None), slice(-max(RECENT, step // 10) - 1, None)

    if rises := _count_rises(J[recent]):
        if J[recent].max() > SPIKE * first_J:
            return "spikes"
        if not batched:
            return "zigzag" if rises > 1 and (np.diff(J[recent]) < 0).any() else "jump"
    if batched and _count_rises(J[lately]):
        return "ragged"

    change = np.ptp(J[lately])
    if alpha <= TINY_ALPHA * learner.default_alpha and 0 < change < LITTLE * J[-1]:
        return "crawling"
    if change <= NOTHING * J[-1] or J[-1] >= J[recent][0]:
        return "level"

    bold = safe_alpha is not None and alpha > safe_alpha
    if bold and not _count_rises(J):
        return "gentle"
    test_moves = np.diff(test_J[recent])
    if (test_moves > 0).all() and test_J[-1] > (1 + LITTLE) * test_J.min():
        return "overfitting" if J[-1] < first_J / 2 else "test-rises"
    if bold:
        return "settled"
    return "learning" if (test_moves < 0).all() else "falling"
