"""A run owns its training and its clock. Connections only watch."""

import asyncio
import math
import time
from dataclasses import replace
from functools import partial

from pydantic_core import to_json

from catlab.core.history import History
from catlab.errors import ConflictError, NotFoundError
from catlab.live.broadcast import Channel, Feed
from catlab.live.runs.protocol import Frame, Progress, RunInfo, Speed, Status
from catlab.live.runs.snapshot import Snapshot, dots
from catlab.live.workers import Allowance
from catlab.store.datasets import DatasetEntry
from catlab.store.runs import Plan

AUTO_SECONDS = 30
AUTO_FIRST_RATE = 2


def steps_per_second(speed: Speed, step: int, steps: int) -> float:
    """The automatic speed starts slow enough to follow, and ends in about half a minute."""
    if speed == "auto":
        return AUTO_FIRST_RATE + step * math.log1p(steps / 11) / (AUTO_SECONDS - 1)
    return 1e9 if speed == "max" else speed


class Run:
    def __init__(
        self, plan: Plan, owner: str, dataset: DatasetEntry, moment: Snapshot, allowance: Allowance
    ) -> None:
        self.plan = plan
        self.owner = owner
        self.dataset = dataset
        self.moment = moment
        self.history: History = moment.history
        self.allowance = allowance
        self.speed: Speed = "auto"
        self.unsaved = False
        self.freed = False
        self.last_used = time.monotonic()
        self.commanding = asyncio.Lock()  # held for the whole of a user's command
        self.changing = asyncio.Lock()  # held by whatever moves the step or alters the history
        self._clock: asyncio.Task[None] | None = None  # the event loop holds tasks only weakly
        self._stop = asyncio.Event()
        self._stop.set()

        self.full_feed, self.light_feed = Feed(), Feed()
        self.frames = Channel("frame", allowance.tick, self._render_frame)
        self.light_frames = Channel("frame", allowance.light_gap, self._render_light_frame)
        self.charts, self.bare_charts = (
            Channel("charts", allowance.charts_gap, partial(self._render_charts, pictures))
            for pictures in (True, False)
        )
        self._channels = (self.frames, self.light_frames, self.charts, self.bare_charts)
        self.frames.feeds.add(self.full_feed)
        self.attach(self.light_feed, pictures=True)

    @property
    def id(self) -> str:
        return self.plan.id

    @property
    def step(self) -> int:
        return self.moment.step

    @property
    def classes(self) -> tuple[str, str]:
        """What the weights mean: a loaded model's own classes, until a dataset has taught it."""
        untaught = None if self.history.reached else self.plan.initial
        return (untaught or self.dataset).classes

    @property
    def playing(self) -> bool:
        return self.status == "playing"

    @property
    def status(self) -> Status:
        if self.history.record.overflowed and self.step == self.history.reached:
            return "overflowed"
        if self.step >= self.plan.steps:
            return "finished"
        return "paused" if self._stop.is_set() else "playing"

    @property
    def watched(self) -> bool:
        return self.frames.watched or self.light_frames.watched

    def progress(self, step: int) -> Progress:
        return {
            "step": step,
            "reached": self.history.reached,
            "steps": self.plan.steps,
            "status": self.status,
            "alpha": self.history.record.alpha_at(step),
        }

    def info(self) -> RunInfo:
        learner = self.history.learner
        return {
            **self.progress(self.step),
            "id": self.id,
            "name": self.plan.name,
            "dataset": self.dataset,
            "classes": self.classes,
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

    async def snapshot_at(self, step: int | None) -> Snapshot:
        """Any step reached; None is the step on show."""
        if step is None or step == self.step:
            return self.moment
        if not 0 <= step <= self.history.reached:
            raise NotFoundError(
                "This run has reached steps 0 to {reached}, not {step}.",
                reached=self.history.reached,
                step=step,
            )
        return await self.allowance.requests.run(Snapshot, self.history, step)

    def frame(self, moment: Snapshot) -> Frame:
        return moment.frame(self.progress(moment.step), self.speed, self.unsaved)

    # Controls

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

    async def pause(self) -> None:
        self._stop.set()
        async with self.changing:  # let the move in progress land
            self.touch()

    async def step_forward(self) -> None:
        self._check_trainable()
        self._stop.set()
        async with self.changing:
            if self.status == "paused":
                self.moment = await self.allowance.requests.run(self._forward, 1)
            self.touch()

    async def seek(self, step: int) -> None:
        moment = await self.snapshot_at(step)
        self._stop.set()
        async with self.changing:
            self.moment = moment
            self.touch()

    def replan(self, *, steps: int | None = None, name: str | None = None) -> None:
        """The end never moves before the steps already taken."""
        self.plan = replace(
            self.plan,
            steps=max(self.plan.steps if steps is None else steps, self.history.reached),
            name=self.plan.name if name is None else name,
        )
        self.touch()

    async def _keep_time(self, stop: asyncio.Event) -> None:
        owed, last = 1.0, time.monotonic()  # the first step comes at once
        try:
            while not stop.is_set() and self.status == "playing":
                now = time.monotonic()
                owed += steps_per_second(self.speed, self.step, self.plan.steps) * (now - last)
                count, owed, last = int(owed), owed % 1, now
                if count:
                    async with self.changing:
                        if not stop.is_set():
                            self.moment = await self.allowance.clock.run(self._forward, count)
                            if not self.playing:
                                stop.set()  # at the end, so that added steps wait for play
                            self.touch()
                await asyncio.sleep(max(0.002, self.allowance.tick - (time.monotonic() - now)))
        finally:
            stop.set()

    def _forward(self, count: int) -> Snapshot:
        """Move on by `count` steps, or by as many as fit in one burst."""
        history, goal = self.history, min(self.step + count, self.plan.steps)
        deadline = time.monotonic() + self.allowance.burst
        stride = max(1, min(64, 4_000_000 // history.learner.step_work))
        while history.reached < goal and not history.record.overflowed:
            history.extend(min(stride, goal - history.reached))
            if time.monotonic() > deadline:
                break
        return Snapshot(history, min(goal, history.reached))

    # Viewers

    def attach(self, feed: Feed, *, pictures: bool) -> None:
        """Send this run's light frames and charts to another feed too, with w and dw or not."""
        for channel in (self.light_frames, self.charts if pictures else self.bare_charts):
            channel.feeds.add(feed)
            channel.touch()

    def detach(self, feed: Feed) -> None:
        for channel in self._channels:
            channel.feeds.discard(feed)

    async def refresh(self, feed: Feed) -> None:
        """Make a feed fit for a new viewer."""
        if feed is self.full_feed:
            await self.frames.current()
        else:
            await self.light_frames.current()
            (self.charts if feed in self.charts.feeds else self.bare_charts).start()

    def touch(self) -> None:
        for channel in self._channels:
            channel.touch()

    async def _render_frame(self) -> bytes:
        return await self.allowance.clock.run(lambda: to_json(self.frame(self.moment)))

    async def _render_light_frame(self) -> bytes:
        def render() -> bytes:
            moment = self.moment
            return to_json(moment.light_frame(self.progress(moment.step)))

        return await self.allowance.clock.run(render)

    async def _render_charts(self, pictures: bool) -> bytes:
        def render() -> bytes:
            charts = self.moment.charts(self.id, self.classes, pictures=pictures)
            charts["copies"] = self.history.learner.problem.copies
            return to_json(charts)

        return await self.allowance.charts.run(render)

    def close(self) -> None:
        self._stop.set()
        for channel in self._channels:
            channel.stop()
        self.full_feed.close()
        self.light_feed.close()
