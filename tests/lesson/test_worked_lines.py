"""Every worked line, recomputed from the digits that it shows."""

from random import Random

import pytest

from catlab.core.linear.insights import as_neuron
from catlab.core.recipe import Recipe
from catlab.errors import InputError
from catlab.lesson import markup
from catlab.lesson.calc import add, calc, dot, exp, ln, n, relu, sigma, tanh
from catlab.lesson.checks import CHECKED_CHAPTERS, make_check
from catlab.lesson.demo import Demo
from catlab.lesson.figures.catalogue import FIGURES
from catlab.lesson.numbers import apart, percent, rounded
from tests.lesson.calculator import lines_of, recompute


def recomputed(html):
    return sum(map(recompute, lines_of(html)))


def draw(schema, rng, known):
    """What a reader might put in a field: a limit, a round number or a long one."""
    if "$ref" in schema:
        return draw(known[schema["$ref"].rpartition("/")[2]], rng, known)
    if choices := schema.get("anyOf"):
        return draw(rng.choice(choices), rng, known)
    if choices := schema.get(
        "enum", {"boolean": [False, True], "null": [None]}.get(schema["type"])
    ):
        return rng.choice(choices)
    if schema["type"] == "array":
        count = len(schema.get("default") or ()) or schema["maxItems"]
        items = schema.get("prefixItems") or [schema["items"]] * count
        return [draw(item, rng, known) for item in items]
    if schema["type"] == "object":
        return {key: draw(field, rng, known) for key, field in schema["properties"].items()}
    low, high = schema["minimum"], schema["maximum"]
    if rng.random() < 0.15:
        return rng.choice([low, high])
    if schema["type"] == "integer":
        return rng.randint(low, high)
    value = low + (high - low) * rng.random() ** rng.choice([1, 1, 6])
    return min(high, max(low, round(value, rng.choice([0, 1, 2, 3, 6]))))


@pytest.mark.parametrize("name", FIGURES)
def test_a_figures_lines_check_on_a_calculator(name, request):
    figure, rng, demo = FIGURES[name], Random(name), None
    if figure.real:
        lab = request.getfixturevalue("server").lab
        learner = lab.runs.learners.get(lab.home.datasets.named("drawn"), Recipe())
        demo = Demo("drawn", as_neuron(learner))
    schema = figure.inputs.model_json_schema()
    count = 3 if figure.real or figure.slow else 40
    bodies = [{}, *(draw(schema, rng, schema.get("$defs")) for _ in range(count))]
    for i, body in enumerate(bodies):
        try:
            sheet = figure.sheet(figure.inputs(**body), "ru" if i % 2 else "en", demo)
        except InputError:  # fields that do not go together
            assert body
        else:
            recomputed(sheet.html)


@pytest.mark.parametrize("chapter", CHECKED_CHAPTERS)
def test_a_solutions_lines_check_on_a_calculator(chapter):
    counts = [recomputed(make_check(chapter, seed).solution_html("ru")) for seed in range(25)]
    assert all(counts) or chapter in (1, 3)  # these two only look a number up


def test_any_arithmetic_gets_digits_enough():
    rng = Random(0)
    for _ in range(60):
        a, b, c = (rng.uniform(-1, 1) * 10 ** rng.uniform(-7, 1.5) for _ in range(3))
        for term in (
            a - n(b) * c,
            (n(a + 1e-5) - a) / 1e-5,
            dot([a, b], [b, c]) + c,
            -ln(1 - n(sigma(a / 2).value)),
            add([tanh(a), relu(b), sigma(c)]) / 3,
            (n(a) - b) ** 2 * exp(-c / 4),
        ):
            assert recomputed(markup.formula(calc(term), "ru")) == 1


@pytest.mark.parametrize(
    "tex",
    [
        r"\frac{dL}{dz} = -404.429 \cdot 0.002 \approx -0.998",
        r"L = -\ln a = -\ln 0.002 \approx 6.002",
        r"0.357 + 1.204 + 0.357 \approx 1.917",
        r"\frac{1}{3} = 0.333",
        r"[0.5 \sep 0.3] \cdot (-0.2) \approx [-0.1 \sep -0.07]",
        r"\frac{1}{1 + e^{-2}} \approx 0.880",
        r"\frac{14}{25} \approx 57\%",
    ],
)
def test_the_calculator_finds_a_wrong_line(tex):
    with pytest.raises(AssertionError):
        recomputed(markup.formula(tex, "ru"))


def test_rounding_hides_nothing():
    assert [percent(count, 1000) for count in (0, 1, 996, 1000)] == [
        r"= 0\%",
        r"= 0.1\%",
        r"= 99.6\%",
        r"= 100\%",
    ]
    assert [rounded(value) for value in (0.99996, 0.000041, 0.50004, 0.5)] == [
        "0.99996",
        "0.000041",
        "0.500",
        "0.5",
    ]
    assert apart([(1.2, 1.2001), (2, 2)]) >= 4
