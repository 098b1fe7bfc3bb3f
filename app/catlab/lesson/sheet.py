"""A worked calculation in one language: what a figure or a self-check's solution shows."""

import re
from collections.abc import Iterable, Sequence

from catlab.i18n import translator
from catlab.lesson import markup
from catlab.lesson.charts import Axis, Chart, Mark
from catlab.lesson.numbers import num


class Sheet:
    """Texts are catalogue keys, and may hold $TeX$. A `key` names a line in the page."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.charts: list[Chart] = []
        self.stage: dict[str, object] = {}  # for what is neither a formula nor a chart
        self._parts: list[str] = []
        self._phase = ""

    @property
    def html(self) -> str:
        return "".join(self._parts)

    def words(self, text: str, **values: object) -> str:
        """Translated and filled in. Braces that name no value are TeX's own."""
        translated = translator(self.language)(text)
        return re.sub(r"\{(\w+)\}", lambda name: str(values.get(name[1], name[0])), translated)

    def plain(self, value: float, decimals: int = 3) -> str:
        """A number for a label, where there is no TeX."""
        text = f"{round(value, decimals) + 0.0:.{decimals}f}".rstrip("0").rstrip(".")
        return markup.decimal_sign(text.replace("-", "−"), self.language)

    def phase(self, number: int) -> None:
        """What follows is lit when the reader steps to this phase."""
        self._phase = f' data-phase="{number}"'

    def say(self, key: str, text: str, **values: object) -> None:
        self._add("p", "said", key, self._inline(text, **values))

    def line(self, key: str, label: str, tex: str, **values: object) -> None:
        heading = f'<span class="line-label">{self._inline(label, **values)}</span>'
        self._add("p", "line", key, (heading if label else "") + markup.formula(tex, self.language))

    def table(self, key: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """The first cell of each row is its heading."""
        html = "<tr>" + "".join(f'<th scope="col">{self._inline(cell)}</th>' for cell in head)
        for first, *cells in rows:
            html += f'<tr><th scope="row">{self._inline(first)}</th>'
            html += "".join(f"<td>{self._inline(cell)}</td>" for cell in cells)
        self._add("table", "numbers", key, html)

    def chart(self, title: str, x: Axis, y: Axis, *marks: Mark) -> None:
        self.charts.append({"title": self.words(title), "x": x, "y": y, "marks": list(marks)})

    def _inline(self, text: str, **values: object) -> str:
        return markup.inline(self.words(text, **values), self.language)

    def _add(self, tag: str, kind: str, key: str, html: str) -> None:
        self._parts.append(f'<{tag} class="{kind}" data-line="{key}"{self._phase}>{html}</{tag}>')


def cells(*values: float, decimals: int = 3) -> list[str]:
    return [f"${num(value, decimals)}$" for value in values]
