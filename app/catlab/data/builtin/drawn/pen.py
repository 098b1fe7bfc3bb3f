"""Smooth shapes in coordinates that can be moved, scaled, turned and mirrored."""

import cmath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from catlab.core.examples import SIDE, Bytes
from catlab.data.builtin.drawn.colours import Colour, mix

Point = tuple[float, float]
Outline = tuple[Point, ...]

# Pillow draws jagged edges, so the sheet is larger than the picture and is averaged down.
SUPERSAMPLING = 4
SHEET_SIDE = SIDE * SUPERSAMPLING

_GRADIENT_BANDS = 24
_CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24)


@dataclass(frozen=True)
class Pen:
    """A new pen sees the sheet as −1…1 both ways, with y pointing down."""

    sheet: Image.Image
    draw: ImageDraw.ImageDraw
    # Places and directions on the sheet are complex numbers: turning is then one product.
    origin: complex
    right: complex
    down: complex

    @classmethod
    def on_new_sheet(cls) -> "Pen":
        sheet = Image.new("RGB", (SHEET_SIDE, SHEET_SIDE))
        half = SHEET_SIDE / 2
        return cls(sheet, ImageDraw.Draw(sheet), complex(half, half), half, half * 1j)

    def picture(self) -> Bytes:
        return np.asarray(self.sheet.reduce(SUPERSAMPLING))

    def at(self, x: float, y: float, scale: float = 1, turn: float = 0) -> "Pen":
        """A pen with its origin at (x, y), turned clockwise by `turn` radians."""
        change = cmath.rect(scale, turn)
        right = self.right * change.real + self.down * change.imag
        down = self.down * change.real - self.right * change.imag
        return Pen(self.sheet, self.draw, self._place(x, y), right, down)

    def mirrored(self) -> "Pen":
        return Pen(self.sheet, self.draw, self.origin, -self.right, self.down)

    def both_sides(self) -> tuple["Pen", "Pen"]:
        return self, self.mirrored()

    def gradient(self, top: Colour, bottom: Colour, start: float = -1, end: float = 1) -> None:
        """Fill the whole width from y = start down, reaching `bottom` at y = end."""
        height = (end - start) / _GRADIENT_BANDS
        for band in range(_GRADIENT_BANDS):
            y = start + band * height
            self.box(mix(top, bottom, band / _GRADIENT_BANDS), -1, y, 1, y + height)
        self.box(bottom, -1, end, 1, 1)

    def box(self, colour: Colour, left: float, top: float, right: float, bottom: float) -> None:
        """An upright rectangle, for pens that are not turned."""
        a, b = self._place(left, top), self._place(right, bottom)
        self.draw.rectangle((min(a.real, b.real), a.imag, max(a.real, b.real), b.imag), colour)

    def disc(self, colour: Colour, x: float, y: float, radius: float) -> None:
        centre = self._place(x, y)
        self.draw.circle((centre.real, centre.imag), radius * abs(self.right), colour)

    def oval(
        self, colour: Colour, x: float, y: float, half_width: float, half_height: float
    ) -> None:
        rim = _CIRCLE.real * (half_width * self.right) + _CIRCLE.imag * (half_height * self.down)
        self.draw.polygon(_coordinates(rim + self._place(x, y)), colour)

    def polygon(self, colour: Colour, *corners: Point) -> None:
        places = [self._place(x, y) for x, y in corners]
        self.draw.polygon([(place.real, place.imag) for place in places], colour)

    def blob(self, colour: Colour, *corners: Point) -> None:
        """A polygon with its corners rounded off. A corner given twice stays sharp."""
        self.draw.polygon(self._curve(corners, closed=True), colour)

    def stroke(self, colour: Colour, width: float, *points: Point) -> None:
        """A line from the first point to the last, bending towards those between."""
        pixels = max(1, round(width * abs(self.right)))
        self.draw.line(self._curve(points, closed=False), colour, pixels)

    def tube(self, colour: Colour, radius: float, *points: Point) -> None:
        """A stroke with round ends, made of discs because wide lines crack at their bends."""
        for x, y in _rounded(points, closed=False, passes=3).tolist():
            self.disc(colour, x, y, radius)

    @contextmanager
    def inside(self, outline: Outline) -> Iterator[None]:
        """What is drawn meanwhile shows only within the blob of this outline."""
        before = self.sheet.copy()
        yield
        outside = Image.new("1", self.sheet.size, 1)
        ImageDraw.Draw(outside).polygon(self._curve(outline, closed=True), 0)
        self.sheet.paste(before, mask=outside)

    def _place(self, x: float, y: float) -> complex:
        return self.origin + x * self.right + y * self.down

    def _curve(self, points: Outline, closed: bool) -> list[float]:
        return _coordinates(_rounded(points, closed) @ (self.right, self.down) + self.origin)


def symmetric(*right_half: Point) -> Outline:
    """A whole outline from its right half, listed top to bottom."""
    return right_half + tuple((-x, y) for x, y in reversed(right_half))


def _coordinates(places: NDArray[np.complex128]) -> list[float]:
    flat: list[float] = places.view(np.float64).tolist()
    return flat


@lru_cache(maxsize=256)
def _rounded(points: Outline, closed: bool, passes: int = 2) -> NDArray[np.float64]:
    """Chaikin's corner cutting: each pass keeps only the middle half of every side."""
    curve = list(points)
    for _ in range(passes if len(points) > 2 else 0):
        ends = curve[1:] + curve[:1] if closed else curve[1:]
        cut = [
            (x + (next_x - x) * share, y + (next_y - y) * share)
            for (x, y), (next_x, next_y) in zip(curve, ends, strict=False)
            for share in (0.25, 0.75)
        ]
        curve = cut if closed else [curve[0], *cut, curve[-1]]
    return np.array(curve, dtype=np.float64)
