"""A question put to the class, and its answers: one a device."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from typing_extensions import TypedDict

from catlab.errors import ConflictError


class Prompt(TypedDict, total=False):
    picture: str  # a PNG in base64
    classes: tuple[str, str]
    alpha: float
    html: dict[str, str]  # by language


class Outcome(TypedDict, total=False):
    right: int | None  # the choice that is correct, where one is
    p: float  # what the model says of the picture
    curve: list[float]  # what this α does to J
    html: dict[str, str]  # the worked solution, by language


Kind = Literal["picture", "alpha", "check"]


class QuestionState(TypedDict):
    id: str
    kind: Kind
    prompt: Prompt
    counts: list[int] | None  # for each choice; hidden until the reveal, like `outcome`
    outcome: Outcome | None


@dataclass
class Poll:
    kind: Kind
    prompt: Prompt
    outcome: Outcome
    choices: int
    sort: Callable[[str], int]  # which choice an answer counts for
    sources: set[str] = field(default_factory=set)  # the private ones that it gives away
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    answers: dict[str, int] = field(default_factory=dict)
    revealed: bool = False

    def answer(self, device: str, text: str) -> None:
        """A second answer replaces the first."""
        if self.revealed:
            raise ConflictError("The teacher has already revealed the answer.")
        self.answers[device] = self.sort(text)

    def state(self) -> QuestionState:
        given = list(self.answers.values())
        return {
            "id": self.id,
            "kind": self.kind,
            "prompt": self.prompt,
            "counts": [given.count(i) for i in range(self.choices)] if self.revealed else None,
            "outcome": self.outcome if self.revealed else None,
        }
