"""Datasets on their way in: uploaded, read, then previewed until they are saved or dropped."""

import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from catlab.data.importing import limits
from catlab.data.importing.reading import Collection, read_files
from catlab.data.pictures.large_file import LargeFile
from catlab.errors import ConflictError, NotFoundError
from catlab.live.jobs import Job
from catlab.store.database import storage_errors

DRAFTS_IN_MEMORY = 4  # each may hold hundreds of megabytes, so older ones wait on disk
FORGOTTEN_AFTER = 3600  # seconds


class Draft:
    def __init__(self, incoming: Path) -> None:
        self.id = secrets.token_hex(8)
        self.job: Job[Collection] | None = None
        self.last_used = time.monotonic()
        self._folder = incoming / self.id
        self._files: list[tuple[str, Path]] = []
        self._bytes = 0
        self._lock = threading.Lock()
        self._dropped = False

    @property
    def collection(self) -> Collection:
        if self.job is None or self.job.result is None:
            raise ConflictError("This import has not been read yet.")
        return self.job.result

    def _check_open(self) -> None:
        if self.job or self._dropped:
            raise ConflictError("This import takes no more files.")

    def add(self, files: list[tuple[str, BinaryIO]]) -> None:
        """Files are stored under numbers: a name that a user gave is never used as a path."""
        with self._lock, storage_errors(self._folder.parent):
            self._check_open()
            limits.check_files(len(self._files) + len(files))
            self._folder.mkdir(parents=True, exist_ok=True)
            for name, source in files:
                path = self._folder / str(len(self._files))
                with path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                    self._bytes += copy.tell()
                self._files.append((name, path))
                limits.check_total_bytes(self._bytes)

    def read(self) -> None:
        def work(progress: Callable[[int, int], None]) -> Collection:
            try:
                with storage_errors(incoming := self._folder.parent):
                    return read_files(self._files, progress, LargeFile.temporary(incoming))
            finally:
                shutil.rmtree(self._folder, ignore_errors=True)

        with self._lock:
            self._check_open()
            self.job = Job(work)

    def move_to_disk(self) -> None:
        """Into a file without a name, which goes when its pixels do. On a full disk they stay."""
        with self._lock, suppress(OSError):
            found = self.job.result if self.job else None
            if self.job is None or found is None or isinstance(found.pixels, np.memmap):
                return
            self._folder.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryFile(dir=self._folder.parent) as file:
                file.write(np.ascontiguousarray(found.pixels).data)
                file.flush()
                pixels = np.memmap(file, np.uint8, "r", shape=found.pixels.shape)
            self.job.result = replace(found, pixels=pixels)

    def drop(self, patience: float) -> None:
        with self._lock:
            self._dropped = True
        if self.job:
            self.job.cancel(patience)
        shutil.rmtree(self._folder, ignore_errors=True)


class Imports:
    def __init__(self, home: Path) -> None:
        self._incoming = home / "incoming"
        self._drafts: dict[str, Draft] = {}

    def start(self) -> Draft:
        draft = Draft(self._incoming)
        self._drafts[draft.id] = draft
        return draft

    def get(self, draft_id: str) -> Draft:
        if (draft := self._drafts.get(draft_id)) is None:
            raise NotFoundError("This import was left too long, or was cancelled. Start it again.")
        draft.last_used = time.monotonic()
        return draft

    def drop(self, draft: Draft, patience: float = 5) -> None:
        self._drafts.pop(draft.id, None)
        draft.drop(patience)

    def tidy(self) -> None:
        """Drop forgotten drafts, and the uploads that a killed catlab left."""
        newest_first = sorted(self._drafts.values(), key=lambda draft: -draft.last_used)
        for place, draft in enumerate(newest_first):
            if time.monotonic() - draft.last_used > FORGOTTEN_AFTER:
                self.drop(draft)
            elif place >= DRAFTS_IN_MEMORY:
                draft.move_to_disk()
        for folder in self._incoming.glob("[0-9a-f]" * 16):
            with storage_errors(self._incoming), suppress(FileNotFoundError):
                # A younger one may belong to another catlab on this data folder.
                forgotten = time.time() - folder.stat().st_mtime > FORGOTTEN_AFTER
                if forgotten and folder.name not in self._drafts:
                    shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        for draft in list(self._drafts.values()):
            self.drop(draft, patience=0.2)
