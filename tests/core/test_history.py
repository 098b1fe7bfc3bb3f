import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catlab.core.curves import thin
from catlab.core.history import History, Record
from tests.core.plain import fast, plain
from tests.support import random_examples

TRAIN, TEST = random_examples(0, 30, n=300), random_examples(1, 6, n=300)
CHAOTIC = 5.0


@pytest.mark.parametrize("options", [{}, {"by_weights": True}, {"batch": 7, "l2": 0.01}])
def test_any_step_of_a_chaotic_run_replays_to_the_last_bit(options):
    history = fast(TRAIN, TEST, CHAOTIC, 301, **options)
    history.set_alpha(3.0)
    history.extend(400)
    reopened = History(fast(TRAIN, TEST, 1, 0, **options).learner, history.record.copy())
    for step in (700, 3, 299, 303, 302, 555, 0):
        state = reopened.state_at(step)[None]
        J = reopened.learner.cost(state, reopened.view(step).z[None])
        assert J.item() == pytest.approx(history.record.costs[0, step], rel=1e-13)
    for going_on in (history, reopened):
        going_on.extend(50)
    assert reopened.state_at(751).tolist() == history.state_at(751).tolist()


def test_the_pace_of_a_run_does_not_change_it():
    at_once, in_bits = fast(TRAIN, TEST, CHAOTIC, 200), fast(TRAIN, TEST, CHAOTIC, 0)
    for count in (1, 1, 70, 3, 125):
        in_bits.extend(count)
    assert in_bits.record.costs[0].tolist() == at_once.record.costs[0].tolist()


def test_alpha_changes_apply_from_their_step_whether_made_or_planned():
    made = fast(TRAIN, TEST, 0.01, 5)
    made.set_alpha(0.5)
    made.set_alpha(0.03)
    made.extend(5)
    planned = History(made.learner, Record([(0, 0.01), (5, 0.03)]))
    planned.extend(10)
    expected = [row[0] for row in plain(made.learner, [0.01] * 5 + [0.03] * 6, np.zeros(300), 0)]
    assert made.record.alphas == [(0, 0.01), (5, 0.03)]
    assert made.record.costs[0] == pytest.approx(expected)
    assert planned.record.costs[0] == pytest.approx(expected)


def test_a_branch_shares_the_past_and_leaves_the_original_alone():
    original = fast(TRAIN, TEST, 0.01, 300)
    before = original.record.costs.copy()
    branch = History(original.learner, original.record.until(133))
    branch.set_alpha(0.02)
    branch.extend(10)
    assert (original.record.costs == before).all()
    assert (branch.record.costs[:, :134] == before[:, :134]).all()
    assert branch.record.costs[0, 134] != before[0, 134]


def test_an_overflow_stops_at_the_last_step_that_can_be_shown():
    history = fast(TRAIN, TEST, 10, 5000, l2=1)
    assert history.record.overflowed
    assert 5 < history.reached < 100
    view = history.view(history.reached)
    assert np.isfinite(np.float32([*view.w, *view.dw, *history.record.costs.ravel()])).all()


@given(st.integers(1, 5000), st.integers(0, 100))
def test_thinning_keeps_the_ends_and_every_spike(length, seed):
    values = np.random.default_rng(seed).random(length)
    values[::250] += 10
    steps, kept = thin(values, 100)
    assert len(steps) <= 100
    assert {0, length - 1, values.argmin(), *range(0, length, 250)} <= set(steps)
    assert (kept == values[steps]).all()
