"""Where the arithmetic runs, and how much of it the host and the guests each get."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

from catlab.core.linalg import thread_pool
from catlab.core.recipe import MAX_LAYERS, MAX_STEPS, MAX_UNITS
from catlab.data.pictures import reader
from catlab.errors import BusyError

P = ParamSpec("P")
T = TypeVar("T")

HOST = "host"  # the owner of the host's runs; a guest's is their device's cookie
SHORTEST_REST = 0.002  # seconds; the event loop's timers are no finer

asker: ContextVar[str] = ContextVar("asker", default=HOST)  # whose request is being served


class Workers:
    """Worker threads with a bounded queue. `rest` idles after a job, that many times as long."""

    def __init__(self, threads: int, queue: int, rest: float = 0) -> None:
        self._pool = thread_pool(threads, "worker")
        self._threads, self._queue, self._jobs = threads, queue, 0
        self._rest = rest
        self._rested_at = 0.0
        self._in_line, self._line_rested_at = asyncio.Lock(), 0.0
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @property
    def waiting(self) -> int:
        """The jobs that wait for their turn."""
        return max(0, self._jobs - self._threads)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def job() -> T:
            if not self._rest:
                return work(*args, **kwargs)
            time.sleep(max(0, self._rested_at - time.monotonic()))
            started = time.thread_time()
            try:
                return work(*args, **kwargs)
            finally:
                self._rested_at = time.monotonic() + self._rest * (time.thread_time() - started)

        # A guest's jobs queue behind each other, so that nobody else waits for more than one.
        who = asker.get()
        in_turn = self._rest and who != HOST
        async with self._turns.setdefault(who, asyncio.Lock()) if in_turn else nullcontext():
            if self._jobs >= self._queue:
                raise BusyError("The server is busy. Try again in a few seconds.")
            self._jobs += 1
            try:
                return await asyncio.get_running_loop().run_in_executor(self._pool, job)
            finally:
                self._jobs -= 1

    async def run_small(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For work that is cheaper than handing it over: on the event loop, one job a round."""
        self._jobs += 1
        try:
            async with self._in_line:
                rest = self._line_rested_at - time.monotonic()
                await asyncio.sleep(rest if rest > SHORTEST_REST else 0)
                due, started = max(self._line_rested_at, time.monotonic()), time.thread_time()
                result = work(*args, **kwargs)
                self._line_rested_at = due + (1 + self._rest) * (time.thread_time() - started)
                return result
        finally:
            self._jobs -= 1

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class Allowance:
    clock: Workers  # for runs that play, and their frames
    charts: Workers  # for phones' charts, which cost far more than a light frame
    requests: Workers  # for work that someone is waiting on
    lesson: Workers  # for figures, which a whole class asks for in the same second
    large_photos: Workers | None  # for pictures past the two limits below, if those are read at all
    tick: float  # seconds between a playing run's moves
    burst: float  # seconds of arithmetic that one move may take
    frame_gap: float  # seconds between a playing run's full frames, which the page eases between
    light_gap: float  # seconds between light frames
    charts_gap: float  # seconds between a phone's charts
    steps: int
    units: int  # hidden ones, in all the layers of a network
    network_work: float  # multiplications in one step of a network
    picture_bytes: int
    picture_pixels: int

    def close(self) -> None:
        for workers in (self.clock, self.charts, self.requests, self.lesson, self.large_photos):
            if workers:
                workers.close()


GUEST_STEPS = 10_000
GUEST_UNITS = 32
GUEST_NETWORK_WORK = 30_000_000
GUEST_PICTURE_BYTES = 2_000_000
GUEST_PICTURE_PIXELS = 5_000_000
UNBOUNDED = 1_000_000  # the number of runs already bounds this queue


def host_allowance() -> Allowance:
    workers = Workers(threads=6, queue=UNBOUNDED)
    return Allowance(
        clock=workers,
        charts=workers,
        requests=workers,
        lesson=workers,
        large_photos=None,
        tick=1 / 25,
        burst=0.025,
        frame_gap=0.08,
        light_gap=0.1,
        charts_gap=1.5,
        steps=MAX_STEPS,
        units=MAX_LAYERS * MAX_UNITS,
        network_work=math.inf,
        picture_bytes=reader.MAX_BYTES,
        picture_pixels=reader.MAX_PIXELS,
    )


def guest_allowance() -> Allowance:
    """All guests together get a few resting threads, so a crowd slows itself and not the host."""
    return Allowance(
        clock=Workers(threads=1, queue=UNBOUNDED, rest=1),
        charts=Workers(threads=1, queue=UNBOUNDED, rest=2.5),
        requests=Workers(threads=1, queue=400, rest=0.5),
        lesson=Workers(threads=1, queue=2000, rest=0.5),
        large_photos=Workers(threads=1, queue=60, rest=0.5),
        tick=0.16,
        burst=0.0016,
        frame_gap=0.2,
        light_gap=0.12,
        charts_gap=2.0,
        steps=GUEST_STEPS,
        units=GUEST_UNITS,
        network_work=GUEST_NETWORK_WORK,
        picture_bytes=GUEST_PICTURE_BYTES,
        picture_pixels=GUEST_PICTURE_PIXELS,
    )


class Pools:
    """Work goes to the threads of whoever asked for it."""

    def __init__(self) -> None:
        self._host, self._guests = host_allowance(), guest_allowance()

    def allowance(self, owner: str) -> Allowance:
        return self._host if owner == HOST else self._guests

    @property
    def askers(self) -> Allowance:
        return self.allowance(asker.get())

    async def work(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.askers.requests.run(work, *args, **kwargs)

    async def figure(self, work: Callable[[], T]) -> T:
        return await self.askers.lesson.run(work)

    def close(self) -> None:
        self._host.close()
        self._guests.close()
