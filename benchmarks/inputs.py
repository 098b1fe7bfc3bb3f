"""Datasets for the benchmarks: the classic photos if they are at hand, and made-up larger ones."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from catlab.core.examples import PICTURE_SHAPE, Examples
from catlab.data.builtin.classic import copy_classic
from catlab.data.builtin.drawn import draw_dataset
from catlab.data.dataset import CAT_CLASSES, Dataset
from catlab.settings import data_home
from catlab.store.encoder import FILE
from catlab.store.home import Home
from tests.support import CATLAB

MODELS = {"one neuron": {}, "8 units": {"hidden": [8]}, "pretrained": {"features": "pretrained"}}


@cache
def classic() -> Dataset:
    folder = Path(os.environ.get("CATLAB_TEST_DATA", "unset")) / "classic"
    if folder.is_dir():
        return copy_classic(folder)
    with closing(Home(data_home())) as home:  # its refusal says how to fetch them
        return home.datasets.load(home.datasets.named("classic"))


def made_up(m_train: int, m_test: int) -> Dataset:
    """Drawn pictures, each shifted and speckled afresh."""
    source, rng = draw_dataset().train, np.random.default_rng()

    def side(m: int) -> Examples:
        examples = source.take(rng.integers(len(source), size=m))
        for row in examples.pixels:
            picture = np.roll(row.reshape(PICTURE_SHAPE), rng.integers(-8, 9, 2), (0, 1))
            row[:] = picture.reshape(-1) ^ rng.integers(0, 16, len(row), dtype=np.uint8)
        return examples

    return Dataset(CAT_CLASSES, side(m_train), side(m_test))


@contextmanager
def stocked_home(encoder: bool = False, **datasets: Dataset) -> Iterator[Path]:
    """A scratch CATLAB_HOME with the built-in datasets and these."""
    with TemporaryDirectory() as folder:
        with closing(Home(Path(folder))) as home:
            home.datasets.add_built_in("classic", classic())
            home.datasets.named("drawn")
            if encoder:
                source = os.environ.get("CATLAB_TEST_ENCODER", data_home() / "encoder")
                home.encoder.copy_from(Path(source, FILE))
            for name, dataset in datasets.items():
                home.datasets.add(name, dataset)
        yield Path(folder)


def command(home: Path, *args: object) -> subprocess.CompletedProcess[str]:
    """In a new process, as a user runs it."""
    env = {**os.environ, "CATLAB_HOME": str(home)}
    line = [*CATLAB, *map(str, args)]
    return subprocess.run(line, env=env, capture_output=True, text=True, check=True)
