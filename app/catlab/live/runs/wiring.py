"""A network in a frame. Its first layer is too large to send exactly, so it goes as pictures."""

import math

import numpy as np

from catlab.core.examples import SIDE, Bytes
from catlab.core.layered import NetworkView
from catlab.core.model import Array
from catlab.data.pictures import render
from catlab.live.runs.protocol import Tiles, Wiring, encoded, typed

TILE_PIXELS = 8 * SIDE * SIDE  # of all the tiles together, which keeps a frame as small as w's
GRID_PIXELS = 4 * SIDE * SIDE  # which a phone's JPEG can hold


def _shrunk(rows: Array, most: int) -> Bytes:
    """Rows (units, n_x) of W₁ or dW₁ as pictures, halved until `most` pixels hold them."""
    pictures = rows.reshape(-1, SIDE, SIDE, 3)
    while pictures[..., 0].size > most:
        pictures = pictures[:, ::2] / 2 + pictures[:, 1::2] / 2
        pictures = pictures[:, :, ::2] / 2 + pictures[:, :, 1::2] / 2
    return np.array([render.signed_picture(picture) for picture in pictures])


def tiles(rows: Array) -> Tiles:
    pixels = _shrunk(rows, TILE_PIXELS)
    return {"side": pixels.shape[1], "pixels": encoded(pixels.tobytes())}


def grid(rows: Array) -> Bytes:
    """One square picture of all the rows, filled left to right. Spare cells are mid-grey."""
    across, pixels = math.ceil(math.sqrt(len(rows))), _shrunk(rows, GRID_PIXELS)
    side = pixels.shape[1]
    cells = np.full((across * across, side, side, 3), 128, np.uint8)
    cells[: len(rows)] = pixels
    return cells.reshape(across, across, side, side, 3).swapaxes(1, 2).reshape(across * side, -1, 3)


def wiring(view: NetworkView) -> Wiring:
    later = [typed(W) for W, _ in view.layers()[1:]]
    return {
        "tiles": tiles(view.learnt()),
        "leads": view.leads(),
        "weights": later,
        "dead": view.dead(),
    }
