"""Flowers."""

import math
from random import Random

from catlab.data.builtin.drawn.backdrops import foliage, leaf, meadow
from catlab.data.builtin.drawn.colours import (
    GOLD,
    LEAVES,
    WHITE,
    WOOD,
    Colour,
    darker,
    lighter,
    pick,
)
from catlab.data.builtin.drawn.pen import Pen

PETALS = (
    (250, 208, 36),
    (226, 44, 48),
    (236, 92, 160),
    (132, 88, 212),
    (76, 124, 232),
    (248, 136, 32),
    WHITE,
)


def blossom(pen: Pen, rng: Random) -> None:
    """One large flower or a few small ones, among leaves."""
    foliage(pen, rng)
    colour, petals = pick(rng, PETALS), rng.choice((5, 6, 8, 12))
    if rng.random() < 0.6:
        heads = [pen.at(rng.gauss(0, 0.15), rng.gauss(0, 0.15), rng.uniform(0.55, 0.85))]
    else:
        ring = pen.at(0, 0, turn=rng.uniform(0, math.tau))
        heads = [
            ring.at(0, 0, turn=place * math.tau / 3).at(
                0, rng.uniform(0.4, 0.7), rng.uniform(0.3, 0.5)
            )
            for place in range(3)
        ]
    for head in heads:
        _flower_head(head.at(0, 0, turn=rng.random()), colour, petals)


def _flower_head(pen: Pen, colour: Colour, petals: int) -> None:
    half_width = 1.75 / petals
    for index in range(petals):
        petal = pen.at(0, 0, turn=index * math.tau / petals)
        petal.oval(darker(colour, 0.2), 0, -0.55, half_width + 0.03, 0.47)
        petal.oval(colour, 0, -0.57, half_width, 0.43)
        petal.oval(lighter(colour, 0.3), 0, -0.5, half_width / 3, 0.26)
    heart = WOOD if colour[0] > 200 and colour[2] < 100 else GOLD
    pen.disc(darker(heart, 0.3), 0, 0, 0.26)
    pen.disc(heart, -0.02, -0.02, 0.2)


def tulips(pen: Pen, rng: Random) -> None:
    rng.choice((meadow, foliage))(pen, rng)
    colours, count = [pick(rng, PETALS), pick(rng, PETALS)], rng.randint(3, 4)
    for index in range(count):
        x, green = 1.8 * (index + 0.5) / count - 0.9, lighter(pick(rng, LEAVES), 0.15)
        tulip = pen.at(x, rng.uniform(-0.4, 0.3), rng.uniform(0.24, 0.32), rng.gauss(0, 0.12))
        tulip.stroke(green, 0.2, (0, 0), (0, 7))
        colour = rng.choice(colours)
        tulip.oval(darker(colour, 0.2), 0, -0.2, 0.5, 0.95)
        for side, shade in zip(tulip.both_sides(), (colour, lighter(colour, 0.2)), strict=True):
            leaf(side.at(0, 3.6, 2.4, turn=0.5), green)
            side.blob(shade, (0.7, -1.1), (0.7, -1.1), (1, 0.7), (-0.3, 1), (-0.3, 0))
