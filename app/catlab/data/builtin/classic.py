"""The course's 209 + 50 photos. They are not ours to ship, so each user fetches them."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from catlab.core.examples import N_X, Examples
from catlab.data.dataset import CAT_CLASSES, Dataset
from catlab.data.download import download
from catlab.data.importing.kinds import refuse_stand_in
from catlab.errors import DownloadError, InputError

MIRRORS = (
    "https://raw.githubusercontent.com/ramakris/coursera-deeplearning/"
    "c79617ebb9ff38e765e821f80352adee93f19357/neuralnetworks/week2/datasets/",
    "https://raw.githubusercontent.com/jalimpia/catvnoncat/"
    "25473ddea9464a8673017796a40b0198d6c80529/datasets/",
)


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

    def report(before: int, received: int) -> None:
        progress(before + received, total)

    progress(0, total)
    sides = []
    for file in FILES:
        urls = [mirror + file.name for mirror in MIRRORS]
        try:
            data = download(urls, file.size, file.sha256, partial(report, done))
        except DownloadError as error:
            raise InputError(
                "The photos could not be downloaded. {cause} You can also put {train} and {test} "
                "in a folder and run: catlab fetch --from DIR",
                cause=error,
                train=FILES[0].name,
                test=FILES[1].name,
            ) from error
        sides.append(_examples(file, data))
        done += file.size
    train, test = sides
    return Dataset(CAT_CLASSES, train, test)


def copy_classic(folder: Path) -> Dataset:
    """Read the two files from a folder, after checking that they are the course's own."""
    if not folder.is_dir():
        raise InputError("{name} is not a folder.", name=str(folder))
    train, test = (_read(file, folder) for file in FILES)
    return Dataset(CAT_CLASSES, train, test)


def _read(file: File, folder: Path) -> Examples:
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
    return _examples(file, data)


def _examples(file: File, data: bytes) -> Examples:
    import h5py

    with h5py.File(io.BytesIO(data)) as content:
        pixels, labels = content[f"{file.side}_set_x"][()], content[f"{file.side}_set_y"][()]
    return Examples(pixels.reshape(-1, N_X), labels.astype(np.uint8))
