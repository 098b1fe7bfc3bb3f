"""Leading a lesson: one screen leads, and any of the teacher's devices moves it through a plan."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache

from fastapi import Request
from pydantic import TypeAdapter

from catlab.errors import InputError, NotFoundError
from catlab.i18n import translator
from catlab.lesson.plan import READY, LessonPlan, Step, read_plan, ready_text
from catlab.live.classroom.room import Room
from catlab.live.lab import Lab
from catlab.store.lead import load_place, save_place
from catlab.web.routes import questions

OWN = "own"
_parsed = lru_cache(maxsize=8)(read_plan)
_QUESTION: TypeAdapter[questions.Question] = TypeAdapter(questions.Question)


def _question(step: Step) -> dict[str, object] | None:
    if step.kind == "ask":
        right = next((i for i, (_, right) in enumerate(step.options) if right), None)
        options = [text for text, _ in step.options]
        return {"kind": "typed", "text": step.title, "options": options, "right": right}
    return {"kind": step.kind, "chapter": step.chapter} if step.kind in ("why", "check") else None


class Leading:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._lock = asyncio.Lock()
        self.place = load_place(lab.home.folder)
        # What the leading screen last told of itself.
        self.run: str | None = None
        self.phase = self.last_phase = 0

    @property
    def room(self) -> Room | None:
        return next(reversed(self._lab.rooms.all()), None)

    @property
    def screen(self) -> str | None:
        """A screen leads for as long as its plan or its class lasts."""
        room = self.room
        lasts = self.place.plan or (room and room.code == self.place.room)
        return self.place.screen if lasts else None

    @property
    def asking(self) -> bool:
        """Whether this step's question still waits to be revealed."""
        poll = self.room.poll if self.room else None
        return poll is not None and poll.id == self.place.asked and not poll.revealed

    def text(self, name: str, language: str) -> str:
        if name in READY:
            return ready_text(name, language)
        if name == OWN and self.place.own_text:
            return self.place.own_text
        raise NotFoundError("There is no such plan.")

    def plan(self, name: str, language: str) -> LessonPlan:
        return _parsed(self.text(name, language), language)

    def current(self, language: str) -> LessonPlan | None:
        """None too if another version of catlab left a place that this one lacks."""
        try:
            plan = self.plan(self.place.plan or "", language)
        except (InputError, NotFoundError):
            return None
        return plan if 0 <= self.place.position < len(plan.steps) else None

    def lacks(self, step: Step, language: str) -> list[str]:
        home, _, lacking = self._lab.home, translator(language), []
        if step.dataset and not home.datasets.find(step.dataset):
            other = _("the dataset “{name}”").format(name=step.dataset)
            lacking.append(_("the real photos") if step.dataset == "classic" else other)
        if step.encoder and not home.encoder.present:
            lacking.append(_("the pretrained network"))
        return lacking

    def usable(self, step: Step) -> Step:
        return step.otherwise if step.otherwise and self.lacks(step, "en") else step

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """Changes take turns, and each is stored before it is answered."""
        async with self._lock:
            try:
                yield
            finally:
                await self._lab.work(save_place, self._lab.home.folder, self.place)

    def hand_to(self, screen: str | None) -> None:
        self.place.screen, self.place.room = screen, self.room.code if self.room else None

    async def press(self, by: int, language: str) -> None:
        """A question is revealed, and a figure goes through its phases, before the plan moves."""
        plan, room = self.current(language), self.room
        if by > 0 and room and self.asking:
            await questions.reveal(room, self._lab)
        elif 0 <= self.phase + by <= self.last_phase:
            self.phase += by
        elif plan and 0 <= self.place.position + by < len(plan.steps):
            await self._enter(self.place.plan or "", self.place.position + by, language)
        self.place.turn += 1

    async def jump(self, name: str, position: int, language: str) -> None:
        """After a jump elsewhere, the plan's questions are asked afresh."""
        if (name, position) != (self.place.plan, self.place.position):
            self.place.passed = {}
        await self._enter(name, position, language)

    async def _enter(self, name: str, position: int, language: str) -> None:
        steps, place, room = self.plan(name, language).steps, self.place, self.room
        if position >= len(steps):
            raise InputError("The plan has no such step.")
        if (name, position) != (place.plan, place.position) or not self.asking:
            await self._close_question()
            if room and (question := _question(self.usable(steps[position]))):
                if earlier := room.report.polls.get(place.passed.get(position, "")):
                    await questions.bring_back(earlier, room, self._lab)
                else:
                    await questions.ask(_QUESTION.validate_python(question), room, self._lab)
                if room.poll:
                    place.asked = place.passed[position] = room.poll.id
        self.hand_to(self.screen)
        place.plan, place.position = name, position
        place.arrival += 1
        place.turn += 1
        self.phase = self.last_phase = 0
        self.run = None  # or the remote's Play would start the last step's run, out of sight

    async def stop(self) -> None:
        await self._close_question()
        self.hand_to(self.screen)  # it goes on leading the class
        self.place.plan = None
        self.place.turn += 1

    async def _close_question(self) -> None:
        room = self.room
        if room and room.poll and room.poll.id == self.place.asked:
            await questions.close(room, self._lab)
        self.place.asked = None


async def leading_of(request: Request) -> Leading:
    """Made when first asked for, so that the lab starts without the lesson."""
    state = request.app.state
    if not hasattr(state, "leading"):
        state.leading = Leading(state.lab)
    leading: Leading = state.leading
    return leading
