"""The runs in memory: making them, branching them, and letting them go."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from catlab.core.cache import Sized
from catlab.core.history import History, Record
from catlab.core.learner import Learner
from catlab.core.predictor import Predictor
from catlab.core.recipe import DEFAULT_STEPS, MAX_STEPS, Recipe, check_alpha, check_range
from catlab.errors import BusyError, ConflictError, InputError, NotFoundError
from catlab.live.runs.autosave import Autosave, worth_keeping
from catlab.live.runs.feature_jobs import FeatureJobs
from catlab.live.runs.learners import FeaturesMissingError, Learners
from catlab.live.runs.loading import place_model
from catlab.live.runs.protocol import Action, Speed
from catlab.live.runs.run import Run
from catlab.live.runs.snapshot import Snapshot
from catlab.live.workers import HOST, Pools
from catlab.store.datasets import DatasetEntry
from catlab.store.home import Home
from catlab.store.names import clean_name
from catlab.store.runs import Plan, RunEntry

AHEAD_SECONDS = 5
FOLD_AFTER = 5  # seconds with nobody watching or asking
PAUSE_AFTER = 60
FREE_AFTER = 15 * 60
HOST_RUNS = 100  # in memory; idle runs past these, or past the cache's budget, wait on disk
HOST_HISTORY_BYTES = 500_000_000  # past this, too
RUNS_PER_GUEST = 3
GUEST_RUNS = 400
GUEST_HISTORY_BYTES = 1_000_000_000  # one network's checkpoints run to tens of megabytes


class Runs:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.pools = Pools()
        self.learners = Learners(home)
        self.features = FeatureJobs(home, self.pools)
        self.autosave = Autosave(home.runs, self.pools)
        self.in_class: Callable[[Run], bool] = lambda run: False
        self.on_branch: Callable[[Run, Run], None] = lambda run, branch: None
        self.on_hand_over: Callable[[Run, Run], Awaitable[None]] | None = None
        self._runs: dict[str, Run] = {}
        self._inherited: dict[str, int] = {}  # checkpoints that a run shares with its original
        self._deleted_datasets: set[str] = set()

    def live(self) -> list[Run]:
        return list(self._runs.values())

    async def kept(self) -> list[RunEntry]:
        """The host's runs, newest first, saved up to now."""
        for run in self.live():
            await self.autosave.keep(run)
        return await self.pools.work(self.home.runs.all)

    async def create(
        self,
        owner: str,
        dataset: DatasetEntry,
        recipe: Recipe,
        alpha: float | None,
        steps: int,
        initial: Predictor | None = None,
        changes: Sequence[tuple[int, float]] = (),
    ) -> Run:
        """`changes` plans a new α from each of some later steps."""
        check_range("steps", steps, 0, self.pools.allowance(owner).steps)
        if alpha is not None:
            check_alpha(alpha)
        for step, later in changes:
            check_range("step", step, 1, MAX_STEPS)
            check_alpha(later)
        plan = Plan(secrets.token_hex(8), dataset.id, "", recipe, initial, time.time(), steps)
        run = await self.open(owner, plan, None if alpha is None else Record([(0, alpha)]))
        run.plan_alphas(changes)
        return run

    async def train_ahead(self, run: Run, step: int) -> None:
        """On a large dataset it stops short, rather than keep a page empty."""
        deadline = time.monotonic() + AHEAD_SECONDS
        while run.step < step and run.status == "paused" and time.monotonic() < deadline:
            await run.hurry(step - run.step)
        await self.autosave.keep(run)

    async def load(self, model: Predictor, wanted: DatasetEntry) -> Run:
        """A host's run whose step 0 is this model. `wanted` gives way to one with its classes."""
        others = await self.pools.work(self.home.datasets.all)
        model, dataset = place_model(model, wanted, reversed(others))
        run = await self.create(HOST, dataset, model.recipe(), None, DEFAULT_STEPS, model)
        await self.autosave.keep(run)
        return run

    async def open(
        self, owner: str, plan: Plan, record: Record | None, step: int | None = None
    ) -> Run:
        """Bring a plan to life at `step` of `record` or its end; with none, at the default α."""
        allowance, units = self.pools.allowance(owner), sum(plan.recipe.hidden)
        if units > allowance.units:
            raise InputError(
                "A guest can train a network of up to {most} hidden units, and this one has "
                "{units}.",
                most=allowance.units,
                units=units,
            )

        def build() -> tuple[DatasetEntry, Snapshot]:
            dataset = self.home.datasets.get(plan.dataset)
            learner = self.learners.get(dataset, plan.recipe, plan.initial)
            if plan.model not in ("", learner.kind):
                raise ConflictError(
                    "This run was saved by a model of the kind “{model}”, which this catlab "
                    "cannot read. Update catlab.",
                    model=plan.model,
                )
            if units and learner.step_work > allowance.network_work:
                raise InputError(
                    "On this many pictures, this network is too much work for a guest’s run. "
                    "It needs fewer units in its first layer, or fewer pictures."
                )
            history = History(learner, record or Record([(0, learner.default_alpha)]))
            return dataset, Snapshot(history, history.reached if step is None else step)

        built = None
        with suppress(FeaturesMissingError):
            built = await self.pools.work(build)
        if built is None:
            entry = await self.pools.work(self.home.datasets.get, plan.dataset)
            await self.features.finish(entry, owner)
        dataset, snapshot = built or await self.pools.work(build)
        if dataset.id in self._deleted_datasets:
            raise NotFoundError("This dataset no longer exists.")
        if plan.id not in self._runs:  # two tabs may reopen one run at once
            if owner == HOST:
                self._make_room_for_host(snapshot.learner)
            else:
                self._make_room_for_guest(owner, snapshot.learner)
            plan = replace(plan, model=snapshot.learner.kind)
            self._runs[plan.id] = Run(plan, owner, dataset, snapshot, self.pools)
            self._inherited[plan.id] = len(snapshot.history.record.checkpoints)
        return self._runs[plan.id]

    async def get(self, run_id: str, owner: str) -> Run:
        """Someone else's run is as good as absent."""
        run = self._runs.get(run_id)
        if run is None and owner == HOST:
            kept = await self.pools.work(self.home.runs.load, run_id)
            if kept:
                run = await self.open(HOST, *kept)
                self.autosave.loaded(run)
        if run is None or run.owner != owner:
            raise _gone()
        run.last_used = time.monotonic()
        return run

    async def branch(self, run: Run, owner: str, step: int, alpha: float) -> Run:
        """A new run that shares this one's past up to `step`, and goes on with `alpha`."""
        check_alpha(alpha)
        most = self.pools.allowance(owner).steps
        check_range("step", step, 0, min(most, run.reached))
        plan = replace(
            run.plan,
            id=secrets.token_hex(8),
            name="",
            created=time.time(),
            steps=min(most, run.plan.steps),
        )
        branch = await self.open(owner, plan, run.record().until(step))
        if run.owner != HOST:  # a guest's past still counts when the run that made it has gone
            shared = self._inherited.get(run.id, 0)
            self._inherited[branch.id] = min(self._inherited[branch.id], shared)
        await branch.set_alpha(alpha)
        branch.steered = True
        await branch.adjust(speed=run.speed if owner == run.owner else None)
        self.on_branch(run, branch)
        return branch

    # A user's commands. Each returns the run that goes on: this one, or a new one in its place.

    async def control(self, run: Run, action: Action, step: int | None, onward: bool) -> Run:
        """`reset` makes a fresh run with the same settings. The old one keeps its history.

        It repeats a schedule of α, unless α has been set by hand: then it starts with that α.
        """
        async with run.commanding:
            trains = action in ("play", "toggle", "step") and not run.playing
            if trains and run.owner != HOST and self._guests_are_full():
                raise _crowded()
            alphas = [(0, run.alpha_at(run.step))] if run.steered else run.history.record.alphas
            await run.control(action, step, onward)
            if not run.playing:
                await self.autosave.keep(run)
            if action != "reset":
                return run
            fresh = run
            if run.reached:
                fresh = await self.branch(run, run.owner, 0, alphas[0][1])
                fresh.plan_alphas(alphas[1:])
                fresh.steered = False
            return await self._hand_over(run, fresh)

    async def change(
        self,
        run: Run,
        alpha: float | None,
        steps: int | None,
        speed: Speed | None,
        name: str | None,
    ) -> Run:
        """At a past step, an earlier end or an α that alters what follows starts a branch."""
        name = None if name is None else clean_name(name)
        if steps is not None:
            check_range("steps", steps, 0, run.allowance.steps)
        async with run.commanding:
            successor = run
            if alpha is not None:
                check_alpha(alpha)
                alters = alpha != run.alpha_at(run.step) or run.planned()
                if not await run.set_alpha(alpha) and alters:
                    successor = await self._fork(run, alpha)
                successor.steered = True
            if steps is not None and successor.step <= steps < successor.reached:
                successor = await self._fork(run, run.alpha_at(run.step))
                successor.plan_alphas(run.planned())
                successor.steered = run.steered
            await successor.adjust(steps=steps, name=name, speed=speed)
            if name:  # the Runs page has no frames to show a failure
                await self.autosave.keep_name(successor)
            return await self._hand_over(run, successor)

    async def _hand_over(self, run: Run, successor: Run) -> Run:
        """What is answered is already on disk, unless the run plays on."""
        if not successor.playing:
            await self.autosave.keep(successor)
        if self.on_hand_over:
            await self.on_hand_over(run, successor)
        return successor

    async def _fork(self, run: Run, alpha: float) -> Run:
        """A branch from the step on show, which plays in the run's place."""
        was_playing = run.playing
        await run.pause()
        branch = await self.branch(run, run.owner, run.step, alpha)
        if was_playing:
            branch.play()
        return branch

    # Letting go

    async def delete(self, run_id: str, owner: str) -> None:
        """A kept run is deleted without being opened, since its dataset may be damaged."""
        async with self.autosave.lock:
            run = self._runs.get(run_id)
            if run and run.owner != owner:
                raise _gone()
            if run and self.in_class(run):
                raise ConflictError(
                    "A class is following this run. End the class or show another run."
                )
            was_kept = owner == HOST and await self.pools.work(self.home.runs.delete, run_id)
            if run_id in self._runs:
                self.free(self._runs[run_id])
            elif not was_kept:
                raise _gone()

    async def rename_dataset(self, dataset_id: str, name: str) -> DatasetEntry:
        store = self.home.datasets
        entry = await self.pools.work(lambda: store.rename(store.get(dataset_id), name))
        for run in self.live():
            if run.dataset.id == entry.id:
                run.dataset = entry
        return entry

    async def delete_dataset(self, dataset_id: str, with_runs: bool) -> None:
        dataset = await self.pools.work(self.home.datasets.get, dataset_id)
        live = [run for run in self.live() if run.dataset.id == dataset.id]
        if any(map(self.in_class, live)):
            raise ConflictError("A class is using this dataset. End the class or switch datasets.")
        kept = await self.pools.work(self.home.runs.all)
        using = {run.plan.id for run in kept if run.plan.dataset == dataset.id}
        using |= {run.id for run in live if worth_keeping(run)}
        if using and not with_runs and not dataset.built_in:
            raise ConflictError(
                "Runs that use this dataset: {count}. Delete them first, or together with it.",
                count=len(using),
            )
        if not dataset.built_in:
            await self.features.cancel(dataset.id)
        async with self.autosave.lock:
            await self.pools.work(self.home.datasets.delete, dataset)
            self._deleted_datasets.add(dataset.id)
            for run in self.live():
                if run.dataset.id == dataset.id:
                    self.free(run)

    def free(self, run: Run) -> None:
        del self._runs[run.id], self._inherited[run.id]
        run.freed = True
        run.close()

    def _spare(self, run: Run) -> bool:
        """Whether freeing it interrupts nobody and loses nothing that should be kept."""
        idle = not (run.watched or run.freed or self.in_class(run))
        return idle and self.autosave.is_safe(run) and not (run.playing and run.owner == HOST)

    def _oldest_first(self, chosen: Callable[[Run], bool]) -> list[Run]:
        return sorted(filter(chosen, self._runs.values()), key=lambda run: run.last_used)

    def _fits(self, learner: Learner, runs: list[Run], free: Sequence[Run] = ()) -> bool:
        """Whether a new run's learner and these runs stay within the cache's budget."""
        return self.learners.cache.fits([*learner.shared, *_held(runs)], besides=_held(free))

    def _history_bytes(self, run: Run) -> int:
        own = len(run.history.record.checkpoints) - self._inherited[run.id]
        return own * run.learner.start.nbytes

    def _guests_are_full(self) -> bool:
        guests = (run for run in self._runs.values() if run.owner != HOST)
        return sum(map(self._history_bytes, guests)) > GUEST_HISTORY_BYTES

    async def _bound_guests_histories(self) -> None:
        """They grow as they play. Idle runs make room, and failing that the others stop."""
        lately = time.monotonic() - PAUSE_AFTER
        for run in self._oldest_first(lambda run: run.owner != HOST and run.last_used < lately):
            if not self._guests_are_full():
                return
            if self._spare(run):
                self.free(run)
        if self._guests_are_full():
            playing = [run for run in self.live() if run.owner != HOST and run.playing]
            await asyncio.gather(*(run.pause() for run in playing))

    def _make_room_for_host(self, learner: Learner) -> None:
        own = self._oldest_first(lambda run: run.owner == HOST)
        for run in list(filter(self._spare, own)):
            costs_extra = run.learner.shared != learner.shared
            past = sum(len(r.history.record.checkpoints) * r.learner.start.nbytes for r in own)
            many = len(own) >= HOST_RUNS or past > HOST_HISTORY_BYTES
            if many or (costs_extra and not self._fits(learner, own)):
                own.remove(run)
                self.free(run)

    def _make_room_for_guest(self, owner: str, learner: Learner) -> None:
        for run in self._oldest_first(lambda run: run.owner == owner)[: 1 - RUNS_PER_GUEST]:
            self.free(run)
        guests = self._oldest_first(lambda run: run.owner != HOST)
        hosts = self._oldest_first(lambda run: run.owner == HOST)

        def crowded() -> bool:
            return (
                len(guests) >= GUEST_RUNS
                or self._guests_are_full()
                or not self._fits(learner, guests, hosts)
            )

        for run in list(filter(self._spare, guests)):
            if not crowded():
                break
            guests.remove(run)
            self.free(run)
        if crowded():
            raise _crowded()

    async def tidy(self) -> None:
        """Call every second or so: saves what moved, pauses and frees what was left."""
        await self._bound_guests_histories()
        now = time.monotonic()
        for run in self.live():
            if run.watched:
                run.last_used = now
            if now - run.last_used > FOLD_AFTER:
                run.snapshot.fold()
            if run.playing and now - run.last_used > PAUSE_AFTER:
                await run.pause()
            await self.autosave.keep(run)
            if now - run.last_used > FREE_AFTER and self._spare(run):
                self.free(run)

    async def close(self) -> None:
        for run in self.live():
            run.close()
        for run in self.live():
            await self.autosave.keep(run)
        await self.features.close()
        self.pools.close()


def _held(runs: Sequence[Run]) -> list[Sized]:
    return [thing for run in runs for thing in run.learner.shared]


def _crowded() -> BusyError:
    return BusyError("Too many people are training at once. Try again in a minute.")


def _gone() -> NotFoundError:
    return NotFoundError("This run no longer exists. Start a new one.")
