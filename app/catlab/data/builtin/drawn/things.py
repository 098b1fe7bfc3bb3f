"""Things. Some stand in the cats' own rooms, so that the backdrop alone does not tell."""

from random import Random

from catlab.data.builtin.drawn.backdrops import day_sky, hill, leaf, meadow, room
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

FRUIT_SKINS = ((208, 40, 36), (140, 188, 48), (246, 146, 28), (236, 204, 52))


def balloon(pen: Pen, rng: Random) -> None:
    day_sky(pen, rng)
    hill(pen, rng, pick(rng, LEAVES), 0.8)
    pen = pen.at(rng.gauss(0, 0.2), rng.gauss(-0.25, 0.08), rng.uniform(0.45, 0.62))
    for side in pen.both_sides():
        side.stroke(WOOD, 0.04, (0.26, 1.1), (0.17, 1.5))
    pen.box(WOOD, -0.2, 1.45, 0.2, 1.75)
    paint, trim = pick(rng, PAINTS), rng.choice((WHITE, lighter(GOLD, 0.3)))
    for colour, width in ((paint, 1.1), (trim, 0.72), (paint, 0.27)):
        gore = symmetric((0.6 * width, -1), (width, -0.3), (0.8 * width, 0.5), (0.25 * width, 1.2))
        pen.blob(colour, *gore)


def car(pen: Pen, rng: Random) -> None:
    meadow(pen, rng)
    pen.box((84, 88, 94), -1, 0.45, 1, 0.95)
    for x in (-0.9, -0.2, 0.5):
        pen.box(WHITE, x, 0.8, x + 0.35, 0.83)
    pen, paint = pen.at(rng.gauss(0, 0.1), 0.3, rng.uniform(0.65, 0.9)), pick(rng, PAINTS)
    pen.blob(paint, (-0.85, 0.2), (-0.6, -0.7), (0.35, -0.7), (0.65, 0.2))
    pen.blob(paint, (-1, -0.2), (0, -0.25), (1, -0.15), (1, 0.3), (1, 0.3), (-1, 0.3), (-1, 0.3))
    pen.disc(lighter(GOLD, 0.5), 0.88, 0.03, 0.08)
    for side in pen.at(-0.11, 0).both_sides():
        side.polygon((196, 226, 240), (0.04, -0.56), (0.3, -0.52), (0.46, -0.2), (0.04, -0.2))
    for side in pen.both_sides():
        side.disc(INK, 0.55, 0.3, 0.22)
        side.disc(darker(WHITE, 0.2), 0.55, 0.3, 0.1)


def plane(pen: Pen, rng: Random) -> None:
    day_sky(pen, rng)
    x, y = rng.gauss(0, 0.1), rng.gauss(0, 0.15)
    pen, paint = pen.at(x, y, rng.uniform(0.65, 0.9), rng.gauss(-0.2, 0.15)), pick(rng, PAINTS)
    wing = darker(paint, 0.3)
    pen.polygon(wing, (0.3, 0), (-0.15, -0.55), (-0.32, -0.55), (-0.15, 0))
    pen.polygon(wing, (-0.55, -0.1), (-0.85, -0.52), (-1.02, -0.52), (-0.92, -0.05))
    pen.blob(paint, (-1.1, -0.14), (-0.4, -0.2), (0.75, -0.24), (1.15, 0.18), (-0.5, 0.24))
    pen.polygon(wing, (0.32, 0.08), (-0.25, 0.72), (-0.46, 0.72), (-0.18, 0.08))
    for window in range(5):
        pen.disc(WHITE, 0.2 * window - 0.4, -0.05, 0.055)
    pen.oval(WHITE, 0.72, -0.05, 0.13, 0.06)


def cup(pen: Pen, rng: Random) -> None:
    room(pen, rng)
    pen, glaze = (
        pen.at(rng.uniform(-0.5, 0.3), rng.uniform(0.3, 0.55), rng.uniform(0.4, 0.55)),
        pick(rng, PAINTS),
    )
    pen.oval(WHITE, 0, 0.82, 1.2, 0.22)
    pen.tube(darker(glaze, 0.15), 0.1, (0.7, -0.4), (1.3, -0.45), (1.3, 0.3), (0.6, 0.4))
    pen.blob(glaze, *symmetric((0.85, -0.65), (0.85, -0.65), (0.8, 0.5), (0.45, 0.88)))
    pen.oval(lighter(glaze, 0.7), 0, -0.65, 0.85, 0.2)
    pen.oval(darker(WOOD, 0.3), 0, -0.63, 0.72, 0.13)
    for x, y in ((-0.48, -0.1), (0, 0), (0.48, -0.1), (-0.25, 0.42), (0.25, 0.42)):
        pen.disc(WHITE, x, y, 0.1)
    for x in (-0.35, 0, 0.35):
        pen.at(x, -0.95).stroke(WHITE, 0.05, (0, 0), (-0.2, -0.25), (0.2, -0.45), (0, -0.7))


def fruit(pen: Pen, rng: Random) -> None:
    room(pen, rng)
    pen = pen.at(rng.uniform(-0.3, 0.3), rng.uniform(0.2, 0.45), rng.uniform(0.6, 0.9))
    for x, y in ((0, -0.48), (-0.52, -0.1), (0.52, -0.1), (0, 0)):
        apple, skin = pen.at(x, y, 0.33, rng.gauss(0, 0.3)), pick(rng, FRUIT_SKINS)
        apple.disc(darker(skin, 0.22), 0, 0, 1)
        apple.disc(skin, -0.08, -0.08, 0.88)
        apple.oval(lighter(skin, 0.55), -0.4, -0.35, 0.16, 0.22)
        leaf(apple.at(0, -0.75, 0.9, turn=0.8), LEAVES[0])
    glaze = pick(rng, PAINTS)
    pen.blob(glaze, *symmetric((0.95, 0.1), (0.95, 0.1), (0.75, 0.6), (0.3, 0.72)))
    pen.box(lighter(glaze, 0.6), -0.95, 0.08, 0.95, 0.16)
