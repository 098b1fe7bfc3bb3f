"""The kinds of question: how each is asked for, made and marked."""

import html
import json
import math
import secrets
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, StringConstraints, ValidationError

from catlab.core.examples import Picture
from catlab.core.history import trained
from catlab.core.recipe import check_alpha
from catlab.data.pictures.render import png
from catlab.errors import InputError
from catlab.i18n import LANGUAGES, N_, translator
from catlab.lesson.answers import read_answer
from catlab.lesson.checks import Check, make_check
from catlab.lesson.figure_questions import FIGURE_QUESTIONS, figure_check
from catlab.lesson.figures.catalogue import FIGURES
from catlab.lesson.sheet import Sheet
from catlab.lesson.why import why_question
from catlab.live.classroom.poll import Given, Outcome, Poll, Prompt, Words
from catlab.live.classroom.privacy import private_sources
from catlab.live.classroom.report_csv import plain
from catlab.live.runs import race
from catlab.live.runs.protocol import encoded
from catlab.live.runs.run import Run
from catlab.live.runs.snapshot import Snapshot
from catlab.web.context import Body
from catlab.web.picture_body import PictureBody

FALLS, ZIGZAGS, SPIKES = range(3)
FORECASTS = (N_("Fall at every step"), N_("Zigzag"), N_("Spike to more than twice its start"))
FORECAST_STEPS = 200
MAX_OPTIONS = 6

Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]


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


class WhyQuestion(Body):
    """A chapter's “why” question, with its options shuffled."""

    kind: Literal["why"]
    chapter: int


class FigureQuestion(Body):
    """A number to work out from a figure's inputs. Answers count as a self-check's do."""

    kind: Literal["figure"]
    figure: str = Field(description=f"One of: {', '.join(FIGURE_QUESTIONS)}.")
    inputs: dict[str, float | list[float]] = Field({}, description="As for the figure's own route.")


class TypedQuestion(Body):
    """The teacher's own: with `options`, of which one may be `right`, or with a `number`."""

    kind: Literal["typed"]
    text: Line
    options: list[Line] = Field([])
    right: int | None = Field(None, description="A place in `options`, from 0.")
    number: str | None = None


Question = Annotated[
    PictureQuestion | AlphaQuestion | CheckQuestion | WhyQuestion | FigureQuestion | TypedQuestion,
    Field(discriminator="kind"),
]


def _each(words: Callable[[str], str]) -> Words:
    return {language: words(language) for language in LANGUAGES}


def _said(text: str, **values: object) -> Words:
    return _each(lambda language: translator(language)(text).format(**values))


def _same(text: str) -> Words:
    return dict.fromkeys(LANGUAGES, text)


def verdict_on(picture: Picture, run: Run, at: Snapshot) -> Outcome:
    return {"p": at.predictor(run.classes).predict(picture).p, "step": at.step}


def _about_picture(given: Picture | None, run: Run, at: Snapshot) -> Poll:
    learner = run.learner
    if given is None:
        examples = learner.test if len(learner.test) else learner.problem.train
        row = secrets.randbelow(len(examples))
        shown, right = learner.sight.example(examples, row), int(examples.labels[row])
    else:
        shown, right = given, None
    return Poll(
        "picture",
        _said(N_("What is in this picture?")),
        {"picture": encoded(png(shown.pixels)), "classes": run.classes},
        {"right": right, **verdict_on(shown, run, at)},
        _class_names(run.classes),
        # Given pixels too: the lab takes them from the dataset, or from w.
        sources=private_sources(run),
        subject=(run, shown),
    )


def _class_names(classes: tuple[str, str]) -> list[Words]:
    if set(classes) != {"cat", "non-cat"}:
        return [*map(_same, classes)]
    return [_said(N_("cat") if name == "cat" else N_("not cat")) for name in classes]


def _about_alpha(question: AlphaQuestion, run: Run) -> Poll:
    check_alpha(question.alpha)
    learner = run.learner
    steps = race.affordable_steps(learner, FORECAST_STEPS)
    record = trained(learner, question.alpha, steps).record
    J = record.costs[0]
    right = FALLS if (np.diff(J) <= 1e-12).all() else ZIGZAGS
    if record.overflowed or J.max() > 2 * J[0]:
        right = SPIKES
    return Poll(
        "alpha",
        _each(lambda language: f"α = {Sheet(language).plain(question.alpha, 9)}"),
        {"alpha": question.alpha},
        {"right": right, "curve": J.round(3).tolist()},
        [_said(forecast) for forecast in FORECASTS],
    )


def _about_check(chapter: int, seed: int) -> Poll:
    check = make_check(chapter, seed)
    return Poll(
        "check",
        _said(N_("Chapter {number}, self-check"), number=chapter),
        {"chapter": chapter, "html": _each(check.question_html)},
        {"right": 1, "html": _each(check.solution_html)},
        seed=seed,
    )


def _about_why(chapter: int, seed: int) -> Poll:
    why = {language: why_question(chapter, language, seed) for language in LANGUAGES}
    right, places = why["en"].right, range(len(why["en"].options))
    options = [{lang: one.options[i].html for lang, one in why.items()} for i in places]
    replies = [{lang: one.options[i].answer_html for lang, one in why.items()} for i in places]
    asked = {language: one.question_html for language, one in why.items()}
    return Poll(
        "why",
        {language: plain(text) for language, text in asked.items()},
        {"chapter": chapter, "html": asked, "options": options},
        {"right": right, "html": replies[right]},
        [{language: plain(text) for language, text in option.items()} for option in options],
        {str(i): replies[i] for i in places if i != right},
    )


def _figure_check(name: str, inputs: dict[str, Any], sheet: Sheet) -> Check:
    if name not in FIGURE_QUESTIONS:
        raise InputError("This figure has no number to ask for.")
    try:
        given = FIGURES[name].inputs.model_validate(inputs)
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        raise InputError("The figure does not take this value of {field}.", field=field) from error
    return figure_check(name, given, sheet)


def _about_figure(question: FigureQuestion) -> Poll:
    sheets = {language: Sheet(language) for language in LANGUAGES}
    asked = {
        language: _figure_check(question.figure, question.inputs, sheet).question_html(language)
        for language, sheet in sheets.items()
    }
    return Poll(
        "figure",
        {language: plain(text.partition("</p>")[0]) for language, text in asked.items()},
        {"figure": question.figure, "html": asked},
        {"right": 1, "html": {language: sheet.html for language, sheet in sheets.items()}},
    )


def _typed(question: TypedQuestion) -> Poll:
    options, title = question.options, _same(question.text)
    prompt: Prompt = {"text": question.text}
    if question.number is not None and not options:
        read_answer(question.number)
        said = _said(N_("The answer: {number}"), number=html.escape(question.number))
        return Poll("typed", title, prompt, {"right": 1, "html": said})
    if question.number is not None or not 2 <= len(options) <= MAX_OPTIONS:
        raise InputError(
            "Give 2 to {most} choices, or none and the number that is the answer.", most=MAX_OPTIONS
        )
    if question.right not in (None, *range(len(options))):
        raise InputError("The right answer must be one of the choices.")
    prompt["options"] = [_same(html.escape(option)) for option in options]
    return Poll("typed", title, prompt, {"right": question.right}, [*map(_same, options)])


def make_poll(question: Question, picture: Picture | None, run: Run, at: Snapshot) -> Poll:
    seed = secrets.randbelow(1_000_000)
    match question:
        case PictureQuestion():
            return _about_picture(picture, run, at)
        case AlphaQuestion():
            return _about_alpha(question, run)
        case CheckQuestion():
            return _about_check(question.chapter, seed)
        case WhyQuestion():
            return _about_why(question.chapter, seed)
        case FigureQuestion():
            return _about_figure(question)
        case TypedQuestion():
            return _typed(question)


@lru_cache(maxsize=64)  # a whole class is marked against the same one
def _check_of(request: str, seed: int) -> Check:
    asked = json.loads(request)
    if asked["kind"] == "check":
        return make_check(asked["chapter"], seed)
    return _figure_check(asked["figure"], asked["inputs"], Sheet("en"))


def mark(poll: Poll, text: str) -> Given:
    """A slip that nobody has made before joins the poll's."""
    asked = poll.asked
    if poll.choices:
        if text not in map(str, range(len(poll.choices))):
            raise InputError("Choose one of the answers on offer.")
        return Given(text, int(text), slip=text if text in poll.slips else "")
    if poll.kind == "typed":
        right = read_answer(asked["number"]).value
        readings = [read_answer(text, whole=whole).value for whole in (False, True)]
        matching = [value for value in readings if math.isclose(value, right)]
        return Given(text, int(bool(matching)), (matching or readings)[0])
    check = _check_of(json.dumps(asked), poll.seed)
    slip = check.slip_of(text)
    if slip and slip.text not in poll.slips:
        poll.slips[slip.text] = _each(slip.html)
    number = read_answer(text, whole=check.exercise.kind == "whole").value
    return Given(text, int(check.is_right(text)), number, slip.text if slip else "")
