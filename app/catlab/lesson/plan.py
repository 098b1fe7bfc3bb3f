"""A lesson plan: a text file with a step on each line. docs/plans.md gives the format."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from html import unescape
from pathlib import Path
from typing import Literal
from urllib.parse import parse_qsl, urlencode

from pydantic import TypeAdapter, ValidationError

from catlab.core.experiments import experiment_named
from catlab.core.recipe import OPTIONS, Recipe, check_alpha
from catlab.errors import InputError
from catlab.i18n import N_, translator
from catlab.lesson import chapters

READY = ("neuron", "network")
MAX_BYTES = 100_000
MAX_STEPS = 500
MAX_OPTIONS = 6
MAX_TEXT = 300
TABS = {"join": N_("Join"), "wall": N_("Photo wall"), "board": N_("Class board")}
TOOLS = {
    "whatif": N_("What if"),
    "weight": N_("Inside a weight"),
    "unit": N_("Inside a unit"),
    "example": N_("Inside a picture"),
    "gallery": N_("The pictures"),
    "compare": N_("Compare"),
    "bowl": N_("The real bowl"),
    "fool": N_("Fool it"),
    "save": N_("Save and share"),
}
CHOICES = {
    "panel": ("cost", "sigmoid", "weights", "gradient", "picture"),
    "tool": tuple(TOOLS),
    "projector": ("0", "1"),
}
ENCODER_SLIDES = {(15, "maps"), (15, "features")}
_MINUTES = re.compile(r"[\s,]*\((\d{1,3}) ?(?:min|мин)\w*\.?\)$", re.IGNORECASE)

Kind = Literal["slide", "lab", "class", "why", "check", "ask"]


@dataclass
class Step:
    kind: Kind
    title: str
    address: str  # what the projector opens; for a question, when no class is open
    chapter: int = 0
    dataset: str | None = None  # the one that it cannot do without
    encoder: bool = False
    line: int = 0
    part: str = ""
    minute: int = 0  # of its part, at which it should begin
    # Slides that were named on one line share these lists.
    notes: list[str] = field(default_factory=list)
    options: list[tuple[str, bool]] = field(default_factory=list)  # and whether each is right
    otherwise: "Step | None" = None  # takes its place while what it needs is missing


@dataclass
class LessonPlan:
    title: str = ""
    steps: list[Step] = field(default_factory=list)
    minutes: dict[str, int] = field(default_factory=dict)  # by part


def _choose(value: str, known: list[str]) -> str:
    if value not in known:
        choices = ", ".join(known)
        raise InputError(
            "“{value}” is not known here. Choose from: {choices}.", value=value, choices=choices
        )
    return value


def _chapter(text: str) -> int:
    return int(_choose(text, [str(number) for number in chapters.CHAPTERS]))


def _slide_titles(number: int, language: str) -> dict[str, str]:
    chapter = chapters.chapter(number, language)
    titles = {"start": chapter.cover.title}
    for place, section in enumerate(chapter.sections, 1):
        heading = unescape(re.sub(r"<annotation.*?</annotation>|<[^>]+>", "", section.heading))
        if section.before.strip():
            titles[f"{section.figure}-idea" if section.figure else f"part-{place}"] = heading
        if section.figure:
            titles[section.figure] = heading
        if section.says_more:
            titles[f"{section.figure}-more"] = heading
    return titles | dict.fromkeys(("why", "check"), chapter.cover.title)


def _slides(text: str, language: str) -> list[Step]:
    first, *names = text.lower().replace(",", " ").replace("#", " ").split() or [""]
    number = _chapter(first)
    titles = _slide_titles(number, language)
    return [
        Step(
            "slide",
            titles[_choose(name, list(titles))],
            f"/lesson/{number}?present#{name}",
            number,
            encoder=(number, name) in ENCODER_SLIDES,
        )
        for name in names or ["start"]
    ]


def _check_setting(name: str, value: str) -> None:
    """Anything that the lab would refuse in front of the class is better refused now."""
    options = [each.name for each in OPTIONS]
    free = ["dataset", "experiment", "changes", "from", "lang"]
    _choose(name, [*free, "alpha", "step", "steps", *options, *CHOICES])
    try:
        if name in CHOICES:
            _choose(value, list(CHOICES[name]))
        elif name in options:
            given = value.split(",") if name == "hidden" else value.replace(",", ".")
            sizes = [int(size) for size in given] if isinstance(given, list) else given
            TypeAdapter(Recipe).validate_python({name: sizes})
        elif name == "alpha":
            check_alpha(float(value.replace(",", ".")))
        elif name in ("step", "steps") and not value.isdecimal():
            raise ValueError
    except (ValueError, ValidationError):
        raise InputError("{name} cannot be “{value}”.", name=name, value=value) from None


def _lab(text: str, language: str) -> Step:
    """`text` is a link to the lab, or only its settings."""
    pairs = "&".join(text.rpartition("?")[2].partition("#")[0].split())
    settings = dict(parse_qsl(pairs, keep_blank_values=True))
    for name, value in settings.items():
        _check_setting(name, value)
    settings.pop("lang", None)
    if "tool" not in settings:  # projector mode has no room for the tools
        settings.setdefault("projector", "1")
    _ = translator(language)
    step = Step("lab", _("Lab"), f"/?{urlencode(settings)}", dataset=settings.get("dataset"))
    if "experiment" in settings:
        experiment = experiment_named(settings["experiment"])
        step.title = f"{step.title}: {_(experiment.title)}"
        step.dataset = experiment.dataset or step.dataset
    else:
        step.encoder = settings.get("features") == "pretrained"
        if step.encoder:
            step.title = ": ".join([_("Lab"), _("Pretrained")])
    if "tool" in settings:
        step.title = ": ".join([_("Lab"), _(TOOLS[settings["tool"]])])
    return step


def _steps(line: str, language: str) -> list[Step]:
    word, _space, rest = line.partition(" ")
    word, _ = word.lower().removesuffix(":"), translator(language)
    match _choose(word, ["slide", "lab", "class", "why", "check", "ask", "else", "#", "##", ">"]):
        case "slide":
            return _slides(rest, language)
        case "lab":
            return [_lab(rest, language)]
        case "class":
            tab = _choose(rest.lower(), list(TABS))
            return [Step("class", _(TABS[tab]), f"/?projector=1&class={tab}")]
        case "why" | "check":
            number = _chapter(rest)
            title = _("Question: why?") if word == "why" else _("Question: work it out")
            address = f"/lesson/{number}?present#{word}"
            return [Step("why" if word == "why" else "check", title, address, number)]
        case "ask":
            return [Step("ask", _fitting(rest, MAX_TEXT), "/plans/question")]
    raise InputError("This line must follow the step that it belongs to.")


def _fitting(text: str, most: int) -> str:
    if not 0 < len(text) <= most:
        raise InputError("Write 1 to {most} characters here.", most=most)
    return text


class _Reader:
    def __init__(self, language: str) -> None:
        self.plan = LessonPlan()
        self._language = language
        self._part = ""
        self._last: Step | None = None  # takes the notes and options that follow

    def read(self, number: int, line: str) -> None:
        plan, last = self.plan, self._last
        if line.startswith("##"):
            self._part, self._last = line.lstrip("# "), None
        elif line.startswith("#") and not plan.title:
            plan.title = line.lstrip("# ")
        elif line.startswith("#"):
            raise InputError("A plan has one title. Begin a part with ##, or a note with >.")
        elif line.startswith(">") and last:
            last.notes.append(line.lstrip("> "))
        elif line[0] in "+-–—" and last and last.kind == "ask":
            last.options.append((_fitting(line[1:].strip(), MAX_TEXT), line[0] == "+"))
        elif line.lower().startswith("else ") and last and (last.dataset or last.encoder):
            other, *more = _steps(_MINUTES.sub("", line[5:]), self._language)
            if more or last is not plan.steps[-1]:
                raise InputError("Only one step can take another’s place.")
            self._last = last.otherwise = replace(
                other, line=number, part=last.part, minute=last.minute
            )
        elif line.lower().startswith("else "):
            raise InputError("“else” must follow a step that needs a dataset or a download.")
        else:
            self._add(number, line)

    def _add(self, number: int, line: str) -> None:
        plan, notes = self.plan, list[str]()
        minute, timed = plan.minutes.get(self._part, 0), _MINUTES.search(line)
        for step in _steps(_MINUTES.sub("", line), self._language):
            self._last = replace(step, line=number, part=self._part, minute=minute, notes=notes)
            plan.steps.append(self._last)
        plan.minutes[self._part] = minute + (int(timed[1]) if timed else 0)
        if len(plan.steps) > MAX_STEPS:
            raise InputError("A plan has at most {most} steps.", most=MAX_STEPS)


def _at_line(number: int, cause: InputError) -> InputError:
    return InputError("Line {number} of the plan: {cause}", number=number, cause=cause)


def read_plan(text: str, language: str) -> LessonPlan:
    reader = _Reader(language)
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if words := line.split():
                reader.read(number, " ".join(words))
        except InputError as error:
            raise _at_line(number, error) from None
    plan = reader.plan
    if not plan.steps:
        raise InputError("The plan has no steps.")
    for step in [*plan.steps, *(each.otherwise for each in plan.steps if each.otherwise)]:
        rights = sum(right for _, right in step.options)
        if step.kind == "ask" and not (2 <= len(step.options) <= MAX_OPTIONS and rights <= 1):
            cause = InputError(
                "Give this question 2 to {most} options, each on its own line: + before the "
                "right one, if there is one, and - before the others.",
                most=MAX_OPTIONS,
            )
            raise _at_line(step.line, cause)
    plan.title = plan.title or translator(language)("Your own plan")
    return plan


@cache
def ready_text(name: str, language: str) -> str:
    return (Path(__file__).parent / "plans" / language / f"{name}.txt").read_text(encoding="utf-8")
