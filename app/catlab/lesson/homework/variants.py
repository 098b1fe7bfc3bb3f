"""Which questions each student gets."""

import re
import secrets
from dataclasses import dataclass
from hashlib import sha256
from random import Random

from catlab.core.recipe import MAX_SEED
from catlab.errors import InputError
from catlab.i18n import N_, translator
from catlab.lesson.checks import CHECKED_CHAPTERS, Check, make_check

DEFAULT_VARIANTS, MAX_VARIANTS = 30, 200
PATIENCE = 200  # repeats in a row, after which a chapter is taken to have no more questions


@dataclass(frozen=True)
class Homework:
    variants: int
    seed: int
    checks: dict[int, list[Check]]  # by chapter; no two ask the same

    @property
    def code(self) -> str:
        """Pairs sheets with their key, without printing the seed for students to read."""
        return sha256(f"{self.seed} {list(self.checks)}".encode()).hexdigest()[:4].upper()

    def variant(self, number: int) -> list[Check]:
        """Numbered from 1."""
        return [checks[(number - 1) % len(checks)] for checks in self.checks.values()]

    def shortages(self, language: str) -> list[str]:
        text = N_(
            "Chapter {chapter} gave only {found} different questions for {variants} variants, "
            "so some variants share one."
        )
        return [
            translator(language)(text).format(chapter=chapter, found=found, variants=self.variants)
            for chapter, checks in self.checks.items()
            if (found := len(checks)) < self.variants
        ]


def read_chapters(text: str | None) -> list[int]:
    """Such as 5,6,7 or 1-4,9. None is every chapter."""
    if text is None:
        return sorted(CHECKED_CHAPTERS)
    if not text.strip():
        raise InputError("Choose at least one chapter.")
    chosen: set[int] = set()
    for part in text.split(","):
        span = re.fullmatch(r"\s*(\d{1,4})(?:\s*[-–]\s*(\d{1,4}))?\s*", part)
        if not span or (first := int(span[1])) > (last := int(span[2] or span[1])):
            raise InputError("Give the chapters as numbers, such as 5,6,7 or 1-4,9.")
        chosen.update(range(first, last + 1))
    if unknown := chosen - set(CHECKED_CHAPTERS):
        raise InputError(
            "There is no chapter {chapter}. The chapters are {first} to {last}.",
            chapter=min(unknown),
            first=min(CHECKED_CHAPTERS),
            last=max(CHECKED_CHAPTERS),
        )
    return sorted(chosen)


def _different_checks(chapter: int, wanted: int, seed: int) -> list[Check]:
    """Asking for more keeps the first ones, so a late student can be added."""
    rng, repeats = Random(f"homework {chapter} {seed}"), 0
    found: dict[str, Check] = {}
    while len(found) < wanted and repeats < PATIENCE:
        check = make_check(chapter, rng.randrange(MAX_SEED))
        asked = repr(check.exercise.values)
        repeats = repeats + 1 if asked in found else 0
        found.setdefault(asked, check)
    return list(found.values())


def new_seed() -> int:
    """Whoever knows the seed can make the key, so there is no fixed default."""
    return secrets.randbelow(MAX_SEED + 1)


def make_homework(chapters: str | None, variants: int, seed: int) -> Homework:
    numbers = read_chapters(chapters)
    if not 1 <= variants <= MAX_VARIANTS:
        raise InputError("The number of variants is from 1 to {most}.", most=MAX_VARIANTS)
    if not 0 <= seed <= MAX_SEED:
        raise InputError("The homework's seed is a whole number from 0 to {most}.", most=MAX_SEED)
    return Homework(variants, seed, {n: _different_checks(n, variants, seed) for n in numbers})
