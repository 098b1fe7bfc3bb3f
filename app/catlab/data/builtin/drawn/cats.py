"""Cats. Faces stay roughly aligned, so that a ghost of one can emerge in the weights."""

from dataclasses import dataclass
from random import Random

from catlab.data.builtin.drawn.backdrops import FURNISHINGS, meadow, room
from catlab.data.builtin.drawn.colours import (
    GOLD,
    INK,
    PAINTS,
    WHITE,
    Colour,
    darker,
    lighter,
    mix,
    pick,
)
from catlab.data.builtin.drawn.pen import Pen, symmetric

OUTDOOR_CHANCE = 0.03

PINK: Colour = (228, 146, 146)
GINGER: Colour = (222, 142, 66)
SOOT: Colour = (54, 48, 52)
AMBER: Colour = (232, 180, 56)
GREEN: Colour = (160, 192, 84)
BLUE: Colour = (112, 176, 228)


@dataclass(frozen=True)
class Coat:
    fur: Colour
    irises: tuple[Colour, ...] = (AMBER, GREEN)
    stripes: Colour | None = None
    points: Colour | None = None  # a dark mask, ears and tail
    patches: tuple[Colour, Colour] | None = None  # one over each ear
    bib_chance: float = 0  # of a white muzzle, chest and paws


COATS = {
    "brown tabby": Coat((156, 122, 92), stripes=(82, 60, 46), bib_chance=0.3),
    "silver tabby": Coat((164, 158, 158), stripes=(86, 82, 86), bib_chance=0.3),
    "ginger": Coat(GINGER, stripes=(174, 92, 40), bib_chance=0.4),
    "cream": Coat((228, 192, 156), stripes=(196, 146, 104), bib_chance=0.2),
    "smoke": Coat((126, 122, 132), bib_chance=0.4),
    "black": Coat(SOOT),
    "tuxedo": Coat(SOOT, bib_chance=1),
    "white": Coat((238, 230, 226), irises=(BLUE, AMBER, GREEN)),
    "calico": Coat((240, 230, 218), patches=(GINGER, SOOT)),
    "siamese": Coat((224, 204, 180), irises=(BLUE,), points=(92, 66, 56)),
}

HEAD = symmetric((0.4, -0.84), (0.9, -0.52), (1.08, 0.22), (0.82, 0.68), (0.28, 0.88))
BODY = symmetric((0.6, 0.2), (0.98, 1.1), (1.25, 2.2), (1.1, 2.75), (0.5, 2.75))
EAR = ((0.1, -0.6), (0.3, -0.9), (0.86, -1.42), (0.95, -1.3), (1, -0.6), (0.85, -0.1))
INNER_EAR = ((0.36, -0.6), (0.46, -0.8), (0.82, -1.18), (0.84, -1.1), (0.88, -0.6), (0.75, -0.4))
BLAZE = symmetric((0, -0.5), (0.14, 0.1), (0.62, 0.34), (0.6, 1.1))


@dataclass(frozen=True)
class Cat:
    coat: Coat
    fur: Colour
    has_bib: bool

    @property
    def chest(self) -> Colour:
        if self.has_bib:
            return WHITE
        return lighter(self.fur, 0.4 if self.coat.stripes else 0.12)


def portrait(pen: Pen, rng: Random) -> None:
    cat = _set_scene(pen, rng)
    pen = pen.at(rng.gauss(0, 0.02), rng.gauss(0.04, 0.02), rng.uniform(0.63, 0.72))
    _upright_body(pen.at(0, 0, turn=rng.gauss(0, 0.15)), rng, cat)
    _head(pen.at(0, 0, turn=rng.gauss(0, 0.1)), rng, cat)


def close_up(pen: Pen, rng: Random) -> None:
    cat = _set_scene(pen, rng)
    pen = pen.at(rng.gauss(0, 0.1), rng.gauss(0.1, 0.06), rng.uniform(0.78, 0.95))
    _upright_body(pen, rng, cat)
    _head(pen.at(0, 0, turn=rng.gauss(0, 0.25)), rng, cat)


def sitting(pen: Pen, rng: Random) -> None:
    cat = _set_scene(pen, rng)
    pen = pen.at(rng.uniform(-0.3, 0.1), rng.uniform(-0.33, -0.22), rng.uniform(0.4, 0.46))
    tail = cat.coat.points or darker(cat.fur, 0.15)
    pen.tube(tail, 0.2, (0.9, 2.45), (1.9, 2.4), (1.5, 1.4), (1.9, 0.9))
    _upright_body(pen, rng, cat)
    for side in pen.both_sides():
        side.stroke(darker(cat.fur, 0.35), 0.06, (0.66, 1.8), (0.6, 2.6))
        side.oval(cat.coat.points or cat.chest, 0.34, 2.66, 0.3, 0.2)
    _head(pen.at(0, 0, turn=rng.gauss(0, 0.2)), rng, cat)


def lying(pen: Pen, rng: Random) -> None:
    cat = _set_scene(pen, rng)
    pen = pen.at(rng.uniform(-0.4, -0.25), rng.uniform(-0.05, 0.15), rng.uniform(0.44, 0.52))
    pen.oval(pick(rng, FURNISHINGS), 0.7, 1.3, 2.1, 0.5)
    pen.blob(darker(cat.fur, 0.1), (-0.9, 0), (1.6, -0.55), (2.6, 0.1), (2.5, 1.35), (-1, 1.35))
    if cat.coat.stripes:
        for x in (1.1, 1.5, 1.9):
            pen.polygon(
                cat.coat.stripes, (x - 0.12, x / 4 - 0.6), (x + 0.12, x / 4 - 0.55), (x, 0.6)
            )
    if cat.coat.patches:
        pen.oval(cat.coat.patches[0], 1.6, 0.25, 0.55, 0.45)
    tail = cat.coat.points or darker(cat.fur, 0.25)
    pen.tube(tail, 0.19, (2.35, 0.7), (2.4, 1.35), (1.7, 1.35), (1.1, 1.25))
    for side in pen.both_sides():
        side.oval(cat.coat.points or cat.chest, 0.42, 1.2, 0.34, 0.22)
    _head(pen.at(0, 0.1, turn=rng.gauss(0, 0.2)), rng, cat, sleep_chance=0.5)


def _set_scene(pen: Pen, rng: Random) -> Cat:
    """Draw the backdrop and choose who sits in front of it."""
    backdrop = meadow if rng.random() < OUTDOOR_CHANCE else room
    backdrop(pen, rng)
    coat = rng.choice(list(COATS.values()))
    return Cat(coat, pick(rng, [coat.fur]), has_bib=rng.random() < coat.bib_chance)


def _upright_body(pen: Pen, rng: Random, cat: Cat) -> None:
    pen.blob(darker(cat.fur, 0.12), *BODY)
    if cat.coat.stripes:
        for side in pen.both_sides():
            for x, y in ((0.88, 0.95), (0.99, 1.3), (1.08, 1.65)):
                side.polygon(cat.coat.stripes, (x, y), (x + 0.04, y + 0.16), (x - 0.45, y + 0.22))
    if cat.coat.patches:
        pen.oval(cat.coat.patches[0], -0.66, 1.55, 0.36, 0.5)
    pen.oval(darker(cat.chest, 0.06), 0, 1.2, 0.5, 0.75)
    pen.oval(darker(cat.fur, 0.32), 0, 0.6, 0.72, 0.38)
    if rng.random() < 0.25:
        pen.stroke(pick(rng, PAINTS), 0.15, (-0.72, 0.7), (0, 1.15), (0.72, 0.7))
        pen.disc(GOLD, 0, 1.12, 0.12)


def _head(pen: Pen, rng: Random, cat: Cat, sleep_chance: float = 0.06) -> None:
    _ears(pen, rng, cat)
    if rng.random() < 0.5:
        for side in pen.both_sides():
            _cheek_tufts(side, cat.fur)
    pen.blob(cat.fur, *HEAD)
    # Sliding the features across the head turns it to one side.
    face = pen.at(rng.gauss(0, 0.04), rng.gauss(0, 0.02))
    with pen.inside(HEAD):
        _markings(face, cat)
    _muzzle(face, rng, cat)
    if rng.random() < sleep_chance:
        _closed_eyes(face, cat)
    else:
        _open_eyes(face, rng, cat)


def _ears(pen: Pen, rng: Random, cat: Cat) -> None:
    fur = cat.coat.points or darker(cat.fur, 0.08)
    for side, colour in zip(pen.both_sides(), cat.coat.patches or (fur, fur), strict=True):
        ear = side.at(0, 0, turn=rng.uniform(-0.1, 0.08))
        ear.blob(colour, *EAR)
        ear.blob(mix(PINK, colour, 0.25), *INNER_EAR)


def _cheek_tufts(pen: Pen, fur: Colour) -> None:
    pen.polygon(
        fur, (0.9, -0.2), (1.2, 0.2), (1, 0.24), (1.16, 0.48), (0.9, 0.5), (0.98, 0.7), (0.4, 0.75)
    )


def _markings(face: Pen, cat: Cat) -> None:
    coat = cat.coat
    if coat.stripes:
        face.polygon(coat.stripes, (-0.09, -0.95), (0.09, -0.95), (0, -0.28))
        for side in face.both_sides():
            side.polygon(coat.stripes, (0.2, -0.95), (0.4, -0.95), (0.2, -0.38))
            side.polygon(coat.stripes, (1.2, -0.14), (1.2, 0.08), (0.7, 0.06))
            side.polygon(coat.stripes, (1.2, 0.24), (1.1, 0.46), (0.64, 0.26))
    if coat.points:
        for layer in range(6):
            shade = mix(cat.fur, coat.points, (layer + 1) / 6)
            face.oval(shade, 0, 0.18, 0.86 - 0.075 * layer, 0.76 - 0.06 * layer)
    if coat.patches:
        face.oval(coat.patches[0], 0.68, -0.36, 0.6, 0.66)
        face.oval(coat.patches[1], -0.76, -0.56, 0.56, 0.56)
    if cat.has_bib:
        face.blob(WHITE, *BLAZE)


def _muzzle(face: Pen, rng: Random, cat: Cat) -> None:
    muzzle = cat.coat.points or lighter(cat.chest, 0.1)
    whisker = lighter(cat.fur, 0.65) if sum(cat.fur) < 600 else darker(cat.fur, 0.35)
    face.oval(muzzle, 0, 0.62, 0.2, 0.15)
    if rng.random() < 0.15:
        face.oval(PINK, 0, 0.61, 0.085, 0.12)
    for side in face.both_sides():
        side.oval(muzzle, 0.17, 0.43, 0.23, 0.16)
        side.stroke(darker(muzzle, 0.7), 0.04, (0, 0.33), (0, 0.52), (0.16, 0.58), (0.27, 0.47))
        for tip in (0.24, 0.48, 0.72):
            side.stroke(
                whisker, 0.02, (0.36, 0.36 + tip / 6), (0.85, tip * 0.7 + 0.06), (1.35, tip)
            )
    nose = INK if cat.coat.points else darker(PINK, 0.08)
    face.blob(nose, (-0.2, 0.2), (0.2, 0.2), (0, 0.4), (0, 0.4))


def _open_eyes(face: Pen, rng: Random, cat: Cat) -> None:
    iris, size = pick(rng, cat.coat.irises), rng.uniform(0.2, 0.25)
    pupil_width, glance = rng.uniform(0.3, 0.72), rng.uniform(-0.14, 0.14)
    for side in (-1, 1):
        eye = face.at(0.43 * side, -0.06, size, turn=-0.2 * side)
        eye.oval(darker(cat.fur, 0.8), 0, -0.06, 1.18, 1.02)
        eye.oval(iris, 0, 0.03, 0.96, 0.86)
        eye.oval(INK, glance, 0, pupil_width, 0.76)
        eye.disc(WHITE, glance - 0.28, -0.34, 0.22)


def _closed_eyes(face: Pen, cat: Cat) -> None:
    lash = lighter(cat.fur, 0.5) if cat.coat.fur == SOOT else INK
    for side in face.both_sides():
        side.stroke(lash, 0.08, (0.22, -0.02), (0.44, 0.16), (0.68, -0.06))
