"""Datasets whose pretrained features are being computed, each by one job that all askers share."""

import asyncio
import time
from collections.abc import Callable

from catlab.live.jobs import Job
from catlab.live.workers import HOST, Pools
from catlab.store.datasets import DatasetEntry
from catlab.store.home import Home

POLL_SECONDS = 0.02
PATIENCE = 5  # seconds for a job to stop and keep what it has
GUEST_REST = 1.0  # times as long as the work before it


class FeatureJobs:
    def __init__(self, home: Home, pools: Pools) -> None:
        self._home = home
        self._pools = pools
        self._jobs: dict[str, Job[None]] = {}
        self._for_host: set[str] = set()

    def latest(self, dataset_id: str) -> Job[None] | None:
        return self._jobs.get(dataset_id)

    async def start(self, entry: DatasetEntry, owner: str) -> Job[None]:
        """A job that only guests wait for takes half of one core."""
        await self._pools.work(self._home.encoder.load)
        job = self._jobs.get(entry.id)
        idle = job is None or job.state != "working"
        if owner == HOST:
            self._for_host.add(entry.id)
        elif idle:
            self._for_host.discard(entry.id)
        if job is None or idle:
            job = self._jobs[entry.id] = Job(lambda report: self._compute(entry, report))
        return job

    def _compute(self, entry: DatasetEntry, report: Callable[[int, int], None]) -> None:
        dataset = self._home.datasets.load(entry, mapped=True)
        since = time.monotonic()

        def gently() -> bool:
            return entry.id not in self._for_host

        def progress(done: int, total: int) -> None:
            nonlocal since
            report(done, total)
            if gently() and done < total:
                time.sleep(min(1, GUEST_REST * (time.monotonic() - since)))
            since = time.monotonic()

        self._home.features.complete(dataset, entry, progress, gently)

    async def finish(self, entry: DatasetEntry, owner: str) -> None:
        """Waits without holding a worker, of which all guests share one."""
        job = await self.start(entry, owner)
        while job.state == "working":
            await asyncio.sleep(POLL_SECONDS)
        if job.error:
            raise job.error

    async def cancel(self, dataset_id: str) -> None:
        if job := self._jobs.get(dataset_id):
            await asyncio.to_thread(job.cancel, PATIENCE)

    async def close(self) -> None:
        await asyncio.gather(*map(self.cancel, self._jobs))
