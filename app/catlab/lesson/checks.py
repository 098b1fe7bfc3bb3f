"""Self-checks: a question with one number for its answer, the same for the same seed."""

from dataclasses import dataclass
from itertools import combinations, count
from random import Random

from catlab.errors import InputError
from catlab.i18n import N_
from catlab.lesson import exercises, filter_exercise, network_exercises
from catlab.lesson.answers import Answer, read_answer
from catlab.lesson.exercises import Exercise
from catlab.lesson.sheet import Sheet

EXERCISES = exercises.EXERCISES | network_exercises.EXERCISES | filter_exercise.EXERCISES
CHECKED_CHAPTERS = tuple(EXERCISES)
DECIMALS = 2  # that an answer is asked for
LAST_PLACE = 10.0**-DECIMALS
NOISE = 1e-9


def tolerance_of(value: float) -> float:
    """None if two decimals hold the value exactly, and otherwise what rounding to two can cost."""
    return 0 if abs(round(value, DECIMALS) - value) < NOISE else LAST_PLACE / 2


def _matches(typed: float, value: float) -> bool:
    return bool(abs(typed - value) < tolerance_of(value) + NOISE)


@dataclass(frozen=True)
class Slip:
    """A usual mistake, and the answer that it leads to."""

    value: float
    text: str  # a catalogue key, the same for every draw of the numbers

    @property
    def tolerance(self) -> float:
        return tolerance_of(self.value)

    def html(self, language: str, kind: type[Sheet] = Sheet) -> str:
        sheet = kind(language)
        sheet.say("slip", self.text)
        return sheet.html


@dataclass(frozen=True)
class Check:
    chapter: int
    draw: str  # seeds the exercise's numbers
    exercise: Exercise

    @property
    def answer(self) -> float:
        return float(self.exercise.answer)

    @property
    def tolerance(self) -> float:
        """How far from `answer` a right answer may be."""
        return tolerance_of(self.answer)

    @property
    def slips(self) -> list[Slip]:
        return [Slip(float(value), text) for value, text in self.exercise.slips]

    def question_html(self, language: str, kind: type[Sheet] = Sheet) -> str:
        sheet = kind(language)
        sheet.say("question", self.exercise.question, **self.exercise.values)
        if self.exercise.kind != "whole":
            sheet.say("precision", N_("Round only the answer, to two decimal places."))
        return sheet.html

    def solution_html(self, language: str, kind: type[Sheet] = Sheet) -> str:
        EXERCISES[self.chapter](Random(self.draw), sheet := kind(language))
        return sheet.html

    def is_right(self, text: str) -> bool:
        """Raises InputError unless the text is a number."""
        answer = self._read(text)
        return _matches(answer.value, self.answer) and not self._stray_percent(answer)

    def slip_of(self, text: str) -> Slip | None:
        """The usual mistake that leads to this answer, if one does."""
        if self.is_right(text):
            return None
        typed = self._read(text)
        if self._stray_percent(typed):
            said = N_("This number is not a share of anything, so it takes no percent sign.")
            return Slip(typed.value, said)
        for slip in self.slips:
            if _matches(typed.value, slip.value):
                return slip
        if typed.value == round(self.answer, 1):
            return Slip(typed.value, N_("Close, but rounded too far. Keep two decimal places."))
        if self.tolerance and abs(typed.value - self.answer) < 1.5 * LAST_PLACE:
            return Slip(typed.value, N_("Close. Keep more digits on the way, and round only once."))
        return None

    def slip_html(self, text: str, language: str) -> str:
        return slip.html(language) if (slip := self.slip_of(text)) else ""

    def _read(self, text: str) -> Answer:
        answer = read_answer(text, whole=self.exercise.kind == "whole")
        # A share cannot exceed 1, so a bare 80 can only mean 80%.
        if self.exercise.kind == "share" and not answer.percent and answer.value > 5:
            return Answer(answer.value / 100, percent=True)
        return answer

    def _stray_percent(self, answer: Answer) -> bool:
        return answer.percent and self.exercise.kind != "share"


def make_check(chapter: int, seed: int) -> Check:
    """Redraws until every usual slip gives an answer of its own, so that each can be named."""
    if chapter not in EXERCISES:
        raise InputError("Chapter {chapter} has no self-check.", chapter=chapter)
    attempts = count()
    while True:
        draw = f"{chapter} {seed} {next(attempts)}"
        exercise = EXERCISES[chapter](Random(draw), Sheet("en"))
        outcomes = [exercise.answer, *(value for value, _ in exercise.slips)]
        if all(abs(one - other) > 3 * LAST_PLACE for one, other in combinations(outcomes, 2)):
            return Check(chapter, draw, exercise)
