"""Names that users give to datasets, classes and runs."""

import unicodedata

from catlab.errors import InputError

MAX_NAME = 80


def normal_name(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def clean_name(text: str) -> str:
    name = normal_name(text)
    has_controls = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    if not name or len(name) > MAX_NAME or has_controls:
        raise InputError("A name needs 1 to {most} printable characters.", most=MAX_NAME)
    return name
