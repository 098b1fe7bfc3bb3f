"""One exercise for each checked chapter: it draws fresh numbers and writes out its solution."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal

import numpy as np

from catlab.core import metrics, model
from catlab.core.examples import SIDE
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import calc, dot, n
from catlab.lesson.numbers import listed, matrix, num
from catlab.lesson.sheet import Sheet

BASE_TEN = N_("You took the logarithm to base 10. Use the natural one: the **ln** key.")
LOST_SIGN = N_("The size is right, but the sign is lost.")
WRONG_CASE = N_("You took the case of the other label. Check whether $y$ is 1 or 0.")
NO_MEAN = N_("That is the sum. Divide it by the number of examples.")


@dataclass(frozen=True)
class Exercise:
    question: str
    values: dict[str, object]
    answer: float
    slips: list[tuple[float, str]]  # what a usual mistake gives, and what to say of it
    kind: Literal["whole", "decimal", "share"] = "decimal"


def _tenths(rng: Random, low: int, high: int, count: int = 1) -> list[float]:
    """Different numbers from low / 10 to high / 10, never zero."""
    return [k / 10 for k in rng.sample([k for k in range(low, high + 1) if k], count)]


def _missed(rng: Random, sheet: Sheet) -> Exercise:
    missed, found, alarms = rng.sample(range(1, 5), 3)
    pairs = [(1, 0)] * missed + [(1, 1)] * found + [(0, 1)] * alarms + [(0, 0)]
    rng.shuffle(pairs)
    labels, answers = zip(*pairs, strict=True)
    places = [place for place, pair in enumerate(pairs, 1) if pair == (1, 0)]
    sheet.line("places", N_("The pictures with label 1 and answer 0"), listed(places))
    sheet.line("count", N_("Count them"), str(missed))
    return Exercise(
        N_(
            "Some pictures have the labels $[{labels}]$. In the same order, a machine answers "
            "$[{answers}]$. How many cats did it miss?"
        ),
        {"labels": listed(labels), "answers": listed(answers)},
        missed,
        [
            (alarms, N_("Those are the non-cats that it called cats. A cat has label 1.")),
            (found, N_("Those are the cats that it found.")),
            (missed + alarms, N_("Those are all its mistakes. Count only the ones on cats.")),
        ],
        "whole",
    )


def _index(rng: Random, sheet: Sheet) -> Exercise:
    row, col, channel = rng.randrange(1, SIDE), rng.randrange(1, SIDE), rng.randrange(3)
    label = N_("Count the pixels before it, three numbers each, then add the channel")
    sheet.line("index", label, worked.index_tex(row, col, channel))
    index = worked.feature_index(row, col, channel)
    return Exercise(
        N_(
            "A picture is 64 by 64 pixels. At which index of $x$ is channel {channel} of the pixel "
            "in row {row}, column {column}? Count from 0; R, G and B are channels 0, 1 and 2."
        ),
        {"row": row, "column": col, "channel": "RGB"[channel]},
        index,
        [
            (worked.feature_index(col, row, channel), N_("You swapped the row and the column.")),
            (row * SIDE + col + channel, N_("Each pixel takes three places: multiply by 3.")),
            (index + 1, N_("One too many: counting starts from 0.")),
        ],
        "whole",
    )


def _notation(rng: Random, sheet: Sheet) -> Exercise:
    numbers = _tenths(rng, 1, 9, 9)
    examples = [numbers[first : first + 3] for first in (0, 3, 6)]
    i, j = rng.sample([1, 2, 3], 2)
    shown = [rf"x^{{({k})}} = [{listed(x)}]" for k, x in enumerate(examples, 1)]
    answer = examples[i - 1][j - 1]
    sheet.line("example", N_("The upper index picks the example"), shown[i - 1])
    symbol = f"x^{{({i})}}_{j}"
    sheet.line("feature", N_("The lower index picks the feature"), f"{symbol} = {num(answer)}")
    return Exercise(
        N_("Three examples: {examples}. Their features are numbered 1, 2, 3. What is ${symbol}$?"),
        {"examples": ", ".join(f"${tex}$" for tex in shown), "symbol": symbol},
        answer,
        [
            (examples[j - 1][i - 1], N_("You swapped the indices: the upper one is the example.")),
            *([(answer**i, N_("An index in brackets is not a power."))] if i > 1 else []),
        ],
    )


def _shape(rng: Random, sheet: Sheet) -> Exercise:
    side, m = rng.choice([4, 5, 8, 10, 16, 20, 32]), rng.randrange(20, 300)
    rows = model.features(np.zeros((1, side, side, 3), np.uint8)).shape[0]
    tex = rf"n_x = {side} \cdot {side} \cdot 3 = {rows}"
    sheet.line("rows", N_("A row for each feature, a column for each example"), tex)
    return Exercise(
        N_(
            "The matrix $X$ holds {m} colour pictures, each {side} by {side} pixels. "
            "How many rows does it have?"
        ),
        {"m": m, "side": side},
        rows,
        [
            (m, N_("That is the number of columns: examples are columns.")),
            (side * side, N_("Each pixel takes three places: multiply by 3.")),
            (rows * m, N_("That is the number of all the cells, not of the rows.")),
        ],
        "whole",
    )


def _prediction(rng: Random, sheet: Sheet) -> Exercise:
    x, w, (b,) = _tenths(rng, 1, 9, 3), _tenths(rng, -20, 20, 3), _tenths(rng, -12, 12)
    z = worked.weighted_sum(sheet, x, w, b)
    return Exercise(
        N_(r"Given $x = [{x}]$, $w = [{w}]$ and $b = {b}$, find $\hat y$."),
        {"x": listed(x), "w": listed(w), "b": num(b)},
        worked.sigmoid(sheet, z),
        [
            (worked.sigma(z - b), N_("You forgot to add $b$.")),
            (worked.sigma(-z), N_("A sign is lost: the power of $e$ is $-z$, not $z$.")),
            (z, N_("That is $z$. It still has to go through the sigmoid.")),
        ],
        "share",
    )


def _loss(rng: Random, sheet: Sheet) -> Exercise:
    p, y = rng.randrange(5, 96) / 100, rng.randrange(2)
    L = worked.loss(sheet, p, y)
    return Exercise(
        N_(r"The model predicts $\hat y = {p}$, and the label is $y = {y}$. Find the loss $L$."),
        {"p": num(p), "y": y},
        L,
        [(L / math.log(10), BASE_TEN), (-L, LOST_SIGN), (-math.log(1 - p if y else p), WRONG_CASE)],
    )


def _cost(rng: Random, sheet: Sheet) -> Exercise:
    p, y = _tenths(rng, 1, 9, 3), rng.sample([0, 1, rng.randrange(2)], 3)
    L, J = worked.cost(sheet, p, y)
    return Exercise(
        N_(r"Three predictions are $[{p}]$, and their labels are $[{y}]$. Find the cost $J$."),
        {"p": listed(p), "y": listed(y)},
        J,
        [
            (L.sum(), NO_MEAN),
            (J / math.log(10), BASE_TEN),
            (-J, LOST_SIGN),
            (-np.log(p).mean(), WRONG_CASE),
        ],
    )


def _squared(rng: Random, sheet: Sheet) -> Exercise:
    miss, y = rng.randrange(40, 100), rng.randrange(2)
    p = abs(100 * y - miss) / 100
    L = (n(p) - y) ** 2 / 2
    sheet.line("L", N_("Square the miss, then halve it"), f"L = {calc(L)}")
    return Exercise(
        N_(r"Given $\hat y = {p}$ and $y = {y}$, find the squared error $(\hat y - y)^2 / 2$."),
        {"p": num(p), "y": y},
        L.value,
        [
            (2 * L.value, N_("You forgot to halve it.")),
            (miss / 200, N_("You forgot to square the miss.")),
            (-L.value, N_("A square is never negative.")),
        ],
    )


def _update(rng: Random, sheet: Sheet) -> Exercise:
    (w,), (dw,), alpha = _tenths(rng, -20, 20), _tenths(rng, -9, 9), rng.choice([0.1, 0.2, 0.5])
    new = model.update(np.array(w), 0, np.array(dw), 0, alpha)[0].item()
    sheet.line("w", N_("Step against the slope"), worked.update_tex("w", w, alpha, dw, new))
    return Exercise(
        N_(
            r"A weight is $w = {w}$, its slope is $\dw = {dw}$, and $\alpha = {alpha}$. "
            "What is $w$ after one step?"
        ),
        {"w": num(w), "dw": num(dw), "alpha": num(alpha)},
        new,
        [
            (w + alpha * dw, N_(r"You stepped uphill. Subtract $\alpha \cdot \dw$, sign and all.")),
            (w - dw, N_(r"You forgot to multiply by $\alpha$.")),
            (-new, LOST_SIGN),
        ],
    )


def _backprop(rng: Random, sheet: Sheet) -> Exercise:
    a, b, c = rng.sample([-4, -3, -2, 2, 3, 4, 5, 6, 7], 3)
    found, name = worked.toy_graph(sheet, a, b, c), rng.choice("bc")
    answer = found[f"d{name}"]
    return Exercise(
        N_("${formula}$, where ${a}$, ${b}$ and ${c}$. Find ${slope}$."),
        {  # \mathit keeps these from the colours of the neuron's a and b
            "formula": r"J = 3(\mathit a + \mathit b c)",
            "a": rf"\mathit a = {a}",
            "b": rf"\mathit b = {b}",
            "c": f"c = {c}",
            "slope": rf"dJ/d\mathit {name}",
        },
        answer,
        [
            (answer / 3, N_("That is one link of the chain. Multiply it by $dJ/du = 3$.")),
            (3 * found[name], N_("The slope of a product is the *other* factor.")),
            (found["J"], N_("That is $J$ itself, not its slope.")),
            (-answer, LOST_SIGN),
        ],
        "whole",
    )


def _gradient(rng: Random, sheet: Sheet) -> Exercise:
    x, a, y = _tenths(rng, 1, 9, 2), _tenths(rng, 1, 9, 2), rng.sample([0, 1], 2)
    dz = model.loss_slope(np.array([a]), np.array([y], dtype=float))
    dw, db = model.gradient(np.array([x]), dz)
    label = N_("How far the prediction is from the label")
    sheet.line("dz", label, rf"\dz = a - Y = {matrix(dz)}")
    tex = rf"\dw = {calc(dot(x, dz[0]) / 2)}"
    sheet.line("dw", N_("Multiply by the feature and take the mean"), tex)
    return Exercise(
        N_(
            "One feature, two examples: $X = [{x}]$, $Y = [{y}]$. "
            r"The predictions are $a = [{a}]$. Find $\dw$."
        ),
        {"x": listed(x), "y": listed(y), "a": listed(a)},
        dw.item(),
        [
            (2 * dw.item(), NO_MEAN),
            (-dw.item(), LOST_SIGN),
            (db, N_(r"That is $\db$. For $\dw$, multiply each $\dz$ by its feature.")),
        ],
    )


def _baseline(rng: Random, sheet: Sheet) -> Exercise:
    m = rng.choice([20, 25, 40, 50, 80])
    cats, right = rng.randrange(m // 5, m * 4 // 5), rng.randrange(m * 3 // 5, m)
    best = metrics.score(np.zeros(m), (np.arange(m) < cats).astype(np.uint8)).baseline
    tex = calc(n(best) / m)
    label = N_("Cats: {cats}, others: {others}. Always name the larger class")
    sheet.line("baseline", label, tex, cats=cats, others=m - cats)
    return Exercise(
        N_(
            "Of {m} test pictures, {cats} are cats, and a model gets {right} right. "
            "What share would the best always-the-same answer get right?"
        ),
        {"m": m, "cats": cats, "right": right},
        best / m,
        [
            (1 - best / m, N_("That is the worse of the two constant answers.")),
            (right / m, N_("That is the model's own accuracy, not the baseline.")),
        ],
        "share",
    )


EXERCISES: dict[int, Callable[[Random, Sheet], Exercise]] = {
    1: _missed,
    2: _index,
    3: _notation,
    4: _shape,
    5: _prediction,
    6: _loss,
    7: _cost,
    8: _squared,
    9: _update,
    10: _backprop,
    11: _gradient,
    12: _baseline,
}
