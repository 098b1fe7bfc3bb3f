"""The built-in dataset: seeded drawings of cats and of other things."""

from random import Random

import numpy as np
from PIL import Image, ImageDraw

from catlab.core.examples import SIDE, Examples
from catlab.data.dataset import CAT_CLASSES, Dataset


def draw_dataset() -> Dataset:
    rng = Random(1)
    return Dataset(CAT_CLASSES, train=_draw_examples(rng, 300), test=_draw_examples(rng, 100))


def _draw_examples(rng: Random, count: int) -> Examples:
    labels = [0, 1] * (count // 2)
    rng.shuffle(labels)
    pixels = np.stack([np.asarray(_draw_picture(rng, label)).ravel() for label in labels])
    return Examples(pixels, np.array(labels, np.uint8))


def _draw_picture(rng: Random, label: int) -> Image.Image:
    image = Image.new("RGB", (SIDE, SIDE), tuple(rng.randbytes(3)))
    pen = ImageDraw.Draw(image)
    x, y = rng.gauss(32, 3), rng.gauss(34, 3)
    coat = (200, 140, 80) if label else tuple(rng.randbytes(3))
    pen.circle((x, y), 20, coat)
    for side in (-1, 1) if label else ():
        pen.polygon([(x, y), (x + side * 19, y), (x + side * 18, y - 28)], coat)
        pen.circle((x + side * 8, y - 2), 3, "black")
    return image
