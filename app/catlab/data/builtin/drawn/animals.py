"""Animals that are not cats. Dogs and owls have faces too: they make mistakes worth a look."""

from random import Random

from catlab.data.builtin.drawn.backdrops import day_sky, foliage, leaf, meadow, room
from catlab.data.builtin.drawn.colours import (
    GOLD,
    INK,
    LEAVES,
    PAINTS,
    WHITE,
    WOOD,
    darker,
    lighter,
    pick,
)
from catlab.data.builtin.drawn.pen import Pen, symmetric

BROWNS = ((204, 154, 88), (146, 100, 60), (190, 178, 160))
ORANGE = (244, 132, 36)


def dog(pen: Pen, rng: Random) -> None:
    rng.choice((meadow, meadow, room))(pen, rng)
    pen, fur = _pose(pen, rng, 0.62), pick(rng, BROWNS)
    pen.oval(darker(fur, 0.15), 0, 1.6, 1, 1.2)
    pen.stroke(pick(rng, PAINTS), 0.18, (-0.7, 0.75), (0, 1.25), (0.7, 0.75))
    pen.oval(fur, 0, -0.05, 0.82, 0.92)
    pen.blob(lighter(fur, 0.75), *symmetric((0.06, -0.9), (0.14, -0.1), (0.62, 0.3), (0.4, 0.9)))
    pen.oval((226, 100, 116), 0, 0.78, 0.16, 0.24)
    for side in pen.both_sides():
        side.blob(
            darker(fur, 0.5), (0.35, -0.95), (1.05, -0.85), (1.35, 0.4), (0.8, 0.55), (0.7, -0.4)
        )
        side.disc(INK, 0.35, -0.22, 0.13)
        side.stroke(INK, 0.05, (0, 0.3), (0, 0.6), (0.25, 0.66), (0.4, 0.48))
    for x in (-0.39, 0.31):
        pen.disc(WHITE, x, -0.26, 0.04)
    pen.oval(INK, 0, 0.25, 0.22, 0.15)


def owl(pen: Pen, rng: Random) -> None:
    foliage(pen, rng)
    pen, feathers = _pose(pen, rng, 0.6), pick(rng, BROWNS)
    pen.stroke(WOOD, 0.22, (-2.5, 1.3), (2.5, 1.15))
    pen.oval(feathers, 0, 0.05, 0.92, 1.12)
    pen.oval(lighter(feathers, 0.5), 0, 0.55, 0.55, 0.55)
    for side in pen.both_sides():
        side.polygon(feathers, (0.2, -1), (0.82, -1.25), (0.8, -0.45))
        side.oval(darker(feathers, 0.35), 0.78, 0.42, 0.22, 0.55)
        for colour, radius in ((lighter(feathers, 0.75), 0.42), (GOLD, 0.26), (INK, 0.16)):
            side.disc(colour, 0.38, -0.4, radius)
        side.oval(ORANGE, 0.28, 1.15, 0.16, 0.1)
        side.oval(feathers, 0.2, 0.5, 0.06, 0.12)
    pen.polygon(ORANGE, (-0.13, -0.2), (0.13, -0.2), (0, 0.14))


def bird(pen: Pen, rng: Random) -> None:
    rng.choice((day_sky, day_sky, foliage))(pen, rng)
    pen, feathers = _pose(pen, rng, 0.7), pick(rng, PAINTS)
    pen.stroke(WOOD, 0.12, (-2.2, 0.95), (2.2, 0.65))
    for x in (-1, 0.8, 1.15):
        leaf(pen.at(x, 0.78, 0.55, rng.uniform(-0.6, 0.6)), pick(rng, LEAVES))
    for x in (-0.08, 0.14):
        pen.stroke(INK, 0.05, (x, 0.4), (x, 0.78))
    pen.polygon(darker(feathers, 0.4), (-0.3, 0), (-1.2, 0.15), (-1.1, 0.42), (-0.3, 0.35))
    pen.polygon(GOLD, (0.65, -0.58), (1.02, -0.44), (0.65, -0.32))
    pen.oval(feathers, 0, 0.05, 0.62, 0.5)
    pen.disc(feathers, 0.35, -0.43, 0.38)
    pen.oval(lighter(feathers, 0.65), 0.24, 0.17, 0.35, 0.34)
    pen.at(-0.22, 0.05, turn=-0.4).oval(darker(feathers, 0.3), 0, 0, 0.44, 0.24)
    pen.disc(INK, 0.48, -0.5, 0.07)


def butterfly(pen: Pen, rng: Random) -> None:
    foliage(pen, rng)
    pen, paint = _pose(pen, rng, 0.72).at(0, 0, turn=rng.gauss(0, 0.4)), pick(rng, PAINTS)
    for side in pen.both_sides():
        for colour, scale in ((INK, 1), (paint, 0.86)):
            wings = side.at(0, 0, scale)
            wings.blob(colour, (0, 0), (0.9, 0), (0.85, 0.9), (0.15, 0.85))
            wings.blob(colour, (0, 0.1), (0.3, -0.7), (1.3, -1), (1.05, 0.1))
        side.disc(WHITE, 0.68, -0.45, 0.13)
        side.disc(lighter(paint, 0.6), 0.45, 0.42, 0.12)
        side.stroke(INK, 0.04, (0, -0.4), (0.08, -0.8), (0.28, -0.92))
    pen.oval(INK, 0, 0.05, 0.09, 0.55)


def fish(pen: Pen, rng: Random) -> None:
    water = pick(rng, ((40, 150, 200), (32, 160, 164)))
    pen.gradient(water, darker(water, 0.55))
    for _ in range(5):
        leaf(pen.at(rng.uniform(-1, 1), 1.1, rng.uniform(0.5, 1), rng.gauss(0, 0.2)), LEAVES[2])
        pen.disc(lighter(water, 0.5), rng.uniform(0.4, 0.9), rng.uniform(-1, -0.2), 0.04)
    pen, scales = _pose(pen, rng, 0.65), pick(rng, (ORANGE, GOLD, PAINTS[0]))
    pen.polygon(darker(scales, 0.2), (-0.5, 0), (-1.25, -0.5), (-1.08, 0), (-1.25, 0.5))
    pen.oval(darker(scales, 0.2), -0.05, -0.45, 0.42, 0.32)
    pen.oval(scales, 0.1, 0, 0.85, 0.55)
    pen.stroke(WHITE, 0.15, (0.15, -0.53), (0.35, 0), (0.15, 0.53))
    pen.stroke(WHITE, 0.12, (-0.38, -0.43), (-0.25, 0), (-0.38, 0.43))
    pen.disc(WHITE, 0.6, -0.12, 0.14)
    pen.disc(INK, 0.63, -0.12, 0.08)


def frog(pen: Pen, rng: Random) -> None:
    water = pick(rng, ((52, 124, 140), (44, 96, 100)))
    pen.gradient(water, darker(water, 0.3))
    pen, skin = _pose(pen, rng, 0.65), pick(rng, ((120, 188, 60), (156, 192, 64)))
    pen.oval(LEAVES[2], 0, 0.9, 1.4, 0.42)
    for side in pen.both_sides():
        side.oval(darker(skin, 0.25), 0.7, 0.6, 0.32, 0.38)
    pen.oval(darker(skin, 0.1), 0, 0.45, 0.64, 0.55)
    pen.oval(lighter(skin, 0.55), 0, 0.55, 0.4, 0.4)
    pen.oval(skin, 0, -0.15, 0.88, 0.5)
    for side in pen.both_sides():
        side.oval(skin, 0.48, 0.98, 0.26, 0.1)
        for colour, radius in ((skin, 0.32), (WHITE, 0.22), (INK, 0.12)):
            side.disc(colour, 0.46, -0.6, radius)
    pen.stroke(darker(skin, 0.7), 0.06, (-0.55, -0.12), (0, 0.25), (0.55, -0.12))


def _pose(pen: Pen, rng: Random, scale: float) -> Pen:
    """Near the middle, about this large, slightly tilted."""
    x, y = rng.gauss(0, 0.1), rng.gauss(0, 0.07)
    return pen.at(x, y, scale * rng.uniform(0.85, 1.15), rng.gauss(0, 0.12))
