"""The course's pair of .h5 files: `train_set_x` and `_y`, the same for test, `list_classes`."""

import errno
import math
import re
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catlab.core.examples import N_X, PICTURE_SHAPE
from catlab.data.importing import limits
from catlab.data.importing.collection import Collection, numbered
from catlab.data.importing.h5_strings import read_strings
from catlab.data.importing.kinds import refuse_stand_in
from catlab.data.importing.layouts import one_class
from catlab.data.importing.sources import Entry, Progress, in_file
from catlab.data.names import fold, listed, tidy, words
from catlab.errors import CatlabError, InputError, StorageError, TooLargeError

SIDES = ("train", "test")
MAX_CANDIDATES = 20
MAX_CHUNK_BYTES = 64_000_000
ROWS_AT_ONCE = 1000


class OtherContentError(InputError):
    """A sound HDF5 file that holds something else, such as a saved model."""


@dataclass(frozen=True)
class _Half:
    name: str
    pictures: Any  # an h5py.Dataset, not read yet
    labels: NDArray[Any]
    classes: tuple[str, ...]


def pair_key(file_name: str) -> str:
    """The same for the names of both files of a pair."""
    return re.sub("|".join(SIDES), "*", fold(file_name))


def names_a_pair(entries: Sequence[Entry]) -> bool:
    names = {fold(entry.parts[-1]) for entry in entries}
    has_twins = len(set(map(pair_key, names))) < len(names)
    return has_twins or set(SIDES) <= {word for name in names for word in words(name)}


def read_pair(entries: Sequence[Entry], progress: Progress) -> Collection:
    """The one training set and the one test set among these files, in their own order."""
    with ExitStack() as stack:
        train, test = _find_pair(entries, stack, progress)
        total = len(train.labels) + len(test.labels)
        limits.check_pictures(total)
        classes, labels, positive = _classes(train, test)
        with _reading(train.name):
            pixels = np.empty((total, N_X), np.uint8)
        done = 0
        for half in (train, test):
            step = max(ROWS_AT_ONCE, (half.pictures.chunks or (1,))[0])
            for start in range(0, len(half.labels), step):
                progress(done, total)
                with _reading(half.name):
                    block = half.pictures[start : start + step].reshape(-1, N_X)
                pixels[done : done + len(block)] = block
                done += len(block)
    progress(total, total)
    names = numbered(len(train.labels), len(test.labels))
    is_test = np.arange(total) >= len(train.labels)
    return Collection(classes, names, pixels, labels, is_test, keeps_order=True, positive=positive)


def _find_pair(entries: Sequence[Entry], stack: ExitStack, progress: Progress) -> list[_Half]:
    def several(names: list[str]) -> InputError:
        return InputError(
            "There are several .h5 datasets: {names}. Import one pair.", names=listed(names)
        )

    if len(entries) > MAX_CANDIDATES:
        raise several([entry.name for entry in entries])
    found: dict[str, list[_Half]] = {side: [] for side in SIDES}
    refusals = []
    for entry in entries:
        progress(0, len(entries))
        try:
            for side, half in _halves(entry, stack).items():
                found[side].append(half)
        except CatlabError as error:  # a saved model may lie beside a sound pair
            refusals.append(error)
    refusals.sort(key=lambda error: isinstance(error, OtherContentError))
    for side, halves in found.items():
        if len(halves) > 1:
            raise several([half.name for half in halves])
        if not halves and refusals:
            first = refusals[0]
            # Beside a sound half, other content is the damaged other half.
            if isinstance(first, OtherContentError) and any(found.values()):
                raise InputError(first.template, **first.values)
            raise first
        if not halves:
            raise InputError(
                "{name} is half of a pair: the file with {key}, such as {other}, is missing. "
                "Bring both, in one folder.",
                name=entries[0].name,
                key=f"{side}_set_x",
                other=f"{side}_catvnoncat.h5",
            )
    return [found[side][0] for side in SIDES]


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except CatlabError:
        raise
    except Exception as error:  # h5py reports damage with half a dozen unrelated classes
        if _is_out_of_memory(error):
            raise TooLargeError(
                "There is not enough free memory to read {name}. Close other programs and try "
                "again.",
                name=name,
            ) from error
        raise InputError("The file {name} is damaged or cut short.", name=name) from error


def _is_out_of_memory(error: Exception) -> bool:
    """HDF5 says so only in words."""
    return (
        isinstance(error, MemoryError)
        or getattr(error, "errno", None) == errno.ENOMEM
        or "memory allocation failed" in str(error)
    )


def _halves(entry: Entry, stack: ExitStack) -> dict[str, _Half]:
    import h5py

    name = entry.name
    if entry.size > limits.MAX_H5_BYTES:
        limit = f"{limits.MAX_H5_BYTES / 1e6:g}"
        raise TooLargeError("The file {name} is larger than {limit} MB.", name=name, limit=limit)
    head = entry.head()
    source = entry.path or _unpacked(entry, stack)
    with _reading(name):
        if not h5py.is_hdf5(source):  # the signature may follow a user block
            refuse_stand_in(name, head)
            raise InputError("{name} is not an HDF5 (.h5) file.", name=name)
        file = stack.enter_context(h5py.File(source, "r", locking=False))
        keys = [tidy(str(key)) for key in file]
        sides = [side for side in SIDES if {f"{side}_set_x", f"{side}_set_y"} <= set(keys)]
        if not sides:
            other = InputError(
                "{name} has other keys: {keys}. Expected train_set_x and train_set_y, or "
                "test_set_x and test_set_y.",
                name=name,
                keys=listed(keys) or "—",
            )
            raise OtherContentError(other.template, **other.values)
        classes = _class_names(name, file) if "list_classes" in keys else ()
        return {side: _half(name, file, side, classes) for side in sides}


def _unpacked(entry: Entry, stack: ExitStack) -> Path:
    """HDF5 seeks back and forth, which a compressed stream does badly."""

    def blocks() -> Iterator[bytes]:
        with entry.open() as stream:
            yield from iter(lambda: stream.read(2**20), b"")

    try:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="catlab-"))
        path = Path(folder, "unpacked.h5")
        with path.open("wb") as copy:
            copy.writelines(blocks())
    except OSError as error:
        raise StorageError("There is no room on the disk for temporary files.") from error
    except CatlabError as error:
        raise in_file(entry.name, error) from error
    return path


def _array(name: str, file: Any, key: str) -> Any:
    """An array that lies wholly in this file, and is safe to read."""
    import h5py

    if isinstance(file.get(key, getlink=True), h5py.HardLink):
        array = file[key]
        if not array.is_virtual and not array.external:
            count = array.shape[0] if array.shape else 0
            limits.check_pictures(count)
            chunk_bytes = math.prod(array.chunks or ()) * array.dtype.itemsize
            if chunk_bytes > MAX_CHUNK_BYTES:
                raise TooLargeError(
                    "In {name}, {key} is stored in chunks that are too large.", name=name, key=key
                )
            # HDF5 makes up zeros for what was never written.
            if array.size and array.id.get_space_status() != h5py.h5d.SPACE_STATUS_ALLOCATED:
                raise EOFError
            _check_inflation(array, chunk_bytes)
            return array
    raise InputError(
        "In {name}, {key} is a link to other data; such links are not followed.", name=name, key=key
    )


def _check_inflation(array: Any, chunk_bytes: int) -> None:
    """HDF5 inflates a gzip chunk to its end, however far past its declared size that is."""
    import h5py

    settings = array.id.get_create_plist()
    filters = [settings.get_filter(i)[0] for i in range(settings.get_nfilters())]
    packers = [f for f in filters if f not in (h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_FLETCHER32)]
    if len(packers) > 1:
        raise ValueError("packed more than once")
    most = chunk_bytes * 2 + 1000  # a string takes more room in the file than in memory

    def check(chunk: Any) -> None:
        if chunk.size > most:
            raise ValueError("a chunk is larger than declared")
        if packers == [h5py.h5z.FILTER_DEFLATE] and not chunk.filter_mask:
            _, packed = array.id.read_direct_chunk(chunk.chunk_offset)
            if len(zlib.decompressobj().decompress(packed, most)) == most:
                raise ValueError("a chunk inflates past its declared size")

    if packers:
        array.id.chunk_iter(check)


def _half(name: str, file: Any, side: str, classes: tuple[str, ...]) -> _Half:
    x, y = _array(name, file, f"{side}_set_x"), _array(name, file, f"{side}_set_y")
    if x.shape[1:] != PICTURE_SHAPE or x.dtype != np.uint8:
        raise InputError(
            "In {name}, {key} must be uint8 of shape (m, 64, 64, 3), but is {dtype} of shape "
            "{shape}.",
            name=name,
            key=f"{side}_set_x",
            dtype=str(x.dtype),
            shape=str(x.shape),
        )
    m = len(x)
    if y.shape in ((m,), (1, m), (m, 1)) and y.dtype.kind in "biuf":
        labels = y[()].ravel()
        if np.isin(labels, np.arange(len(classes) or limits.MAX_PICTURES)).all():
            return _Half(name, x, labels.astype(np.intp), classes)
    raise InputError(
        "In {name}, {key} must hold one class number per picture, counting from 0.",
        name=name,
        key=f"{side}_set_y",
    )


def _class_names(name: str, file: Any) -> tuple[str, ...]:
    array = _array(name, file, "list_classes")
    longest = limits.MAX_CLASS_NAME
    if array.ndim == 1 and array.dtype.itemsize <= longest:
        if array.dtype.hasobject:
            values = read_strings(file.filename, "list_classes", longest)
        else:
            values = (array.asstr("utf-8", "replace") if array.dtype.kind == "S" else array)[()]
        classes = tuple(tidy(str(value)).strip() for value in values)
        if all(classes) and len({fold(label) for label in classes}) == len(classes):
            return classes
    raise InputError("In {name}, list_classes must be a list of different names.", name=name)


def _classes(train: _Half, test: _Half) -> tuple[tuple[str, ...], NDArray[np.intp], str | None]:
    """The classes that have pictures, each picture's index into them, and y = 1 if it is given."""
    numbers, labels = np.unique(np.concatenate([train.labels, test.labels]), return_inverse=True)
    names = train.classes or test.classes
    if names and (names != (test.classes or names) or numbers.max(initial=0) >= len(names)):
        raise InputError(
            "{train} and {test} list different classes, so they are not a pair.",
            train=train.name,
            test=test.name,
        )
    classes = tuple(names[number] if names else str(number) for number in numbers)
    if len(classes) < 2:
        raise one_class("".join(classes))
    return classes, labels, classes[1] if len(classes) == 2 else None
