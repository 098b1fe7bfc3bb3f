"""Saving the host's runs as they move."""

import asyncio
import logging
import secrets
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from catlab.errors import StorageError
from catlab.live.runs.run import Run
from catlab.live.workers import HOST, Pools
from catlab.store.runs import RunStore, Version

log = logging.getLogger("catlab")


class Saved(NamedTuple):
    id: str  # the run's own, unless it had to be kept as a copy
    version: Version | None


def worth_keeping(run: Run) -> bool:
    """Merely opening the lab makes a run, so one counts once the host has put something in it."""
    return run.owner == HOST and bool(run.reached or run.plan.name or run.plan.initial)


class Autosave:
    def __init__(self, store: RunStore, pools: Pools) -> None:
        self.lock = asyncio.Lock()  # held to delete too, so that no save brings a run back
        self._store = store
        self._pools = pools
        self._saved: WeakKeyDictionary[Run, Saved] = WeakKeyDictionary()

    def loaded(self, run: Run) -> None:
        self._saved.setdefault(run, Saved(run.id, run.version()))

    def is_safe(self, run: Run) -> bool:
        """Whether nothing of it is left to save."""
        saved = self._saved.get(run)
        return not worth_keeping(run) or (saved is not None and saved.version == run.version())

    async def keep_name(self, run: Run) -> None:
        """Written even if unchanged here, since another catlab may have stored a different one."""
        async with self.lock:
            if (saved := self._saved.get(run)) and saved.version:
                self._saved[run] = Saved(saved.id, replace(saved.version, name=""))
        await self.keep(run, or_refuse=True)

    async def keep(self, run: Run, *, or_refuse: bool = False) -> None:
        """The run's frames show a failure until a later attempt works."""
        if self.is_safe(run):
            return
        async with self.lock:
            if self.is_safe(run) or run.freed:
                return
            was_unsaved = run.unsaved
            try:
                await self._save(run)
                run.unsaved = False
            except StorageError as error:
                run.unsaved = True
                if not was_unsaved:
                    log.warning("%s", error)
                if or_refuse:
                    raise
            finally:
                if run.unsaved != was_unsaved:
                    run.touch()

    async def _save(self, run: Run) -> None:
        shown, record = run.step, run.record()
        run_id, before = self._saved.get(run, Saved(run.id, None))
        plan = replace(run.plan, id=run_id)
        # If another catlab on this data folder has moved the run meanwhile, both versions stay.
        while not await self._pools.work(self._store.save, plan, record, shown, before):
            plan, before = replace(plan, id=secrets.token_hex(8)), None
        self._saved[run] = Saved(plan.id, Version.of(plan, record, shown))
