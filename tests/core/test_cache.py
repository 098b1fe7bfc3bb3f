import threading
from concurrent.futures import ThreadPoolExecutor

from catlab.core.cache import Cache
from catlab.core.models import learner_for
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe
from tests.support import random_examples


class Thing:
    nbytes = 60


def test_a_thing_is_made_once_while_it_is_held_and_again_after():
    cache, made, all_asking = Cache(), [], threading.Barrier(4)

    def ask(_):
        all_asking.wait()
        return cache.get("key", lambda: made.append(1) or Thing())

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == len(made) == 1
    cache.get("key", lambda: made.append(1) or Thing())
    assert len(made) == 2


def test_the_budget_counts_each_thing_once():
    cache, a, b = Cache(budget=100), Thing(), Thing()
    assert cache.fits([a, a])
    assert not cache.fits([a, b])
    assert cache.fits([a, b], besides=[b])


def test_recipes_share_whatever_they_do_not_change():
    problem = Problem(random_examples(0, 9), random_examples(1, 3))
    plain, decayed, centred = (
        learner_for(problem, Recipe(**options)) for options in ({}, {"l2": 1}, {"center": True})
    )
    assert learner_for(problem, Recipe()) is plain
    assert set(decayed.shared) == set(plain.shared)
    assert set(centred.shared) - set(plain.shared) == {centred.space}
