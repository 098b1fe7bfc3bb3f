"""What stands behind a subject."""

import math
from random import Random

from catlab.data.builtin.drawn.colours import LEAVES, WHITE, Colour, darker, lighter, mix, pick
from catlab.data.builtin.drawn.pen import Pen

WALLS = (
    (214, 198, 182),
    (228, 222, 220),
    (186, 150, 134),
    (150, 154, 172),
    (190, 156, 162),
    (124, 96, 90),
    (92, 86, 104),
    (164, 176, 180),
    (72, 56, 54),
)
FURNISHINGS = ((150, 78, 70), (96, 108, 142), (204, 184, 170), (136, 100, 78), (132, 104, 132))

# Each sky is its colour overhead, then at the horizon.
DAY_SKIES = (
    ((56, 130, 218), (176, 216, 242)),
    ((104, 174, 232), (222, 236, 240)),
    ((150, 180, 208), (232, 234, 228)),
)
EVENING_SKIES = (((70, 76, 140), (250, 164, 76)), ((216, 108, 60), (252, 214, 104)))
NIGHT_SKY = ((10, 16, 44), (40, 66, 116))


def room(pen: Pen, rng: Random) -> None:
    wall = pick(rng, WALLS)
    pen.gradient(wall, darker(wall, 0.15))
    rng.choice((_striped_paper, _dotted_paper, _window, _shelf, _sofa))(pen, rng, wall)
    floor, edge = pick(rng, FURNISHINGS), rng.uniform(0.45, 0.8)
    pen.box(floor, -1, edge, 1, 1)
    pen.box(lighter(floor, 0.2), -1, edge, 1, edge + 0.05)


def _striped_paper(pen: Pen, rng: Random, wall: Colour) -> None:
    width = rng.uniform(0.1, 0.18)
    for stripe in range(-5, 6):
        pen.box(lighter(wall, 0.16), 2 * stripe * width, -1, (2 * stripe + 1) * width, 1)


def _dotted_paper(pen: Pen, rng: Random, wall: Colour) -> None:
    gap, dot = rng.uniform(0.36, 0.46), lighter(wall, 0.25)
    for row in range(5):
        for column in range(6):
            pen.disc(dot, (column + row % 2 / 2) * gap - 1, row * gap - 0.9, 0.055)


def _window(pen: Pen, rng: Random, wall: Colour) -> None:
    window = pen.at(rng.uniform(0.4, 0.8), rng.uniform(-0.6, -0.3))
    window.box(lighter(wall, 0.7), -0.5, -0.6, 0.5, 0.6)
    for side in window.both_sides():
        side.box((196, 214, 234), 0.03, -0.53, 0.43, -0.03)
        side.box((214, 226, 236), 0.03, 0.03, 0.43, 0.53)
    window.box(pick(rng, FURNISHINGS), -0.66, -0.8, -0.42, 0.8)


def _shelf(pen: Pen, rng: Random, wall: Colour) -> None:
    y = rng.uniform(-0.5, -0.1)
    for book in range(rng.randint(5, 13)):
        x, cover = book * 0.16 - 1, mix(pick(rng, FURNISHINGS), wall, 0.35)
        pen.box(cover, x, y - rng.uniform(0.25, 0.42), x + 0.13, y)
    pen.box(darker(wall, 0.35), -1, y, 1, y + 0.07)


def _sofa(pen: Pen, rng: Random, wall: Colour) -> None:
    cloth = mix(pick(rng, FURNISHINGS), wall, 0.3)
    for side in pen.at(0, rng.uniform(-0.5, 0)).both_sides():
        side.blob(cloth, (0, 0), (0.3, 0), (0.9, 0), (1.2, 0), (1.2, 2), (0, 2), (0, 0.4))
        side.disc(darker(cloth, 0.25), 0.75, 0.35, 0.04)


def foliage(pen: Pen, rng: Random) -> None:
    shade = darker(pick(rng, LEAVES), rng.uniform(0, 0.6))
    pen.gradient(shade, darker(shade, 0.4))
    for _ in range(14):
        twig = pen.at(rng.uniform(-1, 1), rng.uniform(-1, 1), 0.6, rng.uniform(0, math.tau))
        leaf(twig, mix(shade, rng.choice(LEAVES), rng.uniform(0.3, 1)))


def leaf(pen: Pen, green: Colour) -> None:
    """It grows from the origin up to (0, −1)."""
    pen.blob(green, (0, 0), (0, 0), (0.4, -0.4), (0, -1), (0, -1), (-0.4, -0.4))
    pen.stroke(darker(green, 0.2), 0.03, (0, 0), (0, -0.8))


def day_sky(pen: Pen, rng: Random) -> Colour:
    """Returns the colour of the haze at the horizon."""
    overhead, haze = rng.choice(DAY_SKIES)
    pen.gradient(pick(rng, [overhead]), haze, end=0.4)
    for _ in range(rng.randint(1, 3)):
        cloud = pen.at(rng.uniform(-1, 1), rng.uniform(-0.85, -0.3), rng.uniform(0.2, 0.36))
        cloud.oval(WHITE, 0, 0, 1, 0.26)
        cloud.disc(WHITE, -0.25, -0.22, 0.42)
        cloud.disc(WHITE, 0.3, -0.14, 0.32)
    return haze


def any_sky(pen: Pen, rng: Random) -> tuple[Colour, float]:
    """Day, evening or night. Returns the haze, and how dark the land below is, from 0 to 1."""
    hour = rng.random()
    if hour < 0.6:
        return day_sky(pen, rng), 0
    x = rng.uniform(-0.7, 0.7)
    if hour < 0.85:
        overhead, haze = rng.choice(EVENING_SKIES)
        pen.gradient(overhead, haze, end=0.2)
        pen.disc((255, 240, 180), x, rng.uniform(-0.4, 0), 0.2)
        return haze, 0.5
    pen.gradient(*NIGHT_SKY, end=0.3)
    for _ in range(14):
        pen.disc(WHITE, rng.uniform(-1, 1), rng.uniform(-1, 0), 0.014)
    pen.disc((250, 240, 200), x, -0.65, 0.15)
    return NIGHT_SKY[1], 0.65


def hill(pen: Pen, rng: Random, green: Colour, y: float) -> None:
    phase, height = rng.uniform(0, math.tau), rng.uniform(0.05, 0.13)
    crest = [(x / 6, y + height * math.sin(phase + x / 2.5)) for x in range(-6, 7)]
    pen.polygon(green, *crest, (1, 1), (-1, 1))


def meadow(pen: Pen, rng: Random) -> None:
    haze, green, horizon = day_sky(pen, rng), pick(rng, LEAVES), rng.uniform(-0.3, 0.3)
    hill(pen, rng, mix(green, haze, 0.3), horizon)
    hill(pen, rng, green, horizon + 0.3)
