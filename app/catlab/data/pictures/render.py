"""Arrays as pictures to look at."""

import io

import numpy as np
from PIL import Image

from catlab.core.examples import SIDE, Bytes
from catlab.core.model import Array


def signed_picture(values: Array) -> Bytes:
    """w or dw as RGB bytes: mid-grey is zero, and the largest value is full black or white."""
    reach = np.abs(values).max() or 1.0
    return np.rint(127.5 + 127.5 * (values / reach)).astype(np.uint8)


def _image(pixels: Bytes, width: int = SIDE) -> Image.Image:
    """One picture, or several stacked top to bottom."""
    return Image.fromarray(pixels.reshape(-1, width, 3))


def png(pixels: Bytes, zoom: int = 1, width: int = SIDE) -> bytes:
    image = _image(pixels, width)
    image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    image.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def small_jpeg(pixels: Bytes, budget: int, width: int = SIDE) -> bytes:
    """The best of a few qualities that fits in `budget` bytes."""
    image = _image(pixels, width)
    for quality in (90, 75, 55, 30, 10):
        image.save(file := io.BytesIO(), "JPEG", quality=quality, subsampling=0, optimize=True)
        if file.tell() <= budget:
            break
    return file.getvalue()
