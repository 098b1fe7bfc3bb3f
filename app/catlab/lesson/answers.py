"""Reading a typed answer."""

import re
from dataclasses import dataclass

from catlab.errors import InputError

MAX_LENGTH = 40
LARGEST = 1e9
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+", re.ASCII)
_SIGNS = str.maketrans("−–—‒‐,", "-----.")


@dataclass(frozen=True)
class Answer:
    value: float  # 80% is 0.8
    percent: bool


def read_answer(text: str, *, whole: bool = False) -> Answer:
    """Either decimal sign, any minus, and a percent sign. A `whole` 12,288 is twelve thousand."""
    plain = "".join(text.split())
    if not plain:
        raise InputError("Type your answer first.")
    if whole and _THOUSANDS.fullmatch(plain):
        plain = plain.replace(",", "")
    digits = plain.removesuffix("%").translate(_SIGNS)
    if len(plain) > MAX_LENGTH or not _NUMBER.fullmatch(digits):
        raise InputError("The answer is one number, such as 0.25 or −3.")
    if abs(value := float(digits)) > LARGEST:
        raise InputError("That number is far too large to be the answer.")
    percent = plain.endswith("%")
    return Answer(value / 100 if percent else value, percent)
