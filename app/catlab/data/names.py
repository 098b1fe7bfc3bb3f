"""Names of files and classes, however a system or a person spelled them."""

import re
import unicodedata
from collections.abc import Sequence

Parts = tuple[str, ...]  # a path inside an import: its folders, then the file's name

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
NEGATION = r"(?:non|not|no|не)[-_ ]?"
# What y = 0 and y = 1 are called when the classes answer a question.
ANSWERS = (
    r"0|-1|n|no|false|neg|negatives?|нет|ложь|отрицательн\w+|негатив\w*",
    r"\+?1|y|yes|true|pos|positives?|да|истина|правда|положительн\w+|позитив\w*",
)


def tidy(name: str) -> str:
    """Composed (macOS stores й as two characters), and safe to print on one line."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], unicodedata.normalize("NFC", name))


def fold(name: str) -> str:
    """The same for every spelling of one name."""
    return tidy(name).strip().casefold()


def words(name: str) -> list[str]:
    """The folded words of `myTest_set2`: my, test, set."""
    return re.findall(r"[^\W\d_]+", fold(re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", " ", name)))


def split_path(path: str) -> Parts:
    return tuple(tidy(part) for part in re.split(r"[/\\]", path) if part not in ("", "."))


def listed(names: Sequence[str], most: int = 20) -> str:
    return ", ".join([*names[:most], "…"] if len(names) > most else names)


def negated(name: str) -> str:
    return f"не {name}" if re.search("[а-яё]", name, re.IGNORECASE) else f"non-{name}"


def negates(name: str, other: str) -> bool:
    return re.fullmatch(NEGATION + re.escape(fold(other)), fold(name)) is not None


def opposed(names: Sequence[str]) -> str | None:
    """Of two names such as no and yes, or non-cat and cat, the one that affirms."""
    if len(names) == 2:
        for no, yes in (names, names[::-1]):
            if negates(no, yes) or all(map(re.fullmatch, ANSWERS, (fold(no), fold(yes)))):
                return yes
    return None
