"""The lesson's pages, and the arithmetic behind its figures and self-checks."""

import math
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Request, Response, UploadFile
from fastapi.responses import HTMLResponse
from markupsafe import Markup
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core.linear.insights import as_neuron
from catlab.core.recipe import MAX_SEED, Recipe
from catlab.errors import NotFoundError
from catlab.lesson import chapters, loop_map, markup, source
from catlab.lesson.charts import Chart
from catlab.lesson.checks import make_check
from catlab.lesson.demo import Demo
from catlab.lesson.figure_questions import FIGURE_QUESTIONS
from catlab.lesson.figures import landscapes
from catlab.lesson.figures.catalogue import FIGURES
from catlab.lesson.figures.inputs import Inputs
from catlab.lesson.figures.pretrained import Seen, see
from catlab.lesson.sheet import Sheet
from catlab.lesson.why import why_question
from catlab.live.lab import Lab
from catlab.live.runs.protocol import encoded
from catlab.web.context import Body, TheLab
from catlab.web.language import language_of
from catlab.web.rendering import page, templates
from catlab.web.responses import picture_response, sends
from catlab.web.uploads import uploaded_picture

router = APIRouter(tags=["lesson"])

Seed = Annotated[int, Path(ge=0, le=MAX_SEED)]


class Shown(TypedDict):
    working: str  # HTML: the formulas with the numbers put in
    stage: str  # HTML: pictures and graphs
    charts: list[Chart]
    data: dict[str, Any]  # for figures whose pictures the browser lays out
    dataset: str | None


class Attempt(Body):
    answer: Annotated[str, Field(max_length=1000)]


class Question(TypedDict):
    question: str  # HTML


class Marked(TypedDict):
    right: bool
    slip: str  # HTML, like `solution`; empty unless the mistake is a usual one
    solution: str


class OwnPicture(TypedDict):
    pixels: str  # 64·64·3 bytes in base64


@cache  # keeps XᵀX alive between requests; there are two built-in datasets at most
def _named_demo(lab: Lab, name: str) -> Demo:
    return Demo(name, as_neuron(lab.runs.learners.get(lab.home.datasets.named(name), Recipe())))


@cache
def _macros(template: str, language: str) -> Any:
    helpers = {
        "tex": lambda tex: Markup(markup.mathml(tex, language)),
        "typed": partial(Sheet(language).plain, decimals=6),
        "angle": lambda dx, dy: round(math.degrees(math.atan2(dy, dx))),
        "good_start": dict(zip("wb", landscapes.GOOD_START, strict=True)),
    }
    return templates(language).get_template(f"lesson/{template}.html").make_module(helpers)


def _show(name: str, given: Inputs, language: str, demo: Demo | None = None) -> Shown:
    sheet = FIGURES[name].sheet(given, language, demo)
    dataset = demo.name if demo else None
    stage = getattr(_macros("stages", language), name, None)
    return {
        "working": sheet.html,
        "stage": str(stage(sheet.stage, dataset)) if stage else "",
        "charts": sheet.charts,
        "data": {} if stage else sheet.stage,
        "dataset": dataset,
    }


@cache
def _untouched(name: str, language: str, demo: Demo | None) -> Shown:
    return _show(name, FIGURES[name].inputs(), language, demo)


@cache
def _opening(name: str, language: str) -> dict[str, object]:
    """A figure as its page first shows it. Those that take time are filled in by the browser."""
    figure = FIGURES[name]
    controls = getattr(_macros("controls", language), name)(figure.fields())
    shown = None if figure.real or figure.slow else _untouched(name, language, None)
    return {"controls": controls, "shown": shown}


def _lesson_page(request: Request, template: str, **values: Any) -> Response:
    language = language_of(request)
    return page(
        request,
        f"lesson/{template}.html",
        covers={number: chapters.cover(number, language) for number in chapters.CHAPTERS},
        loop_map=loop_map,
        tex=lambda tex: Markup(markup.mathml(tex, language)),
        glossary=chapters.glossary(language),
        embedded="embedded" in request.query_params,
        **values,
    )


@router.get("/lesson", response_class=HTMLResponse)
def overview_page(request: Request) -> Response:
    return _lesson_page(request, "overview")


@router.get("/lesson/{number}", response_class=HTMLResponse)
def chapter_page(number: str, request: Request) -> Response:
    """A chapter. `?embedded` leaves out the navigation, and `?present` shows slides."""
    if number not in map(str, chapters.CHAPTERS):
        raise NotFoundError("The lesson has no such chapter.")
    language = language_of(request)
    chapter = chapters.chapter(int(number), language)
    names = [section.figure for section in chapter.sections if section.figure]
    figures = {name: _opening(name, language) for name in names}
    return _lesson_page(
        request,
        "chapter",
        chapter=chapter,
        figures=figures,
        why=why_question(int(number), language),
        askable_figures=FIGURE_QUESTIONS,
        source=source,
    )


def _add_figure_route(name: str) -> None:
    """One route a figure, so that OpenAPI states each one's inputs and their limits."""
    figure = FIGURES[name]

    async def work_out(given: Inputs, request: Request, lab: TheLab) -> Shown:
        def work() -> Shown:
            demo = _named_demo(lab, lab.home.datasets.default().name) if figure.real else None
            if demo and figure.encoded and lab.home.encoder.present:
                demo = replace(demo, encoder=lab.home.encoder.load())
            if given == figure.inputs():  # what every phone asks for as a chapter opens
                return _untouched(name, language_of(request), demo)
            return _show(name, given, language_of(request), demo)

        return await lab.pools.figure(work)

    work_out.__annotations__["given"] = figure.inputs
    router.post(f"/api/lesson/figures/{name}", name=f"{name}_figure")(work_out)


for _name in FIGURES:
    _add_figure_route(_name)


@router.get("/api/lesson/terrain")
async def cost_terrain(lab: TheLab) -> landscapes.Terrain:
    """Chapter 8's two landscapes: the squared error, then cross-entropy."""
    return await lab.pools.figure(landscapes.terrain)


@router.get("/api/lesson/pictures/{dataset}/{number}.png", **sends("image/png"))
async def lesson_picture(
    dataset: Literal["drawn", "classic"],
    number: int,
    lab: TheLab,
    scrambled: bool = False,
) -> Response:
    """A built-in picture, or the column that the wrong reshape puts in its place."""

    def work() -> Response:
        demo = _named_demo(lab, dataset)
        return picture_response(
            demo.scrambled(number) if scrambled else demo.learner.picture(number)
        )

    return await lab.pools.figure(work)


@router.post("/api/lesson/picture")
async def read_own_picture(file: UploadFile, lab: TheLab) -> OwnPicture:
    """A picture as the model would see it. It is not kept."""
    pixels = (await uploaded_picture(file, lab.pools)).pixels
    return {"pixels": encoded(pixels.tobytes())}


@router.post("/api/lesson/encoded")
async def encode_own_picture(file: UploadFile, lab: TheLab) -> Seen:
    """A picture's first maps and its features. It is not kept."""
    picture = await uploaded_picture(file, lab.pools)
    return await lab.pools.figure(lambda: see(lab.home.encoder.load(), picture.sharpest))


@router.get("/api/lesson/checks/{chapter}/{seed}")
async def ask_check(chapter: int, seed: Seed, request: Request) -> Question:
    return {"question": make_check(chapter, seed).question_html(language_of(request))}


@router.post("/api/lesson/checks/{chapter}/{seed}")
async def mark_check(chapter: int, seed: Seed, body: Attempt, request: Request) -> Marked:
    check, language = make_check(chapter, seed), language_of(request)
    return {
        "right": check.is_right(body.answer),
        "slip": check.slip_html(body.answer, language),
        "solution": check.solution_html(language),
    }
