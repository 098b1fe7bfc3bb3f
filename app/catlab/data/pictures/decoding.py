"""Many pictures at once, in a few threads: the decoders release the GIL."""

import os
import threading
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack
from functools import partial
from itertools import islice

import numpy as np

from catlab.core.examples import N_X, Bytes, LargePictures, LargeReader, large_pictures
from catlab.core.linalg import one_blas_thread, thread_pool
from catlab.data.importing.sources import Entry, Progress, in_file
from catlab.data.pictures.large_file import LargeFile
from catlab.data.pictures.reader import read_both, read_picture
from catlab.errors import CatlabError, InputError

WORKERS = min(4, os.cpu_count() or 1)
QUEUED = 4 * WORKERS  # batches
BATCH_FILES, BATCH_BYTES = 32, 200_000
PATIENCE = 0.1  # seconds between reports while one slow picture is decoded

Decoded = tuple[Bytes, LargeReader | None] | CatlabError


def decode_all(
    entries: Sequence[Entry], progress: Progress, spill: LargeFile | None = None
) -> tuple[Bytes, LargePictures | None, dict[int, CatlabError]]:
    """Both sizes of the readable entries, in order, and why each of the others failed.

    The large ones go into `spill`. Without it, each is decoded from its file when asked for.
    """
    total, done = len(entries), 0
    pixels = np.empty((total, N_X), np.uint8)
    readers: list[LargeReader | None] = []
    failures: dict[int, CatlabError] = {}
    batches, stop = _batches(entries), threading.Event()

    def work(batch: list[Entry]) -> list[Decoded]:
        return [_decode(entry, spill) for entry in batch if not stop.is_set()]

    queue: deque[Future[list[Decoded]]] = deque()
    with one_blas_thread(), ExitStack() as ending:
        pool = thread_pool(WORKERS, "catlab-import")
        ending.callback(pool.shutdown, cancel_futures=True)
        ending.callback(stop.set)
        progress(done, total)
        while done < total:
            queue.extend(pool.submit(work, batch) for batch in islice(batches, QUEUED - len(queue)))
            while not wait([queue[0]], PATIENCE).done:
                progress(done, total)
            for result in queue.popleft().result():
                if isinstance(result, CatlabError):
                    failures[done] = result
                else:
                    pixels[len(readers)] = result[0].ravel()
                    readers.append(result[1])
                progress(done := done + 1, total)
    return pixels[: len(readers)], large_pictures(readers), failures


def _batches(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Handing a small picture to a thread on its own costs about as much as decoding it."""
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        batch.append(entry)
        size += entry.size
        if len(batch) >= BATCH_FILES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _decode(entry: Entry, spill: LargeFile | None) -> Decoded:
    try:
        with entry.open() as stream:
            if spill is None:
                pixels = read_picture(stream)
                return pixels, partial(_read_again, entry, zlib.crc32(pixels.data))
            picture = read_both(stream)
    except CatlabError as error:
        # A fresh copy, since the traceback holds the whole file.
        return type(error)(error.template, **error.values)
    if picture.large is None:
        return picture.pixels, None
    return picture.pixels, partial(spill.read, *spill.append(picture.large))


def _read_again(entry: Entry, checksum: int) -> Bytes | None:
    try:
        with entry.open() as stream:
            picture = read_both(stream)
        if zlib.crc32(picture.pixels.data) != checksum:
            raise InputError("The file has changed since the dataset was loaded.")
    except CatlabError as error:
        raise in_file(entry.name, error) from error
    return picture.large
