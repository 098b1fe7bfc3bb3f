"""MODEL.npz, readable by numpy.load without pickle.

Format 1 is one neuron on pixels: w, b and classes. Format 2 is any other model: w and b, or
W1, b1, W2, … with an activation; then features and classes.
"""

import io
import math
import re
import zipfile
import zlib
from collections.abc import Collection
from tokenize import TokenError
from typing import Any

import numpy as np

from catlab.core.linear.classifier import Classifier
from catlab.core.model import Array
from catlab.core.network import ACTIVATIONS, Layer
from catlab.core.network_classifier import NetworkClassifier
from catlab.core.predictor import Predictor
from catlab.core.recipe import MAX_LAYERS, MAX_UNITS
from catlab.core.sight import PIXELS, Pretrained, Sight
from catlab.data.names import tidy
from catlab.errors import InputError, TooLargeError
from catlab.settings import data_home
from catlab.store.encoder import EncoderStore

MAX_BYTES = 7_000_000  # one neuron takes 100 kB, and the largest network 6.4 MB
MAX_WEIGHT = 1e30
MAX_CLASS_NAME = 2000  # whatever an import allows, with its unprintable letters spelt out
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    SyntaxError,
    TokenError,
    TypeError,
    ValueError,
)


def encode_model(predictor: Predictor) -> bytes:
    file, recipe = io.BytesIO(), predictor.recipe()
    about: dict[str, Any] = {"classes": predictor.classes, "format": 1}
    if recipe.hidden or predictor.sight is not PIXELS:
        about |= {"format": 2, "activation": recipe.activation, "features": recipe.features}
    np.savez(file, **predictor.arrays(), **about, allow_pickle=False)
    return file.getvalue()


def decode_model(content: bytes) -> Predictor:
    if len(content) > MAX_BYTES:
        raise TooLargeError(
            "This is no catlab model: a model file is under {limit} MB.", limit=MAX_BYTES // 10**6
        )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _model(archive)
    except DAMAGE as error:
        raise InputError("This is no catlab model, or it is damaged.") from error


def _model(archive: zipfile.ZipFile) -> Predictor:
    version = _array(archive, "format")
    if version.size != 1 or version.item() not in (1, 2):
        raise InputError(
            "This model file has a format that this catlab does not know. Update catlab."
        )
    if version.item() == 1:
        return _neuron(archive, PIXELS)
    sights = {"pixels": PIXELS, "pretrained": Pretrained(EncoderStore(data_home()).load)}
    sight = sights[_choice(archive, "features", sights)]
    return (_neuron if "w.npy" in archive.namelist() else _network)(archive, sight)


def _neuron(archive: zipfile.ZipFile, sight: Sight) -> Classifier:
    w, b = _weights(archive, "w"), _weights(archive, "b")
    if w.shape != (sight.n_x, 1) or b.size != 1:
        raise InputError("In a model, w must be {n} × 1 numbers and b one number.", n=sight.n_x)
    return Classifier(w, b.item(), _classes(archive), sight)


def _network(archive: zipfile.ZipFile, sight: Sight) -> NetworkClassifier:
    named = (re.fullmatch(r"[Wb](\d{1,9})\.npy", name) for name in archive.namelist())
    count = max([2, *(int(match[1]) for match in named if match)])
    if count > MAX_LAYERS + 1:
        raise InputError("A network has at most {most} hidden layers.", most=MAX_LAYERS)
    layers, n_in = [], sight.n_x
    for i in range(1, count + 1):
        W, b = _weights(archive, f"W{i}"), _weights(archive, f"b{i}")
        if i == count and W.shape != (1, n_in):
            raise InputError("The last layer, W{i}, must be 1 × {n} numbers.", i=i, n=n_in)
        if W.shape[1:] != (n_in,) or not 1 <= len(W) <= MAX_UNITS:
            raise InputError(
                "W{i} must have from 1 to {most} rows of {n} numbers.", i=i, most=MAX_UNITS, n=n_in
            )
        if b.size != len(W):
            raise InputError("b{i} must hold one number for each row of W{i}.", i=i)
        layers.append(Layer(W, b.reshape(-1, 1)))
        n_in = len(W)
    activation = _choice(archive, "activation", ACTIVATIONS)
    return NetworkClassifier(layers, activation, _classes(archive), sight)


def _weights(archive: zipfile.ZipFile, key: str) -> Array:
    values = _array(archive, key)
    if values.dtype.kind not in "fiu" or not (np.abs(values.astype(float)) < MAX_WEIGHT).all():
        raise InputError("This model's weights are too large or are not numbers.")
    return np.asarray(values, np.float64, "C")


def _choice(archive: zipfile.ZipFile, key: str, choices: Collection[str]) -> str:
    value = _array(archive, key)
    if value.size != 1 or value.item() not in choices:
        raise InputError(
            "This model's “{name}” must be one of: {choices}.", name=key, choices=", ".join(choices)
        )
    return str(value.item())


def _classes(archive: zipfile.ZipFile) -> tuple[str, str]:
    classes = _array(archive, "classes")
    names = (
        [tidy(name) for name in classes.tolist()]
        if classes.shape == (2,) and classes.dtype.kind == "U"
        else []
    )
    if len({name for name in names if 0 < len(name) <= MAX_CLASS_NAME}) != 2:
        raise InputError("A model must name exactly two classes.")
    return names[0], names[1]


def _array(archive: zipfile.ZipFile, key: str) -> np.ndarray:
    """numpy.load would allocate whatever size the header claims, so check that first."""
    if f"{key}.npy" not in archive.namelist():
        raise InputError("This is no catlab model: it must hold the array “{name}”.", name=key)
    with archive.open(f"{key}.npy") as member:
        file = io.BytesIO(member.read(MAX_BYTES))
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    if math.prod(shape) * max(dtype.itemsize, 1) > MAX_BYTES:
        raise ValueError("the array is larger than any in a model")
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)
