"""Chapter 15: one filter slid by hand, the encoder's first layers, and a neuron on its features."""

from base64 import b64encode
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core import model
from catlab.core.copies import seen_rows
from catlab.core.encoder import INPUT_SIDE, N_FEATURES, Encoder, Floats
from catlab.core.examples import N_X, PICTURE_SHAPE, SIDE, Bytes, Examples
from catlab.core.model import Array
from catlab.data.pictures.render import png, signed_picture, small_jpeg
from catlab.i18n import N_
from catlab.lesson.calc import add, calc, dot, n, sigma
from catlab.lesson.demo import Demo
from catlab.lesson.figures.inputs import Inputs, Label, Signed
from catlab.lesson.sheet import Sheet

PLACES = SIDE - 2  # of a 3×3 window, along one side
STACKS = ((16, 112), (16, 56), (24, 28))  # how many maps `Encoder.early` gives, and their side
MOST_TAUGHT, TESTED = 10, 15  # pictures of each class; they bound the encoder's work
STEPS = 500
JPEG_BYTES = 30_000
Place = Annotated[int, Field(ge=0, le=PLACES - 1)]
Sample = Annotated[int, Field(ge=0, le=9)]


def _address(file: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(file).decode()}"


def _grey(values: Bytes) -> str:
    return _address(png(values[..., None].repeat(3, 2), width=values.shape[1]), "png")


def _photo(picture: Bytes) -> str:
    return _address(small_jpeg(picture, JPEG_BYTES, picture.shape[1]), "jpeg")


def _cat(demo: Demo, sample: int) -> int:
    return int(np.flatnonzero(demo.learner.train.labels)[sample])


class Window(Inputs):
    row: Place = 24
    column: Place = 20
    sample: Sample = 0
    w: Annotated[list[Signed], Field(min_length=9, max_length=9)] = Field([-1, 0, 1] * 3)


def convolution(sheet: Sheet, given: Window, demo: Demo) -> None:
    picture = demo.learner.picture(_cat(demo, given.sample)).reshape(PICTURE_SHAPE)
    # Rounded first, so that the numbers in the window are the very ones that are multiplied.
    brightness = (picture.mean(axis=2) / 255).round(2)
    windows, w = sliding_window_view(brightness, (3, 3)), np.reshape(given.w, (3, 3))
    x = windows[given.row, given.column]
    names = (N_("Top row"), N_("Middle row"), N_("Bottom row"))
    rows = [dot(weights, values) for weights, values in zip(w, x, strict=True)]
    for i, (name, row) in enumerate(zip(names, rows, strict=True)):
        sheet.line(f"row{i}", name, calc(row))
    sheet.line("z", N_("One dot of the map"), f"z = {calc(add(row.value for row in rows))}")
    sheet.stage |= {
        "row": given.row,
        "column": given.column,
        "picture": _grey(np.rint(255 * brightness).astype(np.uint8)),
        "map": _grey(signed_picture((windows * w).sum(axis=(2, 3)))),
        "window": [(sheet.plain(value), round(255 * value)) for value in x.flat],
    }


class Seen(TypedDict):
    """What the encoder makes of one picture. Pictures are data: addresses."""

    picture: str
    maps: list[str]  # one sheet for each of the first layers
    features: list[float]


def _tiled(tiles: Bytes, across: int, gap: int) -> Bytes:
    """Colour tiles in rows, on white."""
    padded = np.pad(tiles, ((0, 0), (0, gap), (0, gap), (0, 0)), constant_values=255)
    rows = [np.hstack(list(row)) for row in np.split(padded, len(tiles) // across)]
    return np.vstack(rows)[:-gap, :-gap]


def _map_sheet(maps: Floats) -> str:
    """Each map has its own scale, or a few strong ones would leave the rest blank."""
    low, high = np.percentile(maps, [1, 99], axis=(1, 2), keepdims=True)
    grey = (255 * ((maps - low) / np.maximum(high - low, 1e-3)).clip(0, 1)).astype(np.uint8)
    tiles = [Image.fromarray(one).resize((84, 84), Image.Resampling.BOX) for one in grey]
    return _photo(_tiled(np.array([tile.convert("RGB") for tile in tiles]), len(maps) // 4, 3))


def see(encoder: Encoder, picture: Bytes) -> Seen:
    return {
        "picture": _photo(picture),
        "maps": [_map_sheet(maps) for maps in encoder.early(picture).maps],
        "features": encoder.features(picture[None])[0].astype(float).round(4).tolist(),
    }


@lru_cache(maxsize=20)
def _seen_cat(demo: Demo, encoder: Encoder, sample: int) -> tuple[Seen, str]:
    """And the first layer's filters, laid out like its maps."""
    picture = demo.learner.train.picture(_cat(demo, sample)).sharpest
    tiles = np.stack([signed_picture(w.astype(float)) for w in encoder.early(picture).filters])
    filters = _tiled(tiles.repeat(4, 1).repeat(4, 2), 4, 2)
    return see(encoder, picture), _address(png(filters, width=len(filters)), "png")


class Depth(Inputs):
    layer: Annotated[int, Field(ge=0, le=len(STACKS) - 1)] = 0
    sample: Sample = 0
    own: Label = Field(0, description="The page has the maps of one's own picture.")


def maps(sheet: Sheet, given: Depth, demo: Demo) -> None:
    count, side = STACKS[given.layer]
    picture = n(INPUT_SIDE) * INPUT_SIDE * 3
    sheet.line("picture", N_("Numbers in the picture"), calc(picture))
    label = N_("Numbers in these {count} maps")
    sheet.line("maps", label, calc(n(side) * side * count), count=count)
    sheet.line("filter", N_("Weights in one filter of the first layer"), calc(n(3) * 3 * 3))
    if given.layer:
        said = N_("These filters read the maps before them, so each dot sums up a wider patch.")
    else:
        said = N_("Each filter makes the map in the same place of the grid. It moves by 2 pixels.")
    if demo.encoder:
        sheet.say("reads", said)
        seen, filters = _seen_cat(demo, demo.encoder, given.sample)
        sheet.stage |= {"ready": True, "filters": "" if given.layer else filters}
        if not given.own:
            sheet.stage |= {"picture": seen["picture"], "maps": seen["maps"][given.layer]}


@dataclass(frozen=True)
class Encoded:
    """Cats and others by turns, so that any even number of the first ones is balanced."""

    rows: list[int]
    Y: Array
    pixels: Array
    features: Array


def _encode(encoder: Encoder, examples: Examples, each: int, skip: set[int]) -> Encoded:
    classes = ([i for i in np.flatnonzero(examples.labels == y) if i not in skip] for y in (1, 0))
    rows = [int(row) for pair in zip(*classes, strict=False) for row in pair][: 2 * each]
    X = np.vstack([encoder.features(examples.picture(row).sharpest[None]) for row in rows])
    Y = examples.labels[rows][None].astype(float)
    return Encoded(rows, Y, model.features(examples.pixels[rows]), X.T.astype(float))


@lru_cache(maxsize=2)
def _examples(demo: Demo, encoder: Encoder) -> tuple[Encoded, Encoded]:
    train, test = demo.learner.train, demo.learner.test
    return (
        _encode(encoder, train, MOST_TAUGHT, set()),
        _encode(encoder, test, TESTED, set(seen_rows(train, test))),
    )


def _learn(X: Array, Y: Array) -> tuple[Array, float]:
    """Chapter 11's loop, at an α that is safe for this X."""
    alpha = 4 * X.shape[1] / float(np.linalg.eigvalsh(X.T @ X + 1)[-1])
    w, b = np.zeros((len(X), 1)), 0.0
    for _ in range(STEPS):
        w, b, _cost = model.step(w, b, X, Y, alpha)
    return w, b


@lru_cache(maxsize=2 * MOST_TAUGHT)
def _taught(demo: Demo, encoder: Encoder, each: int) -> tuple[Array, float, list[int]]:
    """The neuron on features, and the right test answers on pixels and on features."""
    train, test = _examples(demo, encoder)
    right = []
    for X, unseen in ((train.pixels, test.pixels), (train.features, test.features)):
        w, b = _learn(X[:, : 2 * each], train.Y[:, : 2 * each])
        right.append(int((model.verdict(model.weighted_sum(w, b, unseen)) == test.Y).sum()))
    return w, b, right


OwnFeatures = Annotated[
    list[Annotated[float, Field(ge=-1000, le=1000)]],
    Field(min_length=N_FEATURES, max_length=N_FEATURES),
]


class Taught(Inputs):
    each: Annotated[int, Field(ge=1, le=MOST_TAUGHT)] = 5
    sample: Annotated[int, Field(ge=0, le=2 * TESTED - 1)] = 0
    x: OwnFeatures | None = Field(None, description="From one's own picture.")


def features(sheet: Sheet, given: Taught, demo: Demo) -> None:
    if not demo.encoder:
        sheet.line("pixels", N_("Numbers to learn on pixels"), calc(n(N_X) + 1))
        sheet.line("features", N_("Numbers to learn on features"), calc(n(N_FEATURES) + 1))
        return
    test = _examples(demo, demo.encoder)[1]
    weights, b, right = _taught(demo, demo.encoder, given.each)
    w, x = weights[:, 0], np.array(given.x or test.features[:, given.sample])
    votes = w * x
    strongest = int(np.abs(votes).argmax())
    tex = rf"w_{{{strongest}}} x_{{{strongest}}} = {calc(n(w[strongest]) * float(x[strongest]))}"
    sheet.line("strongest", N_("The strongest of the 576 votes"), tex)
    z = add([votes[votes > 0].sum(), votes[votes < 0].sum(), b])
    sheet.line("z", N_("All the votes for, all those against, and $b$"), f"z = {calc(z)}")
    answer = (
        N_("It answers **cat**")
        if model.verdict(np.array(z.value))
        else N_("It answers **not cat**")
    )
    sheet.line("yhat", answer, rf"\hat y = {calc(sigma(z.value))}")
    sheet.say(
        "score",
        N_(
            "Right answers on {all} new pictures: **{features} on features**, and {pixels} on "
            "pixels after the same examples."
        ),
        all=len(test.rows),
        pixels=right[0],
        features=right[1],
    )
    grids = {"x": x, "w": w}
    sheet.stage |= {name: _grey(signed_picture(v.reshape(24, 24))) for name, v in grids.items()}
    sheet.stage["ready"] = True
    if not given.x:
        sheet.stage["picture"] = _photo(demo.learner.test.picture(test.rows[given.sample]).sharpest)
