"""Colours and their mixing."""

from collections.abc import Sequence
from random import Random

Colour = tuple[int, int, int]

WHITE: Colour = (250, 247, 242)
INK: Colour = (28, 23, 26)
GOLD: Colour = (250, 200, 50)
WOOD: Colour = (104, 72, 44)

LEAVES = ((62, 128, 44), (92, 150, 52), (44, 104, 52), (118, 156, 56), (50, 92, 34))
PAINTS = ((220, 48, 44), (246, 188, 36), (40, 116, 210), (24, 160, 150), (240, 120, 32))


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """`first` with the given share of `second` stirred in."""
    red, green, blue = first
    return (
        round(red + (second[0] - red) * share),
        round(green + (second[1] - green) * share),
        round(blue + (second[2] - blue) * share),
    )


def darker(colour: Colour, share: float) -> Colour:
    return mix(colour, INK, share)


def lighter(colour: Colour, share: float) -> Colour:
    return mix(colour, WHITE, share)


def pick(rng: Random, palette: Sequence[Colour]) -> Colour:
    """One of the palette's colours, a little lighter or darker each time."""
    return mix(rng.choice(palette), rng.choice((WHITE, INK)), rng.uniform(0, 0.14))
