"""The runs in memory: making them, branching them, keeping the host's, and letting them go."""

import asyncio
import logging
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary, WeakValueDictionary

from catlab.core.classifier import Classifier
from catlab.core.descent import Descent
from catlab.core.history import History, Record
from catlab.core.problem import Problem
from catlab.core.recipe import MAX_STEPS, Recipe, check_alpha, check_range
from catlab.errors import BusyError, NotFoundError, StorageError
from catlab.live.lanes import Allowance, guest_allowance, host_allowance
from catlab.live.moment import Moment
from catlab.live.run import Run
from catlab.store.datasets import DatasetEntry
from catlab.store.home import Home
from catlab.store.runs import Plan

HOST = "host"  # the owner of the host's runs; a guest's is their device's cookie

PAUSE_AFTER = 60  # seconds with nobody watching or asking
FREE_AFTER = 15 * 60
HOST_RUNS = 100  # in memory; the rest wait on disk
RUNS_PER_GUEST = 3
GUEST_RUNS = 400
GUEST_EXPERIMENTS = 24  # different what-ifs at once: each needs its own matrices

log = logging.getLogger("catlab")


class Runs:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.host = host_allowance()
        self.guests = guest_allowance()
        self.in_class: Callable[[Run], bool] = lambda run: False
        self._runs: dict[str, Run] = {}
        self._saved: WeakKeyDictionary[Run, object] = WeakKeyDictionary()
        self._saving = asyncio.Lock()
        self._problems: WeakValueDictionary[str, Problem] = WeakValueDictionary()
        self._descents: WeakValueDictionary[object, Descent] = WeakValueDictionary()
        self._loading = threading.Lock()

    def allowance(self, owner: str) -> Allowance:
        return self.host if owner == HOST else self.guests

    def live(self) -> list[Run]:
        return list(self._runs.values())

    def to_keep(self) -> list[Run]:
        return [run for run in self._runs.values() if _worth_keeping(run)]

    def descent(
        self, dataset: DatasetEntry, recipe: Recipe, initial: Classifier | None = None
    ) -> Descent:
        """Shared by all runs that need the same one. Slow the first time: call it on a lane."""
        key = (dataset.id, recipe, initial)
        if (descent := self._descents.get(key)) is None:
            if (problem := self._problems.get(dataset.id)) is None:
                with self._loading:
                    if (problem := self._problems.get(dataset.id)) is None:
                        data = self.home.datasets.load(dataset)
                        problem = self._problems[dataset.id] = Problem(data.train, data.test)
            descent = Descent(problem, recipe, initial)
            _ = descent.safe_alpha  # the event loop reads it later, and must not wait then
            self._descents[key] = descent
        return descent

    async def create(
        self,
        owner: str,
        dataset: DatasetEntry,
        recipe: Recipe,
        alpha: float | None,
        steps: int,
        initial: Classifier | None = None,
        changes: Sequence[tuple[int, float]] = (),
    ) -> Run:
        """`changes` plans a new α from each of some later steps."""
        check_range("steps", steps, 0, self.allowance(owner).steps)
        if alpha is not None:
            check_alpha(alpha)
        for step, later in changes:
            check_range("step", step, 1, MAX_STEPS)
            check_alpha(later)
        plan = Plan(secrets.token_hex(8), dataset.id, "", recipe, initial, time.time(), steps)
        run = await self.open(owner, plan, None if alpha is None else Record([(0, alpha)]))
        run.history.record.alphas += sorted(dict(changes).items())
        return run

    async def open(self, owner: str, plan: Plan, record: Record | None) -> Run:
        """Bring a plan to life at the end of `record`, or at step 0 with the default α."""
        allowance = self.allowance(owner)

        def build() -> tuple[DatasetEntry, Moment]:
            dataset = self.home.datasets.get(plan.dataset)
            descent = self.descent(dataset, plan.recipe, plan.initial)
            history = History(descent, record or Record([(0, descent.default_alpha)]))
            return dataset, Moment(history, history.reached)

        dataset, moment = await allowance.requests.run(build)
        if plan.id not in self._runs:  # two tabs may reopen one run at once
            self._make_room(owner, moment.history.descent)
            self._runs[plan.id] = Run(plan, owner, dataset, moment, allowance)
        return self._runs[plan.id]

    async def get(self, run_id: str, owner: str) -> Run:
        """Someone else's run is as good as absent."""
        run = self._runs.get(run_id)
        if run is None and owner == HOST:
            kept = await self.host.requests.run(self.home.runs.load, run_id)
            if kept:
                run = await self.open(HOST, *kept)
                self._saved.setdefault(run, _version(run))
        if run is None or run.owner != owner:
            raise NotFoundError("This run no longer exists. Start a new one.")
        run.last_used = time.monotonic()
        return run

    async def branch(self, run: Run, owner: str, step: int, alpha: float) -> Run:
        """A new run that shares this one's past up to `step`, and goes on with `alpha`."""
        check_alpha(alpha)
        most = self.allowance(owner).steps
        check_range("step", step, 0, min(most, run.history.reached))
        plan = replace(
            run.plan,
            id=secrets.token_hex(8),
            name="",
            created=time.time(),
            steps=min(most, run.plan.steps),
        )
        branch = await self.open(owner, plan, run.history.record.until(step))
        branch.history.set_alpha(alpha)
        if owner == run.owner:
            branch.speed = run.speed
        return branch

    async def reset(self, run: Run) -> Run:
        """A fresh run with the same settings. The old one keeps its history, rewound to step 0."""
        alpha = run.history.record.alpha_at(run.step)
        await run.seek(0)
        await self.keep(run)
        return await self.branch(run, run.owner, 0, alpha) if run.history.reached else run

    async def set_alpha(self, run: Run, alpha: float) -> Run:
        """At the newest step α simply changes; in the past it starts a branch."""
        check_alpha(alpha)
        async with run.changing:
            if run.step == run.history.reached:
                run.history.set_alpha(alpha)
                run.touch()
                return run
        if alpha == run.history.record.alpha_at(run.step):
            return run
        was_playing = run.playing
        await run.pause()
        branch = await self.branch(run, run.owner, run.step, alpha)
        if was_playing:
            branch.play()
        return branch

    # Keeping

    async def keep(self, run: Run, *, or_refuse: bool = False) -> None:
        """Save a host's run that has left step 0. Its frames show a failure until a retry works."""
        if not _worth_keeping(run):
            return
        async with self._saving:
            version = _version(run)
            if self._saved.get(run) == version or run.id not in self._runs:
                return
            try:
                await self.host.requests.run(
                    self.home.runs.save, run.plan, run.history.record.copy()
                )
                self._saved[run] = version
            except StorageError as error:
                if not run.unsaved:
                    log.warning("%s", error)
                if or_refuse:
                    raise
            finally:
                if run.unsaved != (failed := self._saved.get(run) != version):
                    run.unsaved = failed
                    run.touch()

    async def delete(self, run_id: str) -> None:
        async with self._saving:
            await self.host.requests.run(self.home.runs.delete, run_id)
            if run := self._runs.get(run_id):
                self.free(run)

    async def delete_dataset(self, dataset: DatasetEntry) -> None:
        """With every run that uses it."""
        async with self._saving:
            await self.host.requests.run(self.home.datasets.delete, dataset)
            for run in self.live():
                if run.dataset.id == dataset.id:
                    self.free(run)

    # Letting go

    def free(self, run: Run) -> None:
        del self._runs[run.id]
        run.close()

    def _spare(self, run: Run) -> bool:
        """Whether freeing it interrupts nobody and loses nothing that should be kept."""
        safe = not _worth_keeping(run) or self._saved.get(run) == _version(run)
        return safe and not run.watched and not self.in_class(run)

    def _make_room(self, owner: str, descent: Descent) -> None:
        by_age = sorted(self._runs.values(), key=lambda run: run.last_used)
        own = [run for run in by_age if run.owner == owner]
        if owner == HOST:
            for run in filter(self._spare, own[: 1 - HOST_RUNS]):
                self.free(run)
            return
        for run in own[: 1 - RUNS_PER_GUEST]:
            self.free(run)
        others = [run for run in by_age if run.owner != HOST and run.id in self._runs]

        def too_many_kinds() -> bool:
            return len({descent, *(run.history.descent for run in others)}) > GUEST_EXPERIMENTS

        for run in list(filter(self._spare, others)):
            unusual = run.plan.recipe != Recipe() or run.plan.initial is not None
            if len(others) >= GUEST_RUNS or (unusual and too_many_kinds()):
                others.remove(run)
                self.free(run)
        if len(others) >= GUEST_RUNS or too_many_kinds():
            raise BusyError("Too many people are training at once. Try again in a minute.")

    async def tidy(self) -> None:
        """Call every second or so: saves what moved, pauses and frees what was left."""
        now = time.monotonic()
        for run in self.live():
            if run.watched:
                run.last_used = now
            if run.playing and now - run.last_used > PAUSE_AFTER:
                await run.pause()
            await self.keep(run)
            if now - run.last_used > FREE_AFTER and self._spare(run) and run.id in self._runs:
                self.free(run)

    async def close(self) -> None:
        for run in self.live():
            run.close()
        for run in self.live():
            await self.keep(run)
        self.host.close()
        self.guests.close()


def _worth_keeping(run: Run) -> bool:
    return run.owner == HOST and run.history.reached > 0


def _version(run: Run) -> object:
    """Changes whenever there is something new to save."""
    record = run.history.record
    return (record.reached, record.overflowed, tuple(record.alphas), run.plan)
