import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from catlab.core import model
from catlab.core.experiments import EXPERIMENTS
from catlab.i18n import LANGUAGES
from catlab.lesson import chapters, markup, source
from catlab.lesson.figures.catalogue import FIGURES
from catlab.lesson.numbers import num, result
from catlab.lesson.visits import VISITS

LAB_LINKS = {
    "experiment": " ".join(EXPERIMENTS),
    "features": "pretrained",
    "loss": "squared",
    "panel": "cost sigmoid weights gradient picture",
    "tool": "weight example gallery compare whatif bowl fool",
}


def markdown(name, language):
    return (chapters.TEXT / language / name).read_text(encoding="utf-8")


def outline(text):
    """What the two languages must share: sections, boxes, links and displayed formulas."""
    parts = re.findall(r"^##? |^:::.*|^: |\]\(.*?\)|^\$\$.*", text, re.MULTILINE)
    return [re.sub(r"\\text\{.*?\}", "", part) for part in parts]


@pytest.mark.parametrize("name", [*(f"{n:02}.md" for n in range(1, 13)), "glossary.md"])
def test_each_text_is_whole_in_both_languages(name):
    english, russian = markdown(name, "en"), markdown(name, "ru")
    assert outline(english) == outline(russian)
    assert not re.findall("[а-яё]", english)
    prose = re.sub(r"\$\$.*|\$.*?\$|`.*?`|^:::.*|\]\(.*?\)", "", russian, flags=re.MULTILINE)
    prose = re.sub(r"англ\. \*.*?\*", "", prose)  # a term's English name
    assert set(re.findall(r"[A-Za-z]{3,}|\d\.\d", prose)) <= {"log", "XOR", "ReLU", "tanh"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_figure_stands_in_one_chapter_and_every_chapter_has_one(language):
    found = [
        [section.figure for section in chapters.chapter(n, language).sections if section.figure]
        for n in chapters.CHAPTERS
    ]
    assert all(found)
    assert sorted(name for names in found for name in names) == sorted(FIGURES)


@pytest.mark.parametrize("number", chapters.CHAPTERS)
def test_each_chapter_links_to_something_that_the_lab_offers(number):
    queries = re.findall(r"\]\(/\?(.*?)\)", markdown(f"{number:02}.md", "en"))
    links = [dict(parse_qsl(query)) for query in queries]
    visits = [link.pop("from") for link in links]
    assert visits
    assert visits == [name for name, visit in VISITS.items() if visit.chapter == number]
    for link in links:
        assert int(link.pop("step")) > 0
        assert all(value in LAB_LINKS[name].split() for name, value in link.items())
    for language in LANGUAGES:
        html = "".join(s.before + s.after for s in chapters.chapter(number, language).sections)
        assert re.findall(r'id="lab-(.*?)"', html) == visits


def test_the_code_on_show_is_the_models_own():
    lines = Path(model.__file__).read_text(encoding="utf-8").splitlines()
    bodies = source.stage_lines()
    for line in [*source.loop_lines(), *(line for body in bodies.values() for line in body)]:
        assert line.code
        assert lines[line.number - 1].strip().startswith(line.code)
    assert [line.stage for line in source.loop_lines()] == [1, 2, 3, 4, 5, 6, 7, None]
    assert [line.code for line in bodies["loss_slope"]] == ["return a - Y"]


def test_a_formula_wraps_only_outside_brackets():
    html = markup.formula(r"z = 0.5 \cdot (1 - a) + \frac{1}{2 + b} \approx -3", "ru")
    pieces = [re.sub("<[^>]+>", "", piece) for piece in re.findall("<math.*?</math>", html)]
    assert pieces == ["z", "=0,5⋅(1−a)", "+12+b", "≈−3"]


def test_numbers_keep_what_a_hand_calculation_needs():
    written = [num(value) for value in (100, -0.0, 0.79899, -0.000123, 2e-9, 1e-18)]
    assert written == ["100", "0", "0.799", "-0.00012", r"2 \cdot 10^{-9}", "0"]
    assert (result(0.1 + 0.2), result(1 / 3)) == ("= 0.3", r"\approx 0.333")
