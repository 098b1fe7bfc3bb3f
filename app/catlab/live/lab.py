"""Everything alive in one server, and the chores that keep it so."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

from catlab.core.linalg import one_blas_thread
from catlab.errors import CatlabError
from catlab.live.broadcast import Feed
from catlab.live.classroom.rooms import Rooms
from catlab.live.held_pictures import HeldPictures
from catlab.live.imports import Imports
from catlab.live.jobs import Job
from catlab.live.runs.registry import Runs
from catlab.live.takes import Reels
from catlab.live.teach_it import Teaching
from catlab.store.datasets import DatasetEntry
from catlab.store.home import Home

HEARTBEAT_SECONDS = 5
SWEEP_SECONDS = 300

log = logging.getLogger("catlab")


class Lab:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.runs = Runs(home)
        self.pools = self.runs.pools
        self.work = self.pools.work
        self.rooms = Rooms(self.runs)
        self.teaching = Teaching(self.runs)
        self.imports = Imports(home.folder)
        self.reels = Reels()
        self.pictures = HeldPictures()
        self.download: Job[DatasetEntry] | None = None
        self.encoder_download: Job[None] | None = None

    def feeds(self) -> list[Feed]:
        runs = [
            feed
            for run in self.runs.live()
            for feed in (run.viewers.full_feed, run.viewers.light_feed)
        ]
        return runs + [room.feed for room in self.rooms.all()]

    def end_streams(self) -> None:
        """The server waits for open responses before it stops, so end them first."""
        for feed in self.feeds():
            feed.close()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        with one_blas_thread():
            try:
                await self.rooms.restore()
                self.home.runs.all()  # so that the first page already tells of a damaged one
            except CatlabError as error:
                self.home.notices.add(error)
            chores = asyncio.create_task(self._do_chores())
            try:
                yield
            finally:
                chores.cancel()
                await self.runs.close()
                self.imports.close()

    async def _do_chores(self) -> None:
        for second in count(1):
            await asyncio.sleep(1)
            if second % HEARTBEAT_SECONDS == 0:
                for feed in self.feeds():
                    feed.heartbeat()
            try:
                self.reels.tidy()
                self.pictures.tidy()
                await self.runs.tidy()
                await self.work(self.home.rooms.erase_ended)
                for room in self.rooms.all():
                    await room.report.save(self.home)  # what a full disk held back
                await self.teaching.tidy()
                if second % SWEEP_SECONDS == 2:
                    await self.work(self.imports.tidy)
                    await self.work(self.home.datasets.sweep)
            except CatlabError as error:
                log.warning("%s", error)
            except Exception:  # saving and heartbeats must outlive any one failure
                log.exception("A chore failed")
