"""Saving the host's runs as they move."""

import asyncio
import logging
import secrets
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from catlab.errors import StorageError
from catlab.live.lanes import HOST, Lane
from catlab.live.run import Run
from catlab.store.runs import RunStore

log = logging.getLogger("catlab")


class Saved(NamedTuple):
    id: str  # the run's own, unless it had to be kept as a copy
    reached: int
    version: object


def worth_keeping(run: Run) -> bool:
    return run.owner == HOST and run.history.reached > 0


def _version(run: Run) -> object:
    """Changes whenever there is something new to save."""
    record = run.history.record
    return (record.reached, record.overflowed, tuple(record.alphas), run.plan)


class Keeper:
    def __init__(self, store: RunStore, lane: Lane) -> None:
        self.lock = asyncio.Lock()  # held to delete too, so that no save brings a run back
        self._store = store
        self._lane = lane
        self._saved: WeakKeyDictionary[Run, Saved] = WeakKeyDictionary()

    def loaded(self, run: Run) -> None:
        self._saved.setdefault(run, Saved(run.id, run.history.reached, _version(run)))

    def is_safe(self, run: Run) -> bool:
        """Whether nothing of it is left to save."""
        saved = self._saved.get(run)
        return not worth_keeping(run) or (saved is not None and saved.version == _version(run))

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
        version, plan, record = _version(run), run.plan, run.history.record.copy()
        run_id, kept, _ = self._saved.get(run, Saved(run.id, -1, None))
        # If another catlab on this data folder has moved the run meanwhile, both versions stay.
        while not await self._lane.run(self._store.save, replace(plan, id=run_id), record, kept):
            run_id, kept = secrets.token_hex(8), -1
        self._saved[run] = Saved(run_id, record.reached, version)
