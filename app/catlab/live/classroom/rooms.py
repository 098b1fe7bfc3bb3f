"""The open classes. Each change that should survive a restart is stored before it is answered."""

import asyncio
import base64
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from typing import Any
from weakref import WeakKeyDictionary

from catlab.core.history import Record
from catlab.core.recipe import DEFAULT_STEPS, Recipe
from catlab.errors import CatlabError, ConflictError, DamagedError, NotFoundError
from catlab.live.classroom.privacy import Shown
from catlab.live.classroom.room import Room
from catlab.live.runs.protocol import encoded
from catlab.live.runs.registry import Runs
from catlab.live.runs.run import Run
from catlab.live.workers import HOST
from catlab.store.damage import decoding
from catlab.store.datasets import DRAWN
from catlab.store.model_file import decode_model, encode_model
from catlab.store.runs import Plan

CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike
CODE_LENGTH = 6
MAX_ROOMS = 50
STEPS_AFTER_BRANCH = 500  # so that a branch from the last step has somewhere to go
# A Russian keyboard types letters that look the same as the ones on the screen.
LOOKALIKES = str.maketrans("АВСЕНКМРТУХ", "ABCEHKMPTYX", " -")


def _first_step(state: dict[str, Any]) -> tuple[Plan, Record]:
    """A class's run at step 0, from the room's own memory of it."""
    initial = state["initial"] and decode_model(base64.b64decode(state["initial"]))
    recipe = Recipe(**state["recipe"])
    plan = Plan(state["run"], state["dataset"], "", recipe, initial, time.time(), state["steps"])
    return plan, Record([(0, float(state["alpha"]))])


class Rooms:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._store = runs.home.rooms
        self._work = runs.pools.work
        self._rooms: dict[str, Room] = {}
        self._lock = asyncio.Lock()
        self._room_of: WeakKeyDictionary[Run, Room] = WeakKeyDictionary()  # guests' branches
        runs.on_branch = self._inherit
        runs.on_hand_over = self._hand_over
        runs.in_class = lambda run: bool(self.showing(run))

    def all(self) -> list[Room]:
        return list(self._rooms.values())

    def find(self, typed: str) -> Room | None:
        return self._rooms.get(typed.upper().translate(LOOKALIKES))

    def showing(self, run: Run) -> list[Room]:
        return [room for room in self._rooms.values() if room.run is run]

    async def restore(self) -> None:
        for code in self._store.codes():
            try:
                await self._reopen(code)
            except CatlabError as error:
                self._runs.home.notices.add(error)

    async def _reopen(self, code: str) -> None:
        """Whatever else is damaged, the class keeps its code and its wall."""
        try:
            state = self._store.state(code)
            with decoding():
                plan, record = _first_step(state)
                chapter, address = state["chapter"], state["address"]
                shown = Shown(state.get("shown", ()))
                named, kept = state.get("photo_classes"), dict(state.get("kept_wall", {}))
                asked = str(state.get("question"))
        except DamagedError:
            self._runs.home.notices.add(
                DamagedError(
                    "The saved state of class {code} was damaged, so it shows a new run.", code=code
                )
            )
            room = Room(code, await self._new_run())
            room.report.load(self._runs.home)
            with suppress(CatlabError):  # or every start would report it again
                await self._write(room)
        else:
            room = Room(code, await self._run_of(plan, record))
            room.chapter, room.slide, room.address = chapter, state.get("slide"), address
            room.photos.named, room.photos.kept = named and tuple(named), kept
            room.report.load(self._runs.home)
            room.poll = room.report.polls.get(asked)
            room.permit(shown)
        self._rooms[code] = room
        room.photos.wall = {photo.id: photo for photo in self._store.wall(code)}
        room.announce()

    async def _run_of(self, plan: Plan, first_step: Record) -> Run:
        with suppress(CatlabError):
            return await self._runs.get(plan.id, HOST)
        try:  # it was not worth keeping yet, or its saved copy is damaged
            return await self._runs.open(HOST, plan, first_step)
        except CatlabError as error:
            self._runs.home.notices.add(error)
            return await self._new_run()

    async def _new_run(self) -> Run:
        drawn = self._runs.home.datasets.named(DRAWN)
        return await self._runs.create(HOST, drawn, Recipe(), None, DEFAULT_STEPS)

    async def start(self, run: Run, *, unless_open: bool = False) -> Room:
        async with self._lock:
            if unless_open and self._rooms:
                return self.all()[-1]
            if len(self._rooms) >= MAX_ROOMS:
                raise ConflictError("Too many classes are open. End one first.")
            room = Room("".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH)), run)
            await self._write(room)
            self._rooms[room.code] = room
            return room

    @asynccontextmanager
    async def changing(self, room: Room) -> AsyncIterator[None]:
        """Changes take turns, so that the disk and the screen end up agreeing."""
        async with self._lock:
            if room.code not in self._rooms:
                raise NotFoundError("There is no class with this code. It may have ended.")
            yield

    async def save(self, room: Room) -> None:
        async with self.changing(room):
            await self._write(room)

    async def _write(self, room: Room) -> None:
        run = room.run
        state = {
            "run": run.id,
            "dataset": run.dataset.id,
            "recipe": asdict(run.plan.recipe),
            "initial": run.plan.initial and encoded(encode_model(run.plan.initial)),
            "alpha": run.alpha_at(0),
            "steps": run.plan.steps,
            "chapter": room.chapter,
            "slide": room.slide,
            "address": room.address,
            "question": room.poll and room.poll.id,
            "shown": sorted(room.shown.sources),
            "photo_classes": room.photos.named,
            "kept_wall": room.photos.kept,
        }
        await self._work(self._store.save, room.code, state)

    async def _hand_over(self, run: Run, successor: Run) -> None:
        """After a reset or a branch, the class follows the teacher to the new run."""
        for room in self.showing(run):
            if successor is not run or not run.reached:
                room.show(successor)
                with suppress(CatlabError):  # a full disk must not stop the lesson
                    await self.save(room)

    async def disclose(self, room: Room, sources: set[str]) -> None:
        room.permit(Shown(room.shown.sources | sources))
        with suppress(CatlabError):  # unsaved, they are merely private again after a restart
            await self.save(room)

    async def conceal(self, room: Room) -> None:
        room.permit(Shown())
        self._end_lapsed_branches(room)
        await self.save(room)

    async def branch(self, room: Room, owner: str, step: int | None, alpha: float) -> Run:
        """A student's own run, which lasts while the class is open and may see its pictures."""
        room.shown.require(room.run, owner)
        step = room.run.step if step is None else step
        branch = await self._runs.branch(room.run, owner, step, alpha)
        self._adopt(room, branch)
        branch.play_at_least(STEPS_AFTER_BRANCH)
        return branch

    def _inherit(self, run: Run, branch: Run) -> None:
        if room := self._room_of.get(run):
            self._adopt(room, branch)

    def _adopt(self, room: Room, branch: Run) -> None:
        room.include(branch)
        if branch.owner != HOST:
            self._room_of[branch] = room
            self._end_lapsed_branches(room)  # the class may have changed while it was being made
            if branch.freed:
                raise NotFoundError("This run no longer exists. Start a new one.")

    def _end_lapsed_branches(self, room: Room) -> None:
        for branch in room.branches:
            allowed = room.code in self._rooms and room.shown.covers(branch)
            if not (allowed or branch.owner == HOST or branch.freed):
                self._runs.free(branch)

    async def end(self, room: Room) -> None:
        async with self.changing(room):
            await room.report.end()
            await self._work(self._store.delete, room.code)
            del self._rooms[room.code]
            room.end()
            self._end_lapsed_branches(room)
