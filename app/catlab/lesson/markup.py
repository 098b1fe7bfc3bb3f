"""Markdown and TeX as HTML and MathML, with each language's decimal sign."""

import re
from functools import cache, lru_cache
from unicodedata import normalize

from markdown_it import MarkdownIt
from math_core import LatexToMathML
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_RELATIONS, _SIGNS = ("=", r"\approx", ":=", r"\to"), ("+", "-")
_INLINE = re.compile(r'<span class="math inline">(.*?)</span>([.,:;?!)]*)')

_LAB_LINK = re.compile(r'<a href="/\?[^"]*from=([\w-]+)"')

# A symbol has the colour of its marks. \mathit{b} is a b that means something else.
_LETTERS = {"x": "xX", "w": "wW", "b": "b", "z": "zZ", "yhat": "ŷaA", "y": "yY", "loss": "LJ"}
_TONES = {letter: tone for tone, letters in _LETTERS.items() for letter in letters}
_SLOPES = ("dw", "db", "dz", "da", "dW", "dZ", "dA")
_SYMBOL = re.compile(r"<mi>(\w+)</mi>")
# Safari floats an accent far above its letter, so the font has ŷ as one italic glyph.
_Y_HAT = re.compile(r'<mover accent="true"><mi>y</mi><mo[^>]*>ˆ</mo></mover>')


def symbol_tone(symbol: str) -> str | None:
    is_slope = normalize("NFKC", symbol) in _SLOPES  # MathML spells them in italic letters
    return "slope" if is_slope else _TONES.get(symbol)


def _coloured(symbol: re.Match[str]) -> str:
    tone = symbol_tone(symbol[1])
    return f'<mi class="tone-{tone}">{symbol[1]}</mi>' if tone else symbol[0]


def macros(language: str) -> dict[str, str]:
    slopes = {name: rf"\mathit{{{name}}}" for name in _SLOPES}
    # Where the comma is the decimal sign, a semicolon separates numbers.
    return slopes | {"sep": r";\," if language == "ru" else r",\,", "T": r"\mathrm{T}"}


@cache
def _converter(language: str) -> LatexToMathML:
    return LatexToMathML(macros=macros(language))


def decimal_sign(text: str, language: str) -> str:
    return re.sub(r"(?<=\d)\.(?=\d)", ",", text) if language == "ru" else text


@lru_cache(maxsize=4096)
def mathml(tex: str, language: str, *, large: bool = False) -> str:
    markup = _converter(language).convert_with_local_state(tex, displaystyle=large)
    markup = markup.replace(' display="block"', ' displaystyle="true"')
    markup = _SYMBOL.sub(_coloured, _Y_HAT.sub("<mi>ŷ</mi>", markup))
    return re.sub("<mn>[^<]*", lambda number: decimal_sign(number[0], language), markup)


def _split(tex: str, before: tuple[str, ...]) -> list[str]:
    """Cut before these operators wherever they stand between spaces, outside all brackets."""
    pieces, depth = [""], 0
    for word in tex.split():
        if word in before and not depth and pieces[-1] not in ("", "{} "):
            pieces.append("{} ")
        pieces[-1] += word + " "
        depth += sum(map(word.count, ("{", "(", "[", r"\begin")))
        depth -= sum(map(word.count, ("}", ")", "]", r"\end")))
    return pieces


def formula(tex: str, language: str) -> str:
    """A formula on its own line, in pieces that can wrap on a phone."""
    sides = (
        "".join(mathml(piece, language, large=True) for piece in _split(side, _SIGNS))
        for side in _split(tex, _RELATIONS)
    )
    return f'<span class="formula">{"".join(f"<span>{side}</span>" for side in sides)}</span>'


@cache
def _markdown(language: str) -> MarkdownIt:
    def render(tex: str, options: dict[str, bool]) -> str:
        return (formula if options["display_mode"] else mathml)(tex, language)

    parser = MarkdownIt("commonmark", {"html": False}).use(deflist_plugin)
    parser.use(dollarmath_plugin, renderer=render, allow_labels=False)
    for name in ("lab", "real"):
        parser.use(container_plugin, name)
    return parser


def _keep_punctuation(html: str) -> str:
    """A comma must not wrap away from the formula before it."""
    return _INLINE.sub(r'<span class="inline-formula">\1\2</span>', html)


def block(text: str, language: str) -> str:
    """Each link to the lab gets an id, to which the lab's way back leads."""
    html = _keep_punctuation(_markdown(language).render(text))
    return _LAB_LINK.sub(r'\g<0> id="lab-\1"', html)


@lru_cache(maxsize=1024)
def inline(text: str, language: str) -> str:
    return _keep_punctuation(_markdown(language).renderInline(text))
