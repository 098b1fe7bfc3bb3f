"""Russian and English. English text is its own key in the gettext files under locale/."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "ru")
LOCALE = Path(__file__).parent / "locale"


@cache
def catalog(language: str) -> dict[str, str]:
    from babel.messages.pofile import read_po  # the command line starts faster without it

    messages: dict[str, str] = {}
    for path in sorted((LOCALE / language).glob("*.po")):
        with path.open("rb") as file:
            messages |= {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id}
    return messages


def translator(language: str) -> Callable[[str], str]:
    messages = catalog(language)
    return lambda text: messages.get(text, text)


def N_(text: str) -> str:
    """Mark text that is translated later, when its reader is known."""
    return text
