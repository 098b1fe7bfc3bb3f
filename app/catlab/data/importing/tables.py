"""The rows of a CSV that name pictures of an import, and the header above them."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from catlab.data.importing import limits
from catlab.data.importing.kinds import PICTURE_SUFFIXES
from catlab.data.importing.sides import side_mentioned
from catlab.data.importing.sources import Entry
from catlab.data.names import Parts, fold, split_path, tidy
from catlab.errors import InputError, TooLargeError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1251", "cp1252"]
WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
DELIMITERS = ",;\t| "
SAMPLE = 300  # rows that show the delimiter and the column of names


@dataclass(frozen=True)
class Column:
    title: str  # empty in a table without a header
    cells: Sequence[str]


@dataclass(frozen=True)
class Table:
    name: str
    pictures: list[int]  # the picture of each row
    columns: list[Column]  # all but the pictures' names
    absent: list[str]  # files that it names, but the import lacks


def _has_suffix(cell: str) -> bool:
    stem, _, suffix = cell.rpartition(".")
    return bool(stem) and suffix.casefold() in PICTURE_SUFFIXES


def _key(cell: str) -> str:
    """A name without its folder, its extension, or the leading zeros that Excel drops."""
    name = fold(re.split(r"[/\\]", cell)[-1])
    stem = name.rpartition(".")[0] if _has_suffix(name) else name
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", stem)


def _shared(a: Sequence[str], b: Sequence[str]) -> int:
    pairs = zip(a, b, strict=False)
    return len(list(takewhile(lambda pair: fold(pair[0]) == fold(pair[1]), pairs)))


class Pictures:
    """Finds a picture by as much of its path as a table gives."""

    def __init__(self, paths: Sequence[Parts]) -> None:
        self.paths = paths
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, path in enumerate(paths):
            self._rows[_key(path[-1])].append(row)

    def knows(self, cell: str) -> bool:
        return bool(cell) and _key(cell) in self._rows

    def find(self, cell: str, table: Entry) -> int | None:
        written = split_path(cell)

        def fit(row: int) -> tuple[int, bool, bool, int]:
            path = self.paths[row]
            side = side_mentioned(table.parts[-1])
            return (
                _shared(written[-2::-1], path[-2::-1]),
                _shared(written[-1:], path[-1:]) == 1,
                side is not None and side in map(side_mentioned, path[:-1]),
                _shared(table.parts[:-1], path[:-1]),
            )

        def is_elsewhere(row: int) -> bool:
            """train/1.jpg is not test/1.jpg."""
            sides = [side_mentioned(p[-2]) for p in (written, self.paths[row]) if len(p) > 1]
            return len(set(sides) - {None}) > 1

        rows = self._rows.get(_key(cell), [])
        if len(written) > 1:
            rows = [row for row in rows if not is_elsewhere(row)]
        if len(rows) < 2:
            return rows[0] if rows else None
        best, second, *_ = sorted(rows, key=fit, reverse=True)
        if fit(best) == fit(second):
            raise InputError(
                "In {name}, “{cell}” may be {first} or {second}. Write the folder too.",
                name=table.name,
                cell=cell,
                first="/".join(self.paths[best]),
                second="/".join(self.paths[second]),
            )
        return best


def read_table(entry: Entry, pictures: Pictures) -> Table | None:
    """None if it is about something else."""
    text = _text(entry)
    readings = [_Reading(entry, text, delimiter, pictures) for delimiter in DELIMITERS]
    reading = max(readings, key=lambda reading: reading.strength)
    at = reading.at
    # Prose and bounding boxes are .txt too, and a number in them is no picture's name.
    if not any(reading.strength) or (entry.suffix == "txt" and not reading.strength[0]):
        return None
    rows = [row for row in reading.rows() if len(row) > at]
    found = [pictures.find(row[at], entry) if row[at] else None for row in rows]
    body = [row for row, picture in zip(rows, found, strict=True) if picture is not None]
    absent = [
        row[at]
        for row, picture in zip(rows, found, strict=True)
        if picture is None and _has_suffix(row[at])
    ]
    if not body:
        if len(absent) < 2 or entry.suffix == "txt":
            return None
        raise InputError(
            "{name} lists pictures, such as {picture}, but none of them is here.",
            name=entry.name,
            picture=absent[0],
        )
    cells = list(zip_longest(*body, fillvalue=""))
    header = _header(rows[: rows.index(body[0])], cells, at)
    columns = [
        Column(header[i] if i < len(header) else "", column)
        for i, column in enumerate(cells)
        if i != at and any(column)
    ]
    return Table(entry.name, [row for row in found if row is not None], columns, absent)


class _Reading:
    """A table cut at one delimiter. The right one leaves a column of pictures' names."""

    def __init__(self, entry: Entry, text: str, delimiter: str, pictures: Pictures) -> None:
        self._entry, self._text, self._delimiter = entry, text, delimiter
        lines = text.splitlines()
        sample = lines[:: len(lines) // SAMPLE + 1]
        rows = [row for line in sample for row in self._cut(line[:10_000]) if len(row) > 1]
        scores = [
            (sum(map(pictures.knows, cells)), sum(map(_has_suffix, cells)), at)
            for at, cells in enumerate(map(set, zip_longest(*rows, fillvalue="")))
        ]
        # Row numbers may look like names: prefer cells with extensions, then the later column.
        with_files = [score for score in scores if score[1] > 1]
        known, files, self.at = max(with_files or scores, default=(0, 0, 0))
        self.strength = (known if files else 0, known if known > 1 else 0, files)

    def rows(self) -> list[list[str]]:
        try:
            return self._cut(self._text)
        except csv.Error as error:
            raise InputError(
                "The file {name} is damaged or cut short.", name=self._entry.name
            ) from error

    def _cut(self, text: str) -> list[list[str]]:
        lines = io.StringIO(text, newline="")
        rows = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True)
        return [[tidy(" ".join(cell.split())) for cell in row] for row in rows]


def _text(entry: Entry) -> str:
    import chardet

    if entry.size > limits.MAX_TABLE_BYTES:
        limit = f"{limits.MAX_TABLE_BYTES / 1e6:g}"
        raise TooLargeError(
            "The file {name} is larger than {limit} MB.", name=entry.name, limit=limit
        )
    with entry.open() as stream:
        data = stream.read(limits.MAX_TABLE_BYTES)
    # File names and numbers would drown the few words that show the encoding.
    telling = b" ".join(dict.fromkeys(word for word in WORD.findall(data) if not word.isascii()))
    encoding = chardet.detect(telling, include_encodings=ENCODINGS)["encoding"]
    return data.decode(encoding or "utf-8", "replace").replace("\0", "")


def _header(above: list[list[str]], columns: Sequence[Sequence[str]], at: int) -> list[str]:
    """The nearest row above the pictures that is not a title, units or an absent picture."""
    values = [set(column) - {""} for column in columns]
    headers = []
    for row in reversed(above):
        is_data = _has_suffix(row[at]) or row[at][-1:].isdigit()
        repeats = all(cell in seen for cell, seen in zip(row[1:], values[1:], strict=False))
        is_data = is_data or (at == 0 and repeats and not _is_numbering(row))
        titles = [cell for cell in row if re.match(r"[^(\[]", cell) and cell != "-"]
        if not is_data and any(row[1:]) and len(set(titles)) > (1 if row[at] else 0):
            headers.append(row)
    # pandas leaves the title of its index empty, but so does a row of units.
    return next((row for row in headers if row[at]), headers[0] if headers else [])


def _is_numbering(row: list[str]) -> bool:
    """A header such as `file, 0, 1`."""
    return len(row) > 2 and row[1:] == [str(number) for number in range(len(row) - 1)]
