"""A question put to the class, and its answers: one a device."""

import secrets
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from typing_extensions import TypedDict

from catlab.core.examples import Picture
from catlab.live.runs.run import Run

Words = dict[str, str]  # by language


class Prompt(TypedDict, total=False):
    picture: str  # a PNG in base64
    classes: tuple[str, str]
    alpha: float
    chapter: int
    figure: str
    text: str  # as the teacher typed it
    html: dict[str, str]  # by language
    options: list[dict[str, str]]  # HTML, by language


class SlipCount(TypedDict):
    html: dict[str, str]
    count: int


class Outcome(TypedDict, total=False):
    right: int | None  # the choice that is correct, where one is
    p: float  # what the model says of the picture
    step: int  # at which it says so
    curve: list[float]  # what this α does to J
    html: dict[str, str]  # the worked solution, by language
    slips: list[SlipCount]  # of an answer that is a number; the commonest first


Kind = Literal["picture", "alpha", "check", "why", "figure", "typed"]


class QuestionState(TypedDict):
    id: str
    kind: Kind
    prompt: Prompt
    counts: list[int] | None  # for each choice; hidden until the reveal, like `outcome`
    outcome: Outcome | None


@dataclass(frozen=True)
class Given:
    """One student's answer, marked."""

    text: str
    choice: int  # a number counts as 0 (wrong) or 1 (right)
    number: float | None = None
    slip: str = ""  # a key of the poll's `slips`


@dataclass
class Poll:
    kind: Kind
    title: Words  # in the report
    prompt: Prompt
    outcome: Outcome
    choices: list[Words] = field(default_factory=list)  # plain text; none if a number is asked for
    slips: dict[str, Words] = field(default_factory=dict)  # HTML
    seed: int = 0
    asked: dict[str, Any] = field(default_factory=dict)  # the request; numbers are marked by it
    sources: set[str] = field(default_factory=set)  # the private ones that it gives away
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    time: float = 0
    counts: list[int] | None = None  # made by the reveal
    answers: dict[str, Given] = field(default_factory=dict)
    subject: tuple[Run, Picture] | None = None  # held only until the reveal

    @property
    def revealed(self) -> bool:
        return self.counts is not None

    def is_right(self, given: Given) -> bool | None:
        right = self.outcome.get("right")
        return None if right is None else given.choice == right

    def reveal(self) -> None:
        chosen = Counter(given.choice for given in self.answers.values())
        self.counts = [chosen[i] for i in range(len(self.choices) or 2)]
        self.subject = None
        if not self.choices:
            made = Counter(given.slip for given in self.answers.values() if given.slip)
            self.outcome["slips"] = [
                {"html": self.slips[slip], "count": count} for slip, count in made.most_common()
            ]

    def state(self) -> QuestionState:
        return {
            "id": self.id,
            "kind": self.kind,
            "prompt": self.prompt,
            "counts": self.counts,
            "outcome": self.outcome if self.revealed else None,
        }
