"""The report as a file for a spreadsheet of one language."""

import csv
import html
import io
import re
from functools import lru_cache

from catlab.i18n import N_, translator
from catlab.live.classroom.poll import Given, Poll
from catlab.live.classroom.report import Student

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec "
MONTHS += "янв фев мар апр май мая июн июл авг сен окт ноя дек"
# What starts with a letter and is still not text to a spreadsheet: May 5, TRUE.
_VALUE = re.compile(rf"({'|'.join(MONTHS.split())})\w*\W*\d|(true|false|истина|ложь)$", re.I)
_FRACTION = re.compile(r"<mfrac>(<(\w+)[^>]*>.*?</\2>)")
_POWER = re.compile(r"<msup>(<(\w+)[^>]*>.*?</\2>)")


@lru_cache(maxsize=256)
def plain(markup: str) -> str:
    """The lesson's HTML as a line of text."""
    markup = _POWER.sub(r"\1^", _FRACTION.sub(r"\1/", markup))
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from making a formula, a number or a date of it."""
    return f"'{cell}" if cell and (not cell[0].isalpha() or _VALUE.match(cell)) else cell


def _cells(poll: Poll, given: Given | None, language: str) -> list[str]:
    if given is None:
        return ["", "", ""]
    if given.number is None:
        answer = as_text(poll.choices[given.choice][language])
    else:
        answer = f"{given.number:.12g}".replace(".", "," if language == "ru" else ".")
    right = poll.is_right(given)
    slip = as_text(plain(poll.slips[given.slip][language])) if given.slip else ""
    return ["" if right is None else str(int(right)), answer, slip]


def report_csv(students: dict[str, Student], polls: list[Poll], language: str) -> bytes:
    _ = translator(language)
    head = [_(N_("Student")), _(N_("Right answers")), _(N_("Questions answered"))]
    for i, poll in enumerate(polls, 1):
        question = _(N_("Question {number}")).format(number=i)
        parts = (poll.title[language], _(N_("answer")), _(N_("slip")))
        head += [f"{question}: {part}" for part in parts]
    rows = [head]
    for device, student in sorted(students.items(), key=lambda item: item[1].number):
        cells = [_cells(poll, poll.answers.get(device), language) for poll in polls]
        name = as_text(student.name) or _(N_("Student {number}")).format(number=student.number)
        right = sum(mark == "1" for mark, _answer, _slip in cells)
        answered = sum(device in poll.answers for poll in polls)
        rows.append([name, str(right), str(answered), *(cell for three in cells for cell in three)])
    # A quoted name at the start of its line stays one cell even under the other separator.
    file = io.StringIO()
    separator = ";" if language == "ru" else ","
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel guesses a code page
