"""Chapter 15's self-check: one dot of a filter's map."""

from random import Random

import numpy as np

from catlab.i18n import N_
from catlab.lesson.calc import calc, dot
from catlab.lesson.exercises import Exercise
from catlab.lesson.numbers import matrix, num
from catlab.lesson.sheet import Sheet


def _slide(rng: Random, sheet: Sheet) -> Exercise:
    picture = np.reshape(rng.sample(range(1, 10), 9), (3, 3)) / 10
    w = np.reshape(rng.sample([-2, -1, 1, 2, 3], 4), (2, 2))
    b = rng.choice([-0.5, -0.3, 0.2, 0.4])
    x = picture[:2, 1:]
    z = dot(w.ravel().tolist(), x.ravel().tolist()) + b
    sheet.line("window", N_("The pixels under the filter"), f"x = {matrix(x)}")
    sheet.line("z", N_("Each weight times the pixel under it, then $b$"), f"z = {calc(z)}")
    return Exercise(
        N_(
            "A picture is ${picture}$. A filter has the weights ${w}$ and $b = {b}$. It starts in "
            "the top left corner and moves one pixel to the right. What is $z$ there?"
        ),
        {"picture": matrix(picture), "w": matrix(w.tolist()), "b": num(b)},
        z.value,
        [
            (z.value - b, N_("A filter is a neuron: add $b$ to the sum.")),
            (float((w * picture[:2, :2]).sum() + b), N_("That is the corner. Move the filter.")),
            (float((w * picture[1:, :2]).sum() + b), N_("You moved it down, not to the right.")),
        ],
    )


EXERCISES = {15: _slide}
