"""A network in a frame. Its first layer is too large to send exactly, so it goes as pictures."""

import numpy as np

from catlab.core.examples import SIDE
from catlab.core.layered import NetworkView
from catlab.core.model import Array
from catlab.data.pictures import render
from catlab.live.runs.protocol import Tiles, Wiring, encoded, typed

TILE_PIXELS = 8 * SIDE * SIDE  # of all the tiles together, which keeps a frame as small as w's


def tiles(rows: Array) -> Tiles:
    """Rows (units, n_x) of W₁ or dW₁, halved in size until they fit."""
    pictures = rows.reshape(-1, SIDE, SIDE, 3)
    while pictures[..., 0].size > TILE_PIXELS:
        pictures = pictures[:, ::2] / 2 + pictures[:, 1::2] / 2
        pictures = pictures[:, :, ::2] / 2 + pictures[:, :, 1::2] / 2
    pixels = np.array([render.signed_picture(picture) for picture in pictures])
    return {"side": pictures.shape[1], "pixels": encoded(pixels.tobytes())}


def wiring(view: NetworkView) -> Wiring:
    first, *later = view.layers()
    return {"tiles": tiles(first.W), "weights": [typed(W) for W, _ in later], "dead": view.dead()}
