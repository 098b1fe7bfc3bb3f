"""What a pretrained feature looks for, shown by the parts of training pictures that excite it."""

from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from catlab.core.encoder import CELLS
from catlab.core.examples import LARGE_SIDE, Bytes, Floats
from catlab.core.problem import Problem
from catlab.core.sight import Pretrained
from catlab.data.pictures import render

PATCHES = 3
PATCH_SIDE = 112  # of a picture's 224: a cell sees well beyond its own 32
STRIP_BYTES = 12_000

# At most 576 strips a problem, however many pictures it has.
_strips: WeakKeyDictionary[Problem, dict[int, bytes]] = WeakKeyDictionary()


def patch(picture: Bytes, strength: Floats) -> Bytes:
    """The square around the strongest of a map's 7×7 cells, moved inwards at an edge."""
    image = Image.fromarray(picture).resize((LARGE_SIDE, LARGE_SIDE), Image.Resampling.BICUBIC)
    middle = (np.array(divmod(int(strength.argmax()), CELLS)) + 0.5) * LARGE_SIDE / CELLS
    top, left = np.clip(middle - PATCH_SIDE / 2, 0, LARGE_SIDE - PATCH_SIDE).astype(int).tolist()
    return np.asarray(image.crop((left, top, left + PATCH_SIDE, top + PATCH_SIDE)))


def strip(problem: Problem, sight: Pretrained, feature: int) -> bytes:
    """A JPEG of the patches side by side, the strongest first. Call it on a worker."""
    strips = _strips.setdefault(problem, {})
    if feature not in strips:
        rows = np.argsort(-problem.train.known_features()[:, feature], kind="stable")[:PATCHES]
        pixels = np.full((PATCH_SIDE, PATCHES, PATCH_SIDE, 3), 255, np.uint8)
        for place, picture in enumerate(map(problem.train.picture, rows)):
            pixels[:, place] = patch(picture.sharpest, sight.maps(picture)[feature])
        strips[feature] = render.small_jpeg(pixels, STRIP_BYTES, PATCHES * PATCH_SIDE)
    return strips[feature]
