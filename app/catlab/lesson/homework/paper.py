"""Printable sheets and their key: two files, so that no way of printing can mix them."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from catlab.core.recipe import MAX_SEED
from catlab.i18n import N_, translator
from catlab.lesson.chapters import cover
from catlab.lesson.checks import DECIMALS, NOISE, Check
from catlab.lesson.homework.variants import Homework
from catlab.lesson.sheet import Sheet
from catlab.lesson.why import Why, why_question
from catlab.templating import new_environment

PAGE_ROOM, WHY_ROOM = 20, 3  # in the heights of a numeric question
LETTERS = N_("ABCD")


@dataclass(frozen=True)
class Page:
    number: int
    checks: list[Check]
    whys: list[Why]


def page_of(homework: Homework, number: int, language: str) -> Page:
    """Every numeric question, then as many “why” questions as leave the variant on one page."""
    chapters, rng = list(homework.checks), Random(f"why {homework.seed} {number}")
    room = min(len(chapters), max(1, (PAGE_ROOM - len(chapters)) // WHY_ROOM))
    asked = sorted(rng.sample(chapters, room))
    whys = [why_question(chapter, language, rng.randrange(MAX_SEED)) for chapter in asked]
    return Page(number, homework.variant(number), whys)


def _written(value: float, language: str) -> str:
    """To two decimals. A tie is given both ways, as both are right."""
    sheet = Sheet(language)
    both = (sheet.plain(value + nudge, DECIMALS) for nudge in (-NOISE, NOISE))
    return " / ".join(dict.fromkeys(both))


@cache
def parts(language: str) -> Any:
    """The macros of homework/paper.html."""
    helpers = {
        "letters": translator(language)(LETTERS),
        "written": lambda value: _written(value, language),
        "title_of": lambda chapter: cover(chapter, language).title,
    }
    return new_environment(language).get_template("homework/paper.html").make_module(helpers)


@cache
def _styles() -> str:
    static = files("catlab.static")
    sheets = (static / "css" / name for name in ("lesson-math.css", "homework-paper.css"))
    font = b64encode((static / "fonts" / "stix-two-math.woff2").read_bytes()).decode()
    css = "".join(sheet.read_text("utf-8") for sheet in sheets)
    return css.replace("../fonts/stix-two-math.woff2", f"data:font/woff2;base64,{font}")


def _pages(homework: Homework, language: str) -> list[Page]:
    return [page_of(homework, number + 1, language) for number in range(homework.variants)]


def sheets(homework: Homework, language: str) -> str:
    return str(parts(language).sheets_file(homework, _pages(homework, language), _styles()))


def key(homework: Homework, language: str) -> str:
    return str(parts(language).key_file(homework, _pages(homework, language), _styles()))
