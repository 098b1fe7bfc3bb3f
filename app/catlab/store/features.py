"""Pretrained features: computed once for a dataset, and kept with it."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from catlab.core.encoder import Floats
from catlab.core.examples import Picture
from catlab.core.linalg import thread_pool
from catlab.core.sight import PIXELS, Pretrained, Sight, SightName
from catlab.data.dataset import Dataset
from catlab.errors import CatlabError
from catlab.store.datasets import DatasetEntry, DatasetStore
from catlab.store.encoder import EncoderStore

Progress = Callable[[int, int], None]  # done, total; it cancels the work by raising

THREADS = min(4, os.cpu_count() or 1)
ROUND = 16 * THREADS  # pictures between reports


class FeatureStore:
    def __init__(self, datasets: DatasetStore, encoder: EncoderStore) -> None:
        self._datasets = datasets
        self._encoder = encoder
        self._pretrained = Pretrained(encoder.load)

    def sight(self, name: SightName) -> Sight:
        return PIXELS if name == PIXELS.name else self._pretrained

    def of_picture(self, picture: Picture) -> Floats | None:
        """None while there is no encoder."""
        return self._pretrained.features(picture) if self._encoder.present else None

    def ready(self, entry: DatasetEntry) -> bool:
        kept = self._datasets.features(entry)
        return kept is not None and not np.isnan(kept[:, 0]).any()

    def complete(
        self,
        dataset: Dataset,
        entry: DatasetEntry | None,
        progress: Progress,
        gently: Callable[[], bool] = lambda: False,
    ) -> Dataset:
        """The dataset with every picture's features. `entry` is what it is kept as, if it is.

        Work that is cancelled is kept too, and the next call goes on from there.
        """
        values = self._datasets.features(entry) if entry else None
        if values is None:
            values = dataset.features()
        missing = np.flatnonzero(np.isnan(values[:, 0])).tolist()
        if missing:
            try:
                self._fill(values, missing, dataset, progress, gently)
            except BaseException:
                if entry and not np.isnan(values[missing[0], 0]):
                    with suppress(CatlabError):
                        self._datasets.keep_features(entry, values)
                raise
            if entry:
                self._datasets.keep_features(entry, values)
        return dataset.with_features(values)

    def _fill(
        self,
        values: Floats,
        missing: list[int],
        dataset: Dataset,
        progress: Progress,
        gently: Callable[[], bool],
    ) -> None:
        encoder, m, total = self._encoder.load(), len(dataset.train), len(values)

        def encode(rows: Sequence[int]) -> None:
            for row in rows:
                picture = dataset.train.picture(row) if row < m else dataset.test.picture(row - m)
                values[row] = encoder.features(picture.sharpest[None])[0]

        progress(done := total - len(missing), total)
        with thread_pool(THREADS, "features") as pool:
            for start in range(0, len(missing), ROUND):
                rows = missing[start : start + ROUND]
                list(pool.map(encode, [rows] if gently() else [[row] for row in rows]))
                progress(done := done + len(rows), total)
