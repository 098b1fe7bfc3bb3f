"""The teacher's questions to the class."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Request
from pydantic import Field

from catlab.core.examples import Picture
from catlab.core.history import trained
from catlab.core.recipe import check_alpha
from catlab.data.pictures.render import png
from catlab.errors import ConflictError, InputError
from catlab.i18n import LANGUAGES
from catlab.lesson.checks import make_check
from catlab.live.classroom.poll import Poll
from catlab.live.classroom.privacy import private_sources
from catlab.live.runs import race
from catlab.live.runs.protocol import encoded
from catlab.live.runs.run import Run
from catlab.live.runs.snapshot import Snapshot
from catlab.web.context import HOST_ONLY, Body, TheLab, TheRoom
from catlab.web.picture_body import PictureBody
from catlab.web.routes.teacher import RoomState, room_state

router = APIRouter(
    prefix="/api/rooms/{code}/question", tags=["class: teacher"], dependencies=HOST_ONLY
)

FALLS, ZIGZAGS, SPIKES = range(3)
FORECAST_STEPS = 200


class PictureQuestion(PictureBody):
    """Which class is this? Choose y = 0 or y = 1. The default is a random test picture."""

    kind: Literal["picture"]


class AlphaQuestion(Body):
    """What will this α do? The choices are: J falls, zigzags, or spikes to twice its start."""

    kind: Literal["alpha"]
    alpha: float


class CheckQuestion(Body):
    """A chapter's self-check. Answers count as 0 (wrong) or 1 (right)."""

    kind: Literal["check"]
    chapter: int


Question = Annotated[PictureQuestion | AlphaQuestion | CheckQuestion, Field(discriminator="kind")]


def _choice_of(count: int) -> Callable[[str], int]:
    def sort(text: str) -> int:
        if text not in map(str, range(count)):
            raise InputError("Choose one of the answers on offer.")
        return int(text)

    return sort


def _about_picture(given: Picture | None, run: Run, at: Snapshot) -> Poll:
    learner = run.learner
    if given is None:
        examples = learner.test if len(learner.test) else learner.problem.train
        row = secrets.randbelow(len(examples))
        shown, right = learner.sight.example(examples, row), int(examples.labels[row])
    else:
        shown, right = given, None
    p = at.predictor(run.classes).predict(shown).p
    picture = encoded(png(shown.pixels))
    return Poll(
        "picture",
        {"picture": picture, "classes": run.classes},
        {"right": right, "p": p},
        2,
        _choice_of(2),
        private_sources(run),  # given pixels too: the lab takes them from the dataset, or from w
    )


def _about_alpha(question: AlphaQuestion, run: Run) -> Poll:
    check_alpha(question.alpha)
    learner = run.learner
    steps = race.affordable_steps(learner, FORECAST_STEPS)
    record = trained(learner, question.alpha, steps).record
    J = record.costs[0]
    right = FALLS if (np.diff(J) <= 1e-12).all() else ZIGZAGS
    if record.overflowed or J.max() > 2 * J[0]:
        right = SPIKES
    curve = J.round(3).tolist()
    return Poll(
        "alpha", {"alpha": question.alpha}, {"right": right, "curve": curve}, 3, _choice_of(3)
    )


def _about_chapter(question: CheckQuestion) -> Poll:
    check = make_check(question.chapter, secrets.randbelow(1_000_000))
    return Poll(
        "check",
        {"html": {language: check.question_html(language) for language in LANGUAGES}},
        {"right": 1, "html": {language: check.solution_html(language) for language in LANGUAGES}},
        2,
        lambda text: int(check.is_right(text)),
    )


def _poll(question: Question, picture: Picture | None, run: Run, at: Snapshot) -> Poll:
    if isinstance(question, PictureQuestion):
        return _about_picture(picture, run, at)
    if isinstance(question, AlphaQuestion):
        return _about_alpha(question, run)
    return _about_chapter(question)


@router.put("")
async def ask_question(body: Question, room: TheRoom, lab: TheLab, request: Request) -> RoomState:
    """It replaces the last question."""
    run, picture = room.run, None
    if isinstance(body, PictureQuestion) and body.given:
        picture = await body.picture(run, lab)
    poll = await run.compute(partial(_poll, body, picture, run))
    if not room.shown.includes(poll.sources):
        raise ConflictError("These pictures are private. Show them on the Join tab first.")
    room.poll = poll
    room.announce()
    return room_state(room, request)


@router.post("/reveal")
async def reveal_answers(room: TheRoom, request: Request) -> RoomState:
    if room.poll is None:
        raise ConflictError("This question is closed.")
    room.poll.revealed = True
    room.announce()
    return room_state(room, request)


@router.delete("", status_code=204)
async def close_question(room: TheRoom) -> None:
    room.poll = None
    room.announce()
