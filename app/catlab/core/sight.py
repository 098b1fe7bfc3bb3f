"""What a model sees of a picture: its pixels, or the features of a pretrained network."""

import math
from collections.abc import Callable
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from catlab.core.encoder import CELLS, N_FEATURES, Encoder, Floats, average
from catlab.core.examples import N_X, PICTURE_SHAPE, SIDE, Examples, Picture
from catlab.core.inputs import Inputs
from catlab.core.model import Array

SightName = Literal["pixels", "pretrained"]


class Sight:
    """The pixels themselves."""

    name: SightName = "pixels"
    n_x = N_X
    shape: tuple[int, ...] = PICTURE_SHAPE  # of one unit's weights in a frame
    unfit_tools: tuple[str, ...] = ()

    def can_read(self, examples: Examples) -> bool:
        return True

    def inputs(self, examples: Examples) -> Inputs:
        return Inputs(examples.pixels)

    def example(self, examples: Examples, row: int) -> Picture:
        """As much of one example as this sight needs."""
        return Picture(examples.pixels[row])

    def of(self, picture: Picture) -> Inputs:
        """X of one picture."""
        return Inputs(picture.pixels.reshape(1, -1))

    def votes(self, w: Array, picture: Picture) -> Array:
        """A square map that adds up to w·x: here each pixel's x·w, its channels summed."""
        votes: Array = (self.of(picture).first() * w).reshape(PICTURE_SHAPE).sum(axis=2)
        return votes

    def drawn(self, W: Array) -> Array:
        """Weights (k, n_x) as k signed pictures of 64·64·3 numbers."""
        return W


class Pretrained(Sight):
    name = "pretrained"
    n_x = N_FEATURES
    shape = (N_FEATURES,)
    unfit_tools = ("weight", "unit", "fool")

    def __init__(self, encoder: Callable[[], Encoder]) -> None:
        """`encoder` is called only for new pictures: kept features train without it."""
        self.encoder = encoder
        self._maps: WeakKeyDictionary[Picture, Floats] = WeakKeyDictionary()

    def can_read(self, examples: Examples) -> bool:
        return not len(examples.without_features())

    def inputs(self, examples: Examples) -> Inputs:
        assert self.can_read(examples)
        return Inputs(examples.known_features(), scale=1)

    def example(self, examples: Examples, row: int) -> Picture:
        return examples.picture(row)

    def maps(self, picture: Picture) -> Floats:
        """(576, 7, 7), worked out once for as long as the picture is held."""
        if (maps := self._maps.get(picture)) is None:
            maps = self._maps[picture] = self.encoder().maps(picture.sharpest[None])[0]
        return maps

    def features(self, picture: Picture) -> Floats:
        if picture.features is not None:
            return picture.features
        # Laid out as in the encoder, so that a picture rounds as it does in a dataset.
        return average(np.ascontiguousarray(self.maps(picture).transpose(1, 2, 0))).reshape(-1)

    def of(self, picture: Picture) -> Inputs:
        return Inputs(self.features(picture)[None], scale=1)

    def votes(self, w: Array, picture: Picture) -> Array:
        """A feature is the mean of its map, so each of the 49 cells adds its own w·f / 49.

        A class's photo outlives its 224×224 as features. What its 64×64 misses is spread evenly.
        """
        votes: Array = np.tensordot(w, self.maps(picture), 1) / CELLS**2
        return votes + float(w @ self.features(picture) - votes.sum()) / CELLS**2

    def drawn(self, W: Array) -> Array:
        """One grey square for each feature, 24 to a row."""
        across = math.isqrt(N_FEATURES)
        cell = np.arange(SIDE) * across // SIDE
        return W[:, np.repeat(cell[:, None] * across + cell, 3)]


PIXELS = Sight()
