"""Many pictures at once, in a few threads: the decoders release the GIL."""

import os
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

import numpy as np

from catlab.core.examples import N_X, Bytes
from catlab.data.importing.sources import Entry, Progress
from catlab.data.pictures.reader import read_picture
from catlab.errors import CatlabError

WORKERS = min(4, os.cpu_count() or 1)
QUEUED = 16 * WORKERS
PATIENCE = 0.1  # seconds between reports while one slow picture is decoded


def decode_all(
    entries: Sequence[Entry], progress: Progress
) -> tuple[Bytes, dict[int, CatlabError]]:
    """The pixels of the readable entries, in order, and why each of the others failed."""
    total = len(entries)
    pixels = np.empty((total, N_X), np.uint8)
    failures: dict[int, CatlabError] = {}
    queue: deque[Future[Bytes | CatlabError]] = deque()
    pool = ThreadPoolExecutor(WORKERS, "catlab-import")
    try:
        for done in range(total):
            queue.extend(
                pool.submit(_decode, entry) for entry in entries[done + len(queue) : done + QUEUED]
            )
            progress(done, total)
            while not queue[0].done():
                # Waking for every small picture would take the GIL from the workers.
                wait(list(queue)[: QUEUED // 2], PATIENCE)
                progress(done, total)
            result = queue.popleft().result()
            if isinstance(result, CatlabError):
                failures[done] = result
            else:
                pixels[done - len(failures)] = result.ravel()
    finally:
        pool.shutdown(cancel_futures=True)
    progress(total, total)
    return pixels[: total - len(failures)], failures


def _decode(entry: Entry) -> Bytes | CatlabError:
    try:
        with entry.open() as stream:
            return read_picture(stream)
    except CatlabError as error:
        # A fresh copy, since the traceback holds the whole file.
        return type(error)(error.template, **error.values)
