"""The open classes. Each change that should survive a restart is stored before it is shown."""

import secrets
import time
from dataclasses import asdict, replace

from catlab.core.history import Record
from catlab.core.recipe import Recipe
from catlab.errors import ConflictError, NotFoundError
from catlab.live.room import MAX_WALL, Room
from catlab.live.run import Run
from catlab.live.runs import HOST, Runs
from catlab.store.runs import Plan

CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike
CODE_LENGTH = 6
MAX_ROOMS = 50
# A Russian keyboard types letters that look the same as the ones on the screen.
LOOKALIKES = str.maketrans("АВСЕНКМРТУХ", "ABCEHKMPTYX", " -")


class Rooms:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._store = runs.home.rooms
        self._lane = runs.host.requests
        self._rooms: dict[str, Room] = {}
        runs.in_class = lambda run: bool(self.showing(run))

    def all(self) -> list[Room]:
        return list(self._rooms.values())

    def find(self, typed: str) -> Room | None:
        return self._rooms.get(typed.upper().translate(LOOKALIKES))

    def showing(self, run: Run) -> list[Room]:
        return [room for room in self._rooms.values() if room.run is run]

    async def restore(self) -> None:
        for code, state in self._store.all().items():
            try:
                run = await self._runs.get(state["run"], HOST)
            except NotFoundError:  # it never left step 0, so only the room remembers it
                recipe = Recipe(**state["recipe"])
                plan = Plan(
                    state["run"], state["dataset"], "", recipe, None, time.time(), state["steps"]
                )
                run = await self._runs.open(HOST, plan, Record([(0, state["alpha"])]))
            room = self._rooms[code] = Room(code, run)
            room.chapter, room.address = state["chapter"], state["address"]
            room.wall = {photo.id: photo for photo in self._store.wall(code)}
            room.announce()

    async def start(self, run: Run) -> Room:
        if len(self._rooms) >= MAX_ROOMS:
            raise ConflictError("Too many classes are open. End one first.")
        room = Room("".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH)), run)
        await self.save(room)
        self._rooms[room.code] = room
        return room

    async def save(self, room: Room) -> None:
        run = room.run
        state = {
            "run": run.id,
            "dataset": run.dataset.id,
            "recipe": asdict(run.plan.recipe),
            "alpha": run.history.record.alpha_at(0),
            "steps": run.plan.steps,
            "chapter": room.chapter,
            "address": room.address,
        }
        await self._lane.run(self._store.save, room.code, state)

    async def hand_over(self, run: Run, successor: Run) -> None:
        """After a reset or a branch, the class follows the teacher to the new run."""
        for room in self.showing(run):
            if successor is not run or not run.history.reached:
                room.show(successor)
                await self.save(room)

    async def approve(self, room: Room, photo_id: str, label: int | None) -> None:
        photo = room.photo(photo_id)
        if photo_id not in room.wall and len(room.wall) >= MAX_WALL:
            raise ConflictError("The wall is full: it holds {most} photos.", most=MAX_WALL)
        photo = replace(photo, label=photo.label if label is None else label)
        await self._lane.run(self._store.hang, room.code, photo)
        room.offers.pop(photo_id, None)
        room.wall[photo_id] = photo

    async def discard(self, room: Room, photo_id: str) -> None:
        if room.photo(photo_id).id in room.wall:
            await self._lane.run(self._store.take_down, photo_id)
        room.offers.pop(photo_id, None)
        room.wall.pop(photo_id, None)

    async def end(self, room: Room) -> None:
        await self._lane.run(self._store.delete, room.code)
        self._rooms.pop(room.code, None)
        room.end()
