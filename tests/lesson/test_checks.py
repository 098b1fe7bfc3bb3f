"""Self-checks, solved here from the numbers that their questions show."""

import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catlab.errors import InputError
from catlab.lesson.answers import read_answer
from catlab.lesson.chapters import CHAPTERS
from catlab.lesson.checks import CHECKED_CHAPTERS, Check, make_check
from catlab.lesson.exercises import Exercise

SEEDS = range(25)


def text_of(html):
    signed = re.sub(r"−</mo><mn>", "-", html)
    return re.sub(r"\s+", " ", re.sub(r"<[^>]+>", " ", signed))


def numbers_in(html):
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text_of(html))]


def sigma(z):
    return 1 / (1 + math.exp(-z))


def loss(p, y):
    return -math.log(p if y else 1 - p)


def dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def missed(numbers):
    half = len(numbers) // 2
    return list(zip(numbers[:half], numbers[half:], strict=True)).count((1, 0))


SOLVERS = {
    1: lambda n, text: missed(n),
    2: lambda n, text: n[2] * 192 + n[3] * 3 + "RGB".index(re.search(r"channel (\w)", text)[1]),
    3: lambda n, text: n[int(4 * (n[-1] - 1) + n[-2])],
    4: lambda n, text: n[1] * n[2] * 3,
    5: lambda n, text: sigma(dot(n[:3], n[3:6]) + n[6]),
    6: lambda n, text: loss(*n),
    7: lambda n, text: sum(map(loss, n[:3], n[3:])) / 3,
    8: lambda n, text: (n[0] - n[1]) ** 2 / 2,
    9: lambda n, text: n[0] - n[2] * n[1],
    10: lambda n, text: (
        3 * (n[3] if text.rstrip(" .").endswith(("b", "\N{MATHEMATICAL ITALIC SMALL B}")) else n[2])
    ),
    11: lambda n, text: dot(n[:2], [n[4] - n[2], n[5] - n[3]]) / 2,
    12: lambda n, text: max(n[1], n[0] - n[1]) / n[0],
}


@pytest.mark.parametrize("chapter", SOLVERS)
def test_an_independent_solution_is_accepted_and_a_near_miss_is_not(chapter):
    questions = set()
    for seed in SEEDS:
        check = make_check(chapter, seed)
        questions.add(html := check.question_html("en"))
        answer = SOLVERS[chapter](numbers_in(html), text_of(html))
        assert check.answer == pytest.approx(answer)
        assert check.is_right(f"{answer:.2f}")
        assert check.is_right(f" {answer:.4f} ".replace(".", ",").replace("-", "−"))
        assert not any(check.is_right(f"{answer + off:.4f}") for off in (-0.006, 0.006))
        assert pytest.approx(answer, abs=6e-4) in numbers_in(check.solution_html("en"))
        assert make_check(chapter, seed).question_html("en") == html
    assert len(questions) > 20


def test_every_chapter_has_a_check():
    assert set(CHAPTERS) <= set(CHECKED_CHAPTERS)
    with pytest.raises(InputError, match="Chapter 99"):
        make_check(99, 0)


@pytest.mark.parametrize(
    ("chapter", "slip", "named"),
    [
        (2, lambda n: n[3] * 192 + n[2] * 3, "swapped"),
        (5, lambda n: sigma(dot(n[:3], n[3:6])), "forgot to add"),
        (5, lambda n: sigma(-dot(n[:3], n[3:6]) - n[6]), "sign is lost"),
        (6, lambda n: loss(*n) / math.log(10), "base 10"),
        (6, lambda n: -loss(*n), "sign is lost"),
        (7, lambda n: sum(map(loss, n[:3], n[3:])), "the sum"),
        (9, lambda n: n[0] + n[2] * n[1], "uphill"),
    ],
)
def test_the_usual_slips_are_named(chapter, slip, named):
    for seed in SEEDS:
        check = make_check(chapter, seed)
        html = check.question_html("en")
        channel = re.search(r"channel ([RGB])", html)
        typed = f"{slip(numbers_in(html)) + ('RGB'.index(channel[1]) if channel else 0):.2f}"
        assert not check.is_right(typed)
        assert named in check.slip_html(typed, "en")


@pytest.mark.parametrize(
    ("kind", "answer", "right", "wrong"),
    [
        (
            "share",
            0.799,
            ["0,799", "0.8", "80%", "79,9 %", ".8", "80"],
            ["0.78", "8%", "−0.8", "1"],
        ),
        ("decimal", -0.201, ["−0.201", "–0,2", "-2e-1"], ["0.201", "-20%", "-0.22"]),
        ("decimal", -0.03, ["−0,03", "-0.030"], ["−0,04", "-0.02", "-0.031"]),
        ("share", 14 / 25, ["0,56", "56%"], ["0,57", "55%", "0.564"]),
        ("share", 5 / 8, ["0.62", "0.63", "62.5%"], ["0.61", "0.64", "0.6"]),
        ("whole", 12288, ["12288", "12 288", "12,288", "12288,0"], ["12.288", "12289", "12288.4"]),
    ],
)
def test_ways_of_writing_an_answer(kind, answer, right, wrong):
    check = Check(5, "", Exercise("", {}, answer, [], kind))
    assert [text for text in right + wrong if check.is_right(text)] == right


@pytest.mark.parametrize(
    "text", ["", "  ", "cat", "nan", "inf", "1e999", "1,2,3", "--1", "%", "9" * 400, "٣", "1_0"]
)
def test_what_is_no_usable_number_is_refused(text):
    with pytest.raises(InputError):
        make_check(5, 0).is_right(text)


@settings(max_examples=400)
@given(st.sampled_from(CHECKED_CHAPTERS), st.text() | st.text("0123456789.,-−+eE% ", max_size=8))
def test_any_text_is_judged_or_refused(chapter, text):
    check = make_check(chapter, 1)
    try:
        right = check.is_right(text)
    except InputError:
        return
    assert math.isfinite(read_answer(text).value)
    assert not (right and check.slip_html(text, "ru"))


@given(st.floats(-1e6, 1e6), st.sampled_from(".,"), st.sampled_from("-−–"))
def test_a_number_is_read_back_however_it_is_written(value, point, minus):
    text = f"{value:.6f}".replace(".", point).replace("-", minus)
    assert read_answer(text).value == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize("chapter", CHECKED_CHAPTERS)
def test_a_check_in_russian_has_no_english_and_no_decimal_point(chapter):
    check = make_check(chapter, 3)
    slips = [check.slip_html(f"{value:.3f}", "ru") for value, _ in check.exercise.slips]
    assert all(slips)
    text = text_of(check.question_html("ru") + check.solution_html("ru") + "".join(slips))
    assert not re.findall(
        r"[A-Za-z]{3,}|\d\.\d|[{}$]", re.sub("&ApplyFunction;|ReLU|max", "", text)
    )
