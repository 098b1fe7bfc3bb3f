"""The course's 209 + 50 photos. They are not ours to ship, so each user fetches them."""

import errno
import hashlib
import io
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from catlab.core.examples import N_X, Examples
from catlab.data.dataset import CAT_CLASSES, Dataset
from catlab.data.kinds import refuse_stand_in
from catlab.errors import InputError, StorageError

MIRRORS = (
    "https://raw.githubusercontent.com/ramakris/coursera-deeplearning/"
    "c79617ebb9ff38e765e821f80352adee93f19357/neuralnetworks/week2/datasets/",
    "https://raw.githubusercontent.com/jalimpia/catvnoncat/"
    "25473ddea9464a8673017796a40b0198d6c80529/datasets/",
)
TIMEOUT = (5, 20)  # seconds to connect, and of silence afterwards


@dataclass(frozen=True)
class File:
    side: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return f"{self.side}_catvnoncat.h5"


FILES = (
    File("train", 2_572_022, "fbe56ab67c3ae28d564e3a644189117976d6b31af0a3ce9bb17dbf22908af242"),
    File("test", 616_958, "6a9d39ce52fa85953c5834695b8534a30ed8cfd54971fb2f080b5a24d002b951"),
)


def download_classic(progress: Callable[[int, int], None]) -> Dataset:
    """Fetch both files, reporting (bytes done, total). An exception from `progress` cancels."""
    total, done = sum(file.size for file in FILES), 0
    progress(0, total)
    with tempfile.TemporaryDirectory(prefix="catlab-") as folder:
        for file in FILES:
            _download(file, Path(folder), _Meter(progress, done, done + file.size, total))
            done += file.size
            progress(done, total)
        return copy_classic(Path(folder))


def copy_classic(folder: Path) -> Dataset:
    """Read the two files from a folder, after checking that they are the course's own."""
    if not folder.is_dir():
        raise InputError("{name} is not a folder.", name=str(folder))
    train, test = (_read(file, folder) for file in FILES)
    return Dataset(CAT_CLASSES, train, test)


class _CancelledError(Exception):
    """Carries the caller's exception past the handlers for a failed mirror."""


@dataclass
class _Meter:
    """The progress bar that pooch drives while it downloads one file."""

    progress: Callable[[int, int], None]
    start: int
    end: int
    whole: int
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        try:
            self.progress(min(self.start + self.received, self.end), self.whole)
        except Exception as error:
            raise _CancelledError from error
        if self.received > 2 * (self.end - self.start) + 2**20:
            raise ValueError("far longer than the real file")

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        pass


def _download(file: File, folder: Path, meter: _Meter) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    responses = ExitStack()  # pooch leaves a failed or cancelled response open
    hooks = {"response": lambda response, **_: responses.enter_context(response)}
    downloader = pooch.HTTPDownloader(meter, chunk_size=2**15, timeout=TIMEOUT, hooks=hooks)
    wrong_file = False
    for mirror in MIRRORS:
        meter.reset()
        try:
            with responses:
                pooch.retrieve(mirror + file.name, file.sha256, file.name, folder, None, downloader)
        except _CancelledError as cancelled:
            raise cancelled.__cause__ or cancelled from None
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise StorageError("There is no room on the disk for temporary files.") from error
        except ValueError:
            wrong_file = True
        else:
            return
    if wrong_file:
        raise InputError(
            "The downloaded {name} is not the course's file: the network may be showing a sign-in "
            "page. Try again, or get both .h5 files elsewhere and run: catlab fetch --from DIR",
            name=file.name,
        )
    raise InputError(
        "The photos could not be downloaded. Check the internet connection, or put {train} and "
        "{test} in a folder and run: catlab fetch --from DIR",
        train=FILES[0].name,
        test=FILES[1].name,
    )


def _read(file: File, folder: Path) -> Examples:
    import h5py

    path = folder / file.name
    if not path.is_file():
        raise InputError("There is no {name} in {folder}.", name=file.name, folder=str(folder))
    try:
        with path.open("rb") as stream:
            data = stream.read(file.size + 1)
    except OSError as error:
        raise InputError(
            "{name} cannot be read: {cause}.", name=file.name, cause=error.strerror
        ) from error
    refuse_stand_in(file.name, data)
    if hashlib.sha256(data).hexdigest() != file.sha256:
        raise InputError(
            "{name} is cut short or changed: its checksum is not that of the course's file.",
            name=file.name,
        )
    with h5py.File(io.BytesIO(data)) as content:
        pixels, labels = content[f"{file.side}_set_x"][()], content[f"{file.side}_set_y"][()]
    return Examples(pixels.reshape(-1, N_X), labels.astype(np.uint8))
