import asyncio
import gc
import weakref
from contextlib import closing
from dataclasses import replace

import pytest

from catlab.core.history import trained
from catlab.core.recipe import Recipe
from catlab.data.dataset import Dataset
from catlab.errors import BusyError, ConflictError, NotFoundError
from catlab.live.runs import registry as limits
from catlab.live.runs.protocol import encoded
from catlab.live.runs.registry import Runs
from catlab.live.runs.run import steps_per_second
from catlab.live.workers import HOST, Workers, asker
from catlab.store.home import Home
from catlab.web.picture_body import PictureBody
from catlab.web.routes.verdicts import count_votes
from tests.support import random_examples


@pytest.fixture
def runs(tmp_path):
    with closing(Home(tmp_path)) as home:
        examples = random_examples(0, 6, n=12288)
        home.datasets.add("tiny", Dataset(("a", "b"), examples, examples))
        yield Runs(home)


def create(runs, owner, **options):
    return runs.create(owner, runs.home.datasets.named("tiny"), Recipe(**options), None, 2000)


def test_the_automatic_speed_starts_slowly_and_takes_about_half_a_minute():
    seconds = [1 / steps_per_second("auto", step, 2000) for step in range(2000)]
    assert sum(seconds[:10]) > 3
    assert 25 < sum(seconds) < 35


def test_a_crowd_of_guests_ends_where_each_would_alone(runs, run_async):
    async def scenario():
        crowd = [await create(runs, f"guest {i}") for i in range(12)]
        for run in crowd:
            await run.adjust(steps=200, speed="max")
            run.play()
        async with asyncio.timeout(30):
            while any(run.playing for run in crowd):
                await asyncio.sleep(0.01)
        alone = trained(crowd[0].learner, crowd[0].alpha_at(0), 200).state_at(200)
        assert all((run.snapshot.state == alone).all() for run in crowd)
        await runs.close()

    run_async(scenario())


def test_a_run_left_alone_is_paused_then_freed_and_the_hosts_comes_back(runs, run_async):
    async def scenario():
        mine, theirs, watched = [await create(runs, owner) for owner in (HOST, "guest", HOST)]
        watched.viewers.full_feed.viewers = 1
        for run in (mine, theirs, watched):
            await run.step_forward()
            run.play()
            run.last_used -= limits.PAUSE_AFTER + 1
        await runs.tidy()
        assert [run.playing for run in runs.live()] == [False, False, True]

        for run in runs.live():
            run.last_used -= limits.FREE_AFTER
        await runs.tidy()
        assert runs.live() == [watched]
        assert (await runs.get(mine.id, HOST)).step == mine.step > 0
        with pytest.raises(NotFoundError):
            await runs.get(theirs.id, "guest")
        await runs.close()

    run_async(scenario())


def test_an_idle_run_lets_go_of_its_weights_and_spells_out_the_same_again(runs, run_async):
    async def scenario():
        run = await create(runs, HOST)
        await run.step_forward()
        view, w = weakref.ref(run.snapshot.view), run.snapshot.view.w.copy()
        await runs.tidy()
        assert view() is not None
        run.last_used -= limits.FOLD_AFTER + 1
        await runs.tidy()
        assert view() is None
        assert (run.snapshot.view.w == w).all()
        await runs.close()

    run_async(scenario())


def test_a_deleted_run_leaves_memory_without_the_cycle_collector(runs, run_async):
    async def scenario():
        run = await create(runs, HOST)
        await run.step_forward()
        pictures = weakref.ref(run.learner.problem)
        await runs.delete(run.id, HOST)
        del run
        await asyncio.sleep(0.05)  # a worker thread may still hold its last job
        assert pictures() is None
        await runs.close()

    gc.disable()
    try:
        run_async(scenario())
    finally:
        gc.enable()


def test_guests_runs_are_bounded_singly_and_in_total(runs, run_async, monkeypatch):
    monkeypatch.setattr(limits, "GUEST_RUNS", 5)

    async def scenario():
        made = [await create(runs, "one guest") for _ in range(5)]
        assert runs.live() == made[-limits.RUNS_PER_GUEST :]
        for number in range(5):  # unwatched runs make way for watched ones
            (await create(runs, f"guest {number}")).viewers.light_feed.viewers = 1
        with pytest.raises(BusyError):
            await create(runs, "one too many")
        assert len(runs.live()) == 5
        assert (await create(runs, HOST)).status == "paused"
        await runs.close()

    run_async(scenario())


def test_guests_hold_only_the_experiments_that_fit_the_budget(runs, run_async):
    async def scenario():
        plain = (await create(runs, HOST)).learner
        runs.learners.cache.budget = 3.5 * plain.space.nbytes
        for seed in range(3):
            (
                await create(runs, f"guest {seed}", start="random", seed=seed)
            ).viewers.light_feed.viewers = 1
        with pytest.raises(BusyError):
            await create(runs, "another", start="random", seed=1000)
        assert (await create(runs, "another", l2=0.5)).status == "paused"
        await runs.close()

    run_async(scenario())


def test_the_hosts_idle_runs_give_way_when_memory_is_short(runs, run_async):
    runs.learners.cache.budget = 1

    async def scenario():
        idle, watched = [await create(runs, HOST, start="random", seed=seed) for seed in (1, 1)]
        watched.viewers.full_feed.viewers = 1
        newest = await create(runs, HOST, start="random", seed=2)
        assert (idle.freed, runs.live()) == (True, [watched, newest])
        await runs.close()

    run_async(scenario())


def test_one_guests_many_jobs_delay_another_by_one(run_async):
    async def scenario():
        workers, order = Workers(threads=1, queue=10, rest=0.1), []

        async def ask(who):
            asker.set(who)
            await workers.run(order.append, who)

        await asyncio.gather(*map(ask, ["greedy"] * 30 + ["other"]))
        workers.close()
        return order.index("other")

    assert run_async(scenario()) == 1


def test_states_are_kept_with_their_model_and_no_other_reads_them(runs, run_async):
    async def scenario():
        run = await runs.control(await create(runs, HOST), "step", None, onward=False)
        plan, record, _ = runs.home.runs.load(run.id)
        assert plan.model == run.info()["model"] == "neuron"
        runs.home.runs.save(replace(plan, id="other", model="forest"), record, 1, None)
        with pytest.raises(ConflictError, match="forest"):
            await runs.get("other", HOST)
        await runs.close()

    run_async(scenario())


def test_a_verdict_is_the_dot_product_and_its_votes_add_up(runs, run_async):
    async def scenario():
        run = await create(runs, HOST)
        await run.step_forward()
        view, picture = run.snapshot.view, run.learner.picture(0)
        await run.step_forward()
        body = PictureBody(pixels=encoded(picture.tobytes()))
        votes = await count_votes(body, run, lab=None, step=1)  # only a held picture needs a lab
        terms = (picture.ravel() / 255 * view.w).reshape(-1, 3).sum(axis=1)
        found = [votes[name] for name in ("step", "z", "votes_for", "votes_against", "bias")]
        sides = terms.clip(min=0).sum(), terms.clip(max=0).sum()
        assert found == pytest.approx([1, terms.sum() + view.b, *sides, view.b], abs=1e-10)
        await runs.close()

    run_async(scenario())
