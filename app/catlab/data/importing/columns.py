"""Which columns of a table give the pictures' classes, and which their sides."""

import re
from collections.abc import Sequence

from catlab.data.importing.sides import Side, side_mentioned
from catlab.data.importing.tables import Column, Table
from catlab.data.names import fold, listed, words
from catlab.errors import InputError

LABEL_TITLE = re.compile(r"labels?|class(es|name)?|category|target|y|метка|класс|категория")
OTHER_TITLE = re.compile(
    r"width|height|size|bytes|[xy](min|max)|date|time|author|photographer|source|url|licen[cs]e"
    r"|notes?|comments?|caption|description|fold|unnamed|pred(icted|iction)?"
    r"|ширина|высота|размер|дата|время|автор|источник|примечани[ея]|комментарий|описание"
)
NO_VALUE = {"", "-", "—", "?", "na", "n/a", "#n/a", "#н/д", "nan", "null", "unlabeled"}
TICKS = {"1", "true", "yes", "да", "истина", "x", "х", "+", "✓"}
MARKS = TICKS | {"", "0", "-1", "false", "no", "нет", "ложь"}
FRACTION = re.compile(r"-?\d*[.,]\d+(e-?\d+)?")


def read_sides(table: Table) -> list[Side | None]:
    column = next(filter(_is_split, table.columns), None)
    if column is None:
        return [None] * len(table.pictures)
    sides = {cell: side_mentioned(cell) for cell in set(column.cells)}
    return [sides[cell] for cell in column.cells]


def read_labels(table: Table) -> tuple[list[list[str]], bool] | None:
    """The classes of each row, and whether the header calls them so. None if there are none."""
    columns = [
        Column(column.title, [_value(cell) for cell in column.cells])
        for column in table.columns
        if not _is_split(column) and not _is_titled(OTHER_TITLE, column)
    ]
    titled = [column for column in columns if _is_titled(LABEL_TITLE, column)]
    exact = [column for column in titled if LABEL_TITLE.fullmatch(fold(column.title))]
    marks = [column for column in columns if _is_marks(column)]
    if len(marks) > 1 and not exact and all(column in marks for column in titled):
        rows = [_ticked(marks, row) for row in range(len(table.pictures))]
        if 2 * sum(len(labels) == 1 for labels in rows) > len(rows):
            return [[label for label in labels if _value(label)] for labels in rows], True

    likely = [column for column in titled or columns if _could_be_labels(column, bool(titled))]
    likely = [column for column in likely if len(set(column.cells)) > 1] or likely
    if not likely:
        return None
    if not all(same_groups(likely[0].cells, column.cells) for column in likely[1:]):
        if len(exact) != 1:
            raise InputError(
                "In {name}, the class may be in any of these columns: {columns}. Name the right "
                "one “label”.",
                name=table.name,
                columns=listed([column.title or f"“{column.cells[0]}”" for column in likely]),
            )
        likely = exact
    # Of a class's number and its name, the name.
    column = min(likely, key=lambda column: "".join(column.cells).isdigit())
    return [[cell] if cell else [] for cell in column.cells], bool(titled)


def same_groups(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two lists of labels differ only in what they call the classes."""
    pairs = {(fold(a), fold(b)) for a, b in set(zip(first, second, strict=True))}
    return len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})


def _value(cell: str) -> str:
    if cell.isdecimal():  # in any script
        return "".join(str(int(digit)) for digit in cell)
    return (
        ""
        if cell.casefold() in NO_VALUE
        else re.sub(r"^(-?\d+)(?:[.,]0+)?(?:[eE]\+0+)?$", r"\1", cell)
    )


def _is_marks(column: Column) -> bool:
    """Ticks and blanks, but for a slip or two."""
    slips = sum(cell.casefold() not in MARKS for cell in column.cells)
    return bool(column.title) and 5 * slips <= len(column.cells)


def _ticked(marks: list[Column], row: int) -> list[str]:
    cells = {column.title: column.cells[row].casefold() for column in marks}
    is_clear = MARKS.issuperset(cells.values())
    return [title for title, cell in cells.items() if is_clear and cell in TICKS]


def _is_titled(form: re.Pattern[str], column: Column) -> bool:
    return any(form.fullmatch(word) for word in words(column.title))


def _is_split(column: Column) -> bool:
    sides = {side_mentioned(cell) for cell in set(column.cells) - {""}}
    return None not in sides and not _is_titled(LABEL_TITLE, column)


def _could_be_labels(column: Column, is_titled: bool) -> bool:
    """Classes repeat, and are not measurements."""
    cells = [cell for cell in column.cells if cell]
    values = set(cells)
    if not cells or all(FRACTION.fullmatch(value) for value in values - {"0", "1"} or values):
        return False
    return is_titled or (
        len(values) <= max(2, len(cells) / 2) and 2 * len(cells) > len(column.cells)
    )
