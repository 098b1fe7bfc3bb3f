"""Chapters, read from text/<language>/ and rendered when first asked for."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from catlab.lesson import markup

TEXT = Path(__file__).parent / "text"
CHAPTERS = tuple(sorted(int(file.stem) for file in TEXT.glob("en/[0-9][0-9].md")))
_FIGURE = re.compile(r"^::: figure (\w+)\n(.*?)\n:::$", re.MULTILINE | re.DOTALL)
_LAB_LINKS = re.compile(r'<div class="lab">.*?</div>', re.DOTALL)
_SUMMARY = re.compile(r"^::: summary\n(.*?)\n:::$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Section:
    """One idea, with at most one figure. All but `figure` are HTML."""

    heading: str
    before: str
    figure: str = ""
    caption: str = ""
    after: str = ""

    @property
    def says_more(self) -> bool:
        """Whether the figure is followed by anything but links to the lab."""
        return bool(_LAB_LINKS.sub("", self.after).strip())


@dataclass(frozen=True)
class Cover:
    number: int
    title: str  # plain text
    lead: str


@dataclass(frozen=True)
class Chapter:
    cover: Cover
    sections: list[Section]
    summary: str


def _read(name: str, language: str) -> str:
    return (TEXT / language / f"{name}.md").read_text(encoding="utf-8")


@cache
def cover(number: int, language: str) -> Cover:
    title, lead, _ = _read(f"{number:02}", language).split("\n\n", 2)
    return Cover(number, title.removeprefix("# "), markup.inline(lead, language))


def _section(text: str, language: str) -> Section:
    heading, body = text.split("\n", 1)
    heading = markup.inline(heading, language)
    before, *rest = _FIGURE.split(body)
    if not rest:
        return Section(heading, markup.block(before, language))
    figure, caption, after = rest
    return Section(
        heading,
        markup.block(before, language),
        figure,
        markup.inline(caption, language),
        markup.block(after, language),
    )


@cache
def chapter(number: int, language: str) -> Chapter:
    body, summary, _ = _SUMMARY.split(_read(f"{number:02}", language))
    sections = [_section(text, language) for text in body.split("\n## ")[1:]]
    return Chapter(cover(number, language), sections, markup.inline(summary, language))


@cache
def glossary(language: str) -> str:
    return markup.block(_read("glossary", language), language)
