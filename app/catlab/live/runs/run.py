"""A run owns its training and its clock. Connections only watch."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from pydantic_core import to_json

from catlab.core.history import Record
from catlab.core.recipe import check_range
from catlab.errors import ConflictError, InputError, NotFoundError
from catlab.live.runs.protocol import Action, Progress, RunInfo, Speed, Status
from catlab.live.runs.snapshot import Snapshot, dots
from catlab.live.runs.viewers import Viewers
from catlab.live.workers import HOST, Pools
from catlab.store.datasets import DatasetEntry
from catlab.store.runs import Plan, Version

T = TypeVar("T")

MORE_STEPS = {"play": 1000, "step": 1}
SMALL_STEP = 300_000  # multiplications, the test pictures' included
MOST_SHARES = 8  # of a burst; any smaller, and a move would be all overhead
AUTO_SECONDS = 30
AUTO_FIRST_RATE = 2


def steps_per_second(speed: Speed, step: int, steps: int) -> float:
    """The automatic speed starts slow enough to follow, and ends in about half a minute."""
    if speed == "auto":
        return AUTO_FIRST_RATE + step * math.log1p(steps / 11) / (AUTO_SECONDS - 1)
    return 1e9 if speed == "max" else speed


class Run:
    def __init__(
        self, plan: Plan, owner: str, dataset: DatasetEntry, snapshot: Snapshot, pools: Pools
    ) -> None:
        self.plan = plan
        self.owner = owner
        self.dataset = dataset
        self.snapshot = snapshot
        self.learner = snapshot.learner
        self.history = snapshot.history
        self.allowance = pools.allowance(owner)
        self._pools = pools
        self.speed: Speed = "auto"
        self.steered = False  # α was set by hand, and follows no schedule
        self.unsaved = False
        self.freed = False
        self.last_used = time.monotonic()
        self.commanding = asyncio.Lock()  # held for the whole of a user's command
        self._changing = asyncio.Lock()  # held to move the step or alter the history
        self._clock: asyncio.Task[None] | None = None  # the event loop holds tasks only weakly
        self._stop = asyncio.Event()
        self._stop.set()

        self.viewers = Viewers(self)

    @property
    def id(self) -> str:
        return self.plan.id

    @property
    def step(self) -> int:
        return self.snapshot.step

    @property
    def reached(self) -> int:
        return self.history.reached

    def alpha_at(self, step: int) -> float:
        return self.history.record.alpha_at(step)

    def record(self) -> Record:
        """A copy, which stands still while the run goes on."""
        return self.history.record.copy()

    def version(self) -> Version:
        return Version.of(self.plan, self.history.record, self.step)

    def planned(self) -> list[tuple[int, float]]:
        """The changes of α after the step on show."""
        return [change for change in self.history.record.alphas if change[0] > self.step]

    @property
    def classes(self) -> tuple[str, str]:
        """What the weights mean: a loaded model's own classes, until a dataset has taught it."""
        untaught = None if self.reached else self.plan.initial
        return (untaught or self.dataset).classes

    @property
    def playing(self) -> bool:
        return self.status == "playing"

    @property
    def status(self) -> Status:
        if self.history.record.overflowed and self.step == self.reached:
            return "overflowed"
        if self.step >= self.plan.steps:
            return "finished"
        return "paused" if self._stop.is_set() else "playing"

    @property
    def watched(self) -> bool:
        return self.viewers.watching

    def progress(self, step: int) -> Progress:
        return {
            "step": step,
            "reached": self.reached,
            "steps": self.plan.steps,
            "status": self.status,
            "alpha": self.history.record.alpha_at(step),
        }

    def info(self) -> RunInfo:
        learner = self.learner
        return {
            **self.progress(self.step),
            "id": self.id,
            "name": self.plan.name,
            "dataset": self.dataset,
            "classes": self.classes,
            "model": learner.kind,
            "tools": list(learner.tools),
            "recipe": self.plan.recipe,
            "loaded": self.plan.initial is not None,
            "m_train": learner.m,
            "m_test": len(learner.test),
            "copies": learner.problem.copies,
            "safe_alpha": learner.safe_alpha,
            "default_alpha": learner.default_alpha,
            "speed": self.speed,
            "dots": dots(learner),
        }

    async def compute(self, work: Callable[[Snapshot], T], step: int | None = None) -> T:
        """Do `work` on a worker thread, at any step reached. None is the step on show."""
        shown = self.snapshot
        if step is None or step == shown.step:
            return await self._pools.work(work, shown)
        if not 0 <= step <= self.reached:
            raise NotFoundError(
                "This run has reached steps 0 to {reached}, not {step}.",
                reached=self.reached,
                step=step,
            )
        return await self._pools.work(lambda: work(Snapshot(self.history, step)))

    def frame(self, snapshot: Snapshot) -> bytes:
        return to_json(snapshot.frame(self.progress(snapshot.step), self.speed, self.unsaved))

    # Commands. Those that may make a new run are the registry's.

    async def control(self, action: Action, step: int | None, onward: bool) -> None:
        """With `onward`, a finished run gets more steps."""
        if action == "toggle":
            action = "pause" if self.playing else "play"
        if onward and self.status == "finished" and action in MORE_STEPS:
            self._replan(steps=min(self.plan.steps + MORE_STEPS[action], self.allowance.steps))
        match action:
            case "play":
                self.play()
            case "pause":
                await self.pause()
            case "step":
                await self.step_forward()
            case "back":
                await self._halt()
                await self.seek(max(0, self.step - 1))
            case "reset":
                await self.seek(0)
            case "seek":
                if step is None:
                    raise InputError("To seek, give the step to go to.")
                check_range("step", step, 0, self.reached)
                await self.seek(step)

    async def set_alpha(self, alpha: float) -> bool:
        """False at a past step, since what has happened stays."""
        async with self._changing:
            if newest := self.step == self.reached:
                self.history.set_alpha(alpha)
                self.touch()
            return newest

    def plan_alphas(self, changes: Iterable[tuple[int, float]]) -> None:
        self.history.record.alphas += sorted(dict(changes).items())

    async def adjust(
        self, *, steps: int | None = None, name: str | None = None, speed: Speed | None = None
    ) -> None:
        async with self._changing:
            self.speed = speed or self.speed
            self._replan(steps=steps, name=name)

    def play_at_least(self, steps: int) -> None:
        self._replan(steps=min(self.allowance.steps, max(self.plan.steps, self.step + steps)))
        self.play()

    def _check_trainable(self) -> None:
        if self.classes != self.dataset.classes:
            raise ConflictError(
                "This model tells “{positive}” from “{negative}”, and this dataset has other "
                "classes. To train it, import a dataset with its classes and load it again.",
                negative=self.classes[0],
                positive=self.classes[1],
            )

    def play(self) -> None:
        self._check_trainable()
        if self.status == "paused":
            self._stop = asyncio.Event()
            self._clock = asyncio.create_task(self._keep_time(self._stop))
            self.touch()

    async def _halt(self) -> None:
        self._stop.set()
        async with self._changing:
            pass  # the move in progress has landed

    async def pause(self) -> None:
        await self._halt()
        self.touch()

    async def step_forward(self) -> None:
        self._check_trainable()
        self._stop.set()
        async with self._changing:
            if self.status == "paused":
                self.snapshot = await self._pools.work(self._forward, 1)
            self.touch()

    async def hurry(self, count: int) -> None:
        """Up to `count` steps at once: as many as fit in one burst."""
        async with self._changing:
            self.snapshot = await self.allowance.clock.run(self._forward, count)

    async def seek(self, step: int) -> None:
        snapshot = await self.compute(lambda snapshot: snapshot, step)
        self._stop.set()
        async with self._changing:
            self.snapshot = snapshot
            self.touch()

    def _replan(self, *, steps: int | None = None, name: str | None = None) -> None:
        """The end never moves before the steps already taken."""
        self.plan = replace(
            self.plan,
            steps=max(self.plan.steps if steps is None else steps, self.reached),
            name=self.plan.name if name is None else name,
        )
        self.touch()

    async def _keep_time(self, stop: asyncio.Event) -> None:
        owed, last = 1.0, time.monotonic()  # the first step comes at once
        clock, learner = self.allowance.clock, self.learner
        small = (
            self.owner != HOST and learner.step_work + learner.m * len(learner.test) < SMALL_STEP
        )
        move = clock.run  # the first one may have matrices to build
        try:
            while not stop.is_set() and self.status == "playing":
                now = time.monotonic()
                owed += steps_per_second(self.speed, self.step, self.plan.steps) * (now - last)
                count, owed, last = int(owed), owed % 1, now
                if count:
                    async with self._changing:
                        if not stop.is_set():
                            self.snapshot = await move(self._tick, count)
                            move = clock.run_small if small else clock.run
                            if not self.playing:
                                stop.set()  # at the end, so that added steps wait for play
                            self.viewers.touch()
                await asyncio.sleep(max(0.002, self.allowance.tick - (time.monotonic() - now)))
        finally:
            stop.set()

    def _tick(self, count: int) -> Snapshot:
        snapshot = self._forward(count)
        if self.viewers.light_feed.watched:  # spares the light frame a turn of its own
            snapshot.score()
        return snapshot

    def _forward(self, count: int) -> Snapshot:
        """Move on by `count` steps, or by as many as fit in one burst.

        A crowd shares the burst, so that its runs slow down and do not stutter.
        """
        crowd = min(1 + self.allowance.clock.waiting, MOST_SHARES)
        history, goal = self.history, min(self.step + count, self.plan.steps)
        deadline = time.monotonic() + self.allowance.burst / crowd
        stride = max(1, min(64, 4_000_000 // self.learner.step_work) // crowd)
        while history.reached < goal and not history.record.overflowed:
            history.extend(min(stride, goal - history.reached))
            if time.monotonic() > deadline:
                break
        return Snapshot(history, min(goal, history.reached))

    def touch(self) -> None:
        """Show a change at once. The clock's own moves wait for the next frame."""
        self.viewers.touch()
        self.viewers.hurry()

    def close(self) -> None:
        self._stop.set()
        self.viewers.close()
