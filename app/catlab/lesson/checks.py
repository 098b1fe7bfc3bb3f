"""Self-checks: a question with one number for its answer, the same for the same seed."""

from dataclasses import dataclass
from itertools import combinations, count
from random import Random

from catlab.errors import InputError
from catlab.i18n import N_
from catlab.lesson.answers import Answer, read_answer
from catlab.lesson.exercises import EXERCISES, Exercise
from catlab.lesson.sheet import Sheet

CHECKED_CHAPTERS = tuple(EXERCISES)
# Two decimals are enough, even when the numbers on the way were rounded to two as well.
TOLERANCE = 0.01


@dataclass(frozen=True)
class Check:
    chapter: int
    draw: str  # seeds the exercise's numbers
    exercise: Exercise

    def question_html(self, language: str) -> str:
        sheet = Sheet(language)
        sheet.say("question", self.exercise.question, **self.exercise.values)
        if self.exercise.kind != "whole":
            sheet.say("precision", N_("Two decimal places are enough."))
        return sheet.html

    def solution_html(self, language: str) -> str:
        EXERCISES[self.chapter](Random(self.draw), sheet := Sheet(language))
        return sheet.html

    def is_right(self, text: str) -> bool:
        """Raises InputError unless the text is a number."""
        answer = self._read(text)
        return self._matches(answer.value, self.exercise.answer) and not self._stray_percent(answer)

    def slip_html(self, text: str, language: str) -> str:
        """Names the usual mistake that leads to this answer, if one does."""
        sheet = Sheet(language)
        if not self.is_right(text) and (slip := self._slip(self._read(text))):
            sheet.say("slip", slip)
        return sheet.html

    def _slip(self, answer: Answer) -> str | None:
        if self._stray_percent(answer):
            return N_("This number is not a share of anything, so it takes no percent sign.")
        for value, slip in self.exercise.slips:
            if self._matches(answer.value, value):
                return slip
        if answer.value == round(self.exercise.answer, 1):
            return N_("Close, but rounded too far. Keep two decimal places.")
        return None

    def _read(self, text: str) -> Answer:
        answer = read_answer(text, whole=self.exercise.kind == "whole")
        # A share cannot exceed 1, so a bare 80 can only mean 80%.
        if self.exercise.kind == "share" and not answer.percent and answer.value > 5:
            return Answer(answer.value / 100, percent=True)
        return answer

    def _stray_percent(self, answer: Answer) -> bool:
        return answer.percent and self.exercise.kind != "share"

    def _matches(self, typed: float, value: float) -> bool:
        return bool(abs(typed - value) < (1e-9 if self.exercise.kind == "whole" else TOLERANCE))


def make_check(chapter: int, seed: int) -> Check:
    """Redraws until every usual slip gives an answer of its own, so that each can be named."""
    if chapter not in EXERCISES:
        raise InputError("Chapter {chapter} has no self-check.", chapter=chapter)
    attempts = count()
    while True:
        draw = f"{chapter} {seed} {next(attempts)}"
        exercise = EXERCISES[chapter](Random(draw), Sheet("en"))
        outcomes = [exercise.answer, *(value for value, _ in exercise.slips)]
        if all(abs(one - other) > 3 * TOLERANCE for one, other in combinations(outcomes, 2)):
            return Check(chapter, draw, exercise)
