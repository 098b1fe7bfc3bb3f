"""Landscapes and buildings."""

from random import Random

from catlab.data.builtin.drawn.backdrops import any_sky, day_sky, hill, meadow
from catlab.data.builtin.drawn.colours import (
    GOLD,
    INK,
    LEAVES,
    PAINTS,
    WHITE,
    WOOD,
    Colour,
    darker,
    lighter,
    mix,
    pick,
)
from catlab.data.builtin.drawn.pen import Pen

ROCKS = ((92, 110, 144), (116, 120, 132), (78, 110, 120))
WATERS = ((28, 104, 168), (24, 136, 160), (44, 84, 140))
FACADES = ((226, 200, 150), (186, 96, 68), (122, 146, 172), (224, 220, 208), (92, 140, 144))
ROOFS = ((184, 62, 44), (70, 82, 110), WOOD)
SANDS = ((222, 170, 92), (204, 132, 68), (214, 186, 128))
SNOW: Colour = (226, 240, 244)
GLASS: Colour = (30, 56, 88)


def mountains(pen: Pen, rng: Random) -> None:
    haze, gloom = any_sky(pen, rng)
    for x in rng.sample((-0.7, 0, 0.7), 3):
        peak = pen.at(x + rng.gauss(0, 0.15), rng.uniform(-0.6, -0.1))
        rock = darker(mix(pick(rng, ROCKS), haze, 0.15), gloom / 2)
        peak.polygon(rock, (0, 0), (1.1, 1.3), (-1.1, 1.3))
        peak.polygon(darker(rock, 0.2), (0, 0), (1.1, 1.3), (0.2, 1.3))
        snow = mix(WHITE, haze, gloom)
        peak.polygon(
            snow, (0, 0), (0.24, 0.28), (0.1, 0.23), (0, 0.34), (-0.1, 0.23), (-0.24, 0.28)
        )
    green = darker(pick(rng, LEAVES), gloom)
    hill(pen, rng, green, 0.5)
    for _ in range(rng.randint(3, 6)):
        place = pen.at(rng.uniform(-1, 1), rng.uniform(0.7, 1), rng.uniform(0.4, 0.7))
        _fir(place, darker(green, 0.45))


def _fir(pen: Pen, green: Colour) -> None:
    for half_width, y in ((0.32, 0), (0.26, -0.25), (0.19, -0.5)):
        pen.polygon(green, (0, y - 0.5), (half_width, y), (-half_width, y))


def winter(pen: Pen, rng: Random) -> None:
    haze = day_sky(pen, rng)
    hill(pen, rng, mix(SNOW, haze, 0.5), 0.1)
    for _ in range(4):
        _fir(pen.at(rng.uniform(-1, 1), 0.35, rng.uniform(0.5, 0.9)), pick(rng, LEAVES))
    hill(pen, rng, SNOW, 0.4)
    snowman = pen.at(rng.uniform(-0.5, 0.5), rng.uniform(-0.2, 0), rng.uniform(0.22, 0.28))
    for side in snowman.both_sides():
        side.stroke(WOOD, 0.14, (1, 1.6), (2.3, 0.8))
    for y, radius in ((2.2, 1.45), (0, 1)):
        snowman.disc(mix(SNOW, WATERS[0], 0.3), 0, y, radius)
        snowman.disc(WHITE, -0.08, y - 0.06, radius - 0.14)
    for x, y in ((-0.35, -0.2), (0.35, -0.2), (0, 1.8), (0, 2.5)):
        snowman.disc(INK, x, y, 0.13)
    snowman.polygon((240, 120, 32), (0, 0), (0.95, 0.25), (0, 0.34))
    wool = pick(rng, PAINTS)
    snowman.stroke(wool, 0.36, (-0.85, 0.8), (0, 1.15), (0.85, 0.8))
    snowman.polygon(wool, (-0.8, -0.6), (-0.55, -1.6), (0.5, -1.6), (0.8, -0.6))


def farm(pen: Pen, rng: Random) -> None:
    meadow(pen, rng)
    _tree(pen.at(rng.uniform(0.5, 0.8), 0.6, rng.uniform(0.7, 1.1)), pick(rng, LEAVES))
    house = pen.at(rng.uniform(-0.45, 0.1), rng.uniform(0.55, 0.8), rng.uniform(0.45, 0.7))
    house.polygon((206, 186, 130), (0.15, 0), (0.5, 0), (0.9, 1.1), (0, 1.1))
    house.box(pick(rng, FACADES), -0.75, -1, 0.75, 0)
    house.box(darker(ROOFS[0], 0.3), 0.35, -1.6, 0.58, -1)
    house.polygon(pick(rng, ROOFS), (-0.95, -0.95), (0, -1.7), (0.95, -0.95))
    house.disc(WHITE, 0, -1.25, 0.12)
    house.box(pick(rng, PAINTS), 0.15, -0.68, 0.52, 0)
    house.box(WHITE, -0.58, -0.74, -0.08, -0.26)
    for side in house.at(-0.33, -0.5).both_sides():
        side.box(WATERS[0], 0.04, -0.18, 0.19, 0.18)


def _tree(pen: Pen, green: Colour) -> None:
    pen.box(WOOD, -0.05, -0.5, 0.05, 0)
    pen.disc(darker(green, 0.3), 0.16, -0.58, 0.25)
    pen.disc(darker(green, 0.2), -0.17, -0.6, 0.25)
    pen.disc(green, 0, -0.82, 0.28)


def sea(pen: Pen, rng: Random) -> None:
    haze, gloom = any_sky(pen, rng)
    water, horizon = darker(pick(rng, WATERS), gloom), rng.uniform(0.05, 0.35)
    pen.gradient(mix(water, haze, 0.35), water, start=horizon)
    for _ in range(10):
        x, y = rng.uniform(-1, 1), rng.uniform(horizon + 0.05, 1)
        pen.oval(mix(water, haze, 0.65), x, y, rng.uniform(0.08, 0.2), 0.012)
    place = pen.at(rng.uniform(-0.5, 0.5), horizon + 0.3, rng.uniform(0.7, 1.05))
    rng.choice((_sailing_boat, _lighthouse))(place, pick(rng, PAINTS), darker(WHITE, gloom / 2))


def _sailing_boat(pen: Pen, paint: Colour, white: Colour) -> None:
    pen.stroke(WOOD, 0.04, (0, 0), (0, -1.05))
    pen.polygon(white, (0.04, -1), (0.52, -0.14), (0.04, -0.14))
    pen.polygon(lighter(paint, 0.4), (-0.04, -0.85), (-0.42, -0.14), (-0.04, -0.14))
    pen.polygon(darker(paint, 0.2), (-0.55, -0.07), (0.55, -0.07), (0.38, 0.14), (-0.36, 0.14))


def _lighthouse(pen: Pen, paint: Colour, white: Colour) -> None:
    pen.blob(darker(ROCKS[1], 0.45), (-0.8, 0.2), (-0.3, -0.15), (0.3, -0.15), (0.8, 0.2))
    for band in range(4):
        y, low, high = -0.22 * band, 0.2 - 0.02 * band, 0.18 - 0.02 * band
        pen.polygon(
            white if band % 2 else paint, (-low, y), (low, y), (high, y - 0.22), (-high, y - 0.22)
        )
    pen.box(GOLD, -0.09, -1.04, 0.09, -0.88)
    pen.polygon(paint, (-0.17, -1.03), (0, -1.2), (0.17, -1.03))


def city(pen: Pen, rng: Random) -> None:
    _, gloom = any_sky(pen, rng)
    left = rng.uniform(-1.2, -1)
    while left < 1:
        columns, floors = rng.randint(2, 3), rng.randint(3, 7)
        width, top = 0.17 * columns + 0.09, 0.75 - 0.21 * floors
        wall = darker(pick(rng, FACADES), gloom)
        pen.box(wall, left, top, left + width, 1)
        pen.box(darker(wall, 0.35), left, top - 0.04, left + width, top)
        for floor in range(floors):
            for column in range(columns):
                x, y = left + 0.09 + 0.17 * column, top + 0.09 + 0.21 * floor
                glass = GOLD if rng.random() < gloom else mix(wall, GLASS, 0.7)
                pen.box(glass, x, y, x + 0.08, y + 0.11)
        left += width + 0.02
    pen.box(darker(ROCKS[1], 0.5), -1, 0.85, 1, 1)


def desert(pen: Pen, rng: Random) -> None:
    haze, gloom = any_sky(pen, rng)
    sand = darker(pick(rng, SANDS), gloom * 0.7)
    hill(pen, rng, mix(sand, haze, 0.3), 0.2)
    pyramid = pen.at(rng.uniform(-0.6, 0.2), 0.45, rng.uniform(0.6, 1))
    pyramid.polygon(lighter(sand, 0.2), (0, -1), (0.9, 0.1), (-0.9, 0.1))
    pyramid.polygon(darker(sand, 0.3), (0, -1), (0.9, 0.1), (0.25, 0.1))
    hill(pen, rng, sand, 0.4)
    cactus = pen.at(rng.uniform(0.3, 0.7), 0.85, rng.uniform(0.6, 0.9))
    green = darker(pick(rng, LEAVES), gloom)
    cactus.tube(green, 0.09, (0, 0), (0, -0.45), (0, -0.9))
    for side, y in zip(cactus.both_sides(), (-0.3, -0.45), strict=True):
        side.tube(green, 0.06, (0, y), (0.28, y), (0.26, y - 0.3))
