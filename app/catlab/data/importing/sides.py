"""The parts of a given split, and the words that they go by."""

import re
from enum import Enum

from catlab.data.names import fold, words


class Side(Enum):
    TRAIN = r"train|training|learn|learning|обуч\w+|тренир\w+|трейн"
    VALIDATION = r"val|valid|validation|dev|eval|evaluation|валид\w+"
    TEST = r"test|testing|hold-?out|тест|тестов\w+|тестирование|провер\w+|контрольн\w+"


FORM = r"(?:[^\W_]+[-_ ])?(?:{})(?:[-_ ]?(?:set|data|dataset|images|выборка))?[-_ ]?\d*"
FORMS = {side: re.compile(FORM.format(side.value)) for side in Side}


def side_named(name: str) -> Side | None:
    """The side, if the name says little else: `test`, `seg_test`, `training_set`."""
    name = fold(name)
    return next((side for side, form in FORMS.items() if form.fullmatch(name)), None)


def without_side(name: str) -> str:
    """`cats` of `train_cats`."""
    return " ".join(word for word in re.split("[-_ ]+", name) if not side_named(word))


def side_mentioned(name: str) -> Side | None:
    """The one side among a name's words: `validation-fruit`. A hint that needs other evidence."""
    sides = {side_named(word) for word in words(name)} - {None}
    return sides.pop() if len(sides) == 1 else None
