"""A question about the numbers now in a figure. Each writes its solution, as a self-check does."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import calc, dot, ln, n
from catlab.lesson.checks import LAST_PLACE, Check
from catlab.lesson.exercises import Exercise
from catlab.lesson.figures import backward, forward, losses
from catlab.lesson.figures.inputs import Inputs
from catlab.lesson.numbers import given as typed
from catlab.lesson.numbers import listed
from catlab.lesson.sheet import Sheet

NO_BIAS = N_("The bias $b$ was left out.")
SIGN_OF_Z = N_("The exponent is $-z$, not $z$.")
NO_MINUS = N_("The minus before the logarithm was lost.")
BASE_TEN = N_(r"That is the logarithm to base 10. Use $\ln$.")
BACKWARDS = N_("The error signal is $a - y$, not $y - a$.")
NOT_DIVIDED = N_("That is the sum. Divide it by the number of examples.")


def _find(
    wanted: str, known: dict[str, float | list[float]], answer: float, *slips: tuple[float, str]
) -> Exercise:
    facts = "; ".join(
        f"${name} = [{listed(value, 6)}]$"
        if isinstance(value, list)
        else f"${name} = {typed(value)}$"
        for name, value in known.items()
    )
    values: dict[str, object] = {"known": facts, "wanted": wanted}
    return Exercise(N_("Given: {known}. Find ${wanted}$."), values, answer, list(slips))


def _neuron(given: forward.Neuron) -> dict[str, float | list[float]]:
    return {"x": given.x, "w": given.w, "b": given.b}


def _votes(sheet: Sheet, given: forward.Neuron) -> Exercise:
    z = worked.weighted_sum(sheet, given.x, given.w, given.b)
    return _find("z", _neuron(given), z, (z - given.b, NO_BIAS))


def _sigmoid(sheet: Sheet, given: forward.Score) -> Exercise:
    a = worked.sigmoid(sheet, given.z)
    return _find(r"\sigma(z)", {"z": given.z}, a, (1 - a, SIGN_OF_Z))


def _prediction(sheet: Sheet, given: forward.Neuron) -> Exercise:
    z = worked.weighted_sum(sheet, given.x, given.w, given.b)
    a = worked.sigmoid(sheet, z)
    early = (z, N_("That is $z$. It still has to go through the sigmoid."))
    unbiased = (worked.sigma(z - given.b), NO_BIAS)
    return _find(r"\hat y", _neuron(given), a, early, unbiased, (1 - a, SIGN_OF_Z))


def _logarithm(sheet: Sheet, given: losses.Chance) -> Exercise:
    fine = -ln(given.p)
    sheet.line("fine", "", calc(fine))
    L = fine.value
    return _find(r"-\ln p", {"p": given.p}, L, (-L, NO_MINUS), (L / math.log(10), BASE_TEN))


def _loss(sheet: Sheet, given: losses.Guess) -> Exercise:
    L = worked.loss(sheet, given.p, given.y)
    other = -math.log(1 - given.p if given.y else given.p)
    slips = [(-L, NO_MINUS), (L / math.log(10), BASE_TEN)]
    slips.append((other, N_("That is the loss for the other label.")))
    return _find("L", {r"\hat y": given.p, "y": given.y}, L, *slips)


def _cost(sheet: Sheet, given: losses.Guesses) -> Exercise:
    losses.cost(Sheet(sheet.language), given)  # refuses lists of different lengths
    L, J = worked.cost(sheet, given.p, given.y)
    slips = [(L.sum(), NOT_DIVIDED), (-J, NO_MINUS), (J / math.log(10), BASE_TEN)]
    return _find("J", {r"\hat y": given.p, "y": [*given.y]}, J, *slips)


def _step(sheet: Sheet, given: backward.Step) -> Exercise:
    z = worked.weighted_sum(sheet, given.x, given.w, given.b)
    db = worked.loss_slope(sheet, worked.sigmoid(sheet, z, "a"), given.y)
    b, move = given.b, given.alpha * db
    sheet.line("b", "", worked.update_tex("b", b, given.alpha, db, b - move))
    uphill = (b + move, N_("That step goes uphill. Subtract the slope."))
    whole = (b - db, N_(r"The slope was not multiplied by $\alpha$."))
    known = _neuron(given) | {"y": given.y, r"\alpha": given.alpha}
    exercise = _find("b", known, b - move, uphill, whole)
    return replace(exercise, question=N_("Given: {known}. Find ${wanted}$ after one step."))


def _graph(sheet: Sheet, given: backward.Toy) -> Exercise:
    found = worked.toy_graph(sheet, given.a, given.b, given.c)
    known = {r"\mathit{a}": given.a, r"\mathit{b}": given.b, "c": given.c}
    short = (given.c, N_("One slope along the way was left out."))
    exercise = _find(r"dJ/d\mathit{b}", {**known}, found["db"], short)
    exercise.values["known"] = rf"$J = 3(\mathit{{a}} + \mathit{{b}}c)$; {exercise.values['known']}"
    return exercise


def _chain(sheet: Sheet, given: backward.Chain) -> Exercise:
    dz = worked.loss_slope(sheet, worked.sigmoid(sheet, given.z, "a"), given.y)
    return _find("dL/dz", {"z": given.z, "y": given.y}, dz, (-dz, BACKWARDS))


def _product(sheet: Sheet, given: backward.Signals) -> Exercise:
    examples, dz = forward.TwoExamples.model_validate({}), [given.cat, given.other]
    row = [examples.first[0], examples.second[0]]
    dw = n(dot(row, dz)) / 2
    sheet.line("dw", "", rf"\dw_1 = {calc(dw)}")
    return _find(r"\dw_1", {"x_1": row, r"\dz": dz}, dw.value, (2 * dw.value, NOT_DIVIDED))


FIGURE_QUESTIONS: dict[str, Callable[[Sheet, Any], Exercise]] = {
    "votes": _votes,
    "sigmoid": _sigmoid,
    "prediction": _prediction,
    "logarithm": _logarithm,
    "loss": _loss,
    "cost": _cost,
    "step": _step,
    "graph": _graph,
    "chain": _chain,
    "nudge": _chain,
    "product": _product,
}


def figure_check(name: str, given: Inputs, sheet: Sheet) -> Check:
    """The solution goes on the sheet. Slips that these numbers cannot tell apart are not named."""
    exercise = FIGURE_QUESTIONS[name](sheet, given)
    values = [exercise.answer, *(value for value, _ in exercise.slips)]
    slips = [
        slip
        for slip in exercise.slips
        if sum(abs(slip[0] - value) <= LAST_PLACE for value in values) == 1
    ]
    return Check(0, "", replace(exercise, slips=slips))
