"""Each chapter's “why” question, read from text/<language>/why.md.

There a question is a heading, `## 5. Why …?`. An option is a line that starts with `+` if it is
right and `-` if not, and the indented line under it answers whoever chooses it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from catlab.errors import InputError
from catlab.lesson import markup

_QUESTION = re.compile(r"^## (\d+)\. (.+)\n((?:(?!## ).*\n)*)", re.MULTILINE)
_OPTION = re.compile(r"^([-+]) (.+)\n  (.+)", re.MULTILINE)


@dataclass(frozen=True)
class Option:
    html: str
    answer_html: str  # why it is right, or what is wrong with it


@dataclass(frozen=True)
class Why:
    question_html: str
    options: tuple[Option, ...]
    right: int  # a place in `options`


@cache
def _written(language: str) -> dict[int, tuple[str, str]]:
    text = (Path(__file__).parent / "text" / language / "why.md").read_text(encoding="utf-8")
    return {int(number): (asked, body) for number, asked, body in _QUESTION.findall(text)}


def why_question(
    chapter: int, language: str, seed: int = 0, inline: Callable[[str, str], str] = markup.inline
) -> Why:
    """The seed shuffles the options, and alike in every language."""
    if chapter not in _written(language):
        raise InputError("The lesson has no such chapter.")
    asked, body = _written(language)[chapter]
    found = _OPTION.findall(body)
    Random(f"{chapter} {seed}").shuffle(found)
    return Why(
        inline(asked, language),
        tuple(Option(*(inline(text, language) for text in texts)) for _, *texts in found),
        [sign for sign, *_ in found].index("+"),
    )
