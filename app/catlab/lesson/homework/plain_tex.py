"""Formulas as TeX that any MathJax reads, for sites whose HTML cleaning may drop MathML."""

import re
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from catlab.lesson import markup
from catlab.lesson.sheet import Sheet


def formula(tex: str, language: str) -> str:
    macros = markup.macros(language)
    tex = re.sub(r"\\\\|\\([A-Za-z]+)", lambda command: macros.get(command[1], command[0]), tex)
    # TeX puts a space after a comma that is not in braces.
    tex = re.sub(r"\d\.\d", lambda m: markup.decimal_sign(m[0], language).replace(",", "{,}"), tex)
    return rf"\({escape(tex, quote=False)}\)"


@cache
def _markdown(language: str) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin)
    parser.add_render_rule(
        "math_inline", lambda _, tokens, place, *__: formula(tokens[place].content, language)
    )
    return parser


def inline(text: str, language: str) -> str:
    return str(_markdown(language).renderInline(text))


class PlainTexSheet(Sheet):
    def line(self, key: str, label: str, tex: str, **values: object) -> None:
        heading = f"{self._inline(label, **values)}<br>" if label else ""
        self._add("p", "line", key, heading + formula(rf"\displaystyle {tex}", self.language))

    def _inline(self, text: str, **values: object) -> str:
        return inline(self.words(text, **values), self.language)

    def _add(self, tag: str, kind: str, key: str, html: str) -> None:
        self._parts.append(f"<{tag}>{html}</{tag}>")
