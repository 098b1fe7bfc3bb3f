"""MODEL.npz: w, b, classes and format, readable by numpy.load without pickle."""

import io
import math
import zipfile
import zlib
from tokenize import TokenError

import numpy as np

from catlab.core.examples import N_X
from catlab.core.linear.classifier import Classifier
from catlab.core.predictor import Predictor
from catlab.data.names import tidy
from catlab.errors import InputError, TooLargeError

FORMAT = 1
MAX_BYTES = 1_000_000  # a model takes 100 kB
MAX_WEIGHT = 1e30
MAX_CLASS_NAME = 2000  # whatever an import allows, with its unprintable letters spelt out
KEYS = ("format", "w", "b", "classes")


def encode_model(predictor: Predictor) -> bytes:
    file, arrays = io.BytesIO(), predictor.arrays()
    np.savez(file, **arrays, classes=predictor.classes, format=FORMAT, allow_pickle=False)
    return file.getvalue()


def decode_model(content: bytes) -> Classifier:
    if len(content) > MAX_BYTES:
        raise TooLargeError("This is no catlab model: a model file is under 1 MB.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            version = _array(archive, "format")
            if version.size != 1 or version.item() != FORMAT:
                raise InputError(
                    "This model file has a format that this catlab does not know. Update catlab."
                )
            w, b, classes = (_array(archive, key) for key in KEYS[1:])
    except KeyError as error:
        raise InputError(
            "This is no catlab model: it must hold the arrays {keys}.", keys=", ".join(KEYS)
        ) from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        SyntaxError,
        TokenError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError("This is no catlab model, or it is damaged.") from error
    if w.shape != (N_X, 1) or b.size != 1 or w.dtype.kind not in "fiu" or b.dtype.kind not in "fiu":
        raise InputError("In a model, w must be 12288 × 1 numbers and b one number.")
    w, bias = w.astype(np.float64), float(b.item())
    if not (np.abs(np.append(w, bias)) < MAX_WEIGHT).all():
        raise InputError("This model's weights are too large or are not numbers.")
    names = (
        [tidy(name) for name in classes.tolist()]
        if classes.shape == (2,) and classes.dtype.kind == "U"
        else []
    )
    if len({name for name in names if 0 < len(name) <= MAX_CLASS_NAME}) != 2:
        raise InputError("A model must name exactly two classes.")
    return Classifier(w, bias, (names[0], names[1]))


def _array(archive: zipfile.ZipFile, key: str) -> np.ndarray:
    """numpy.load would allocate whatever size the header claims, so check that first."""
    with archive.open(f"{key}.npy") as member:
        file = io.BytesIO(member.read(MAX_BYTES))
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    if math.prod(shape) * max(dtype.itemsize, 1) > MAX_BYTES:
        raise ValueError("the array is larger than any in a model")
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)
