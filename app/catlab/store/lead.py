"""Which screen leads and where it is in a plan, kept so that a restart does not lose the place."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from catlab.store.files import replacing

FILE = "lead.json"


@dataclass
class Place:
    screen: str | None = None
    room: str | None = None  # the class that was open when that screen took the lead
    plan: str | None = None
    own_text: str = ""  # of the teacher's own plan
    position: int = 0
    arrival: int = 0  # counts the steps entered, so that a screen opens each just once
    turn: int = 0  # counts the presses taken, so that a stale one is dropped
    asked: str | None = None  # the question that this step put to the class
    passed: dict[int, str] = field(default_factory=dict)  # earlier steps' questions, by position


_JSON = TypeAdapter(Place)


def load_place(home: Path) -> Place:
    try:
        return _JSON.validate_json((home / FILE).read_bytes())
    except (OSError, ValidationError):
        return Place()


def save_place(home: Path, place: Place) -> None:
    with suppress(OSError), replacing(home / FILE) as file:  # a full disk must not stop the lesson
        file.write(_JSON.dump_json(place))
