"""The files of a folder or an upload, as one flat list."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO

from catlab.data.dataset import Skipped
from catlab.data.importing import limits
from catlab.data.names import Parts, split_path, tidy
from catlab.errors import CatlabError, InputError

Progress = Callable[[int, int], None]

LITTER = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "@eadir", "$recycle.bin"}
LITTER |= {"__pycache__", "icon\\r"}
LINK = InputError("This is a link to a folder or to a file elsewhere; such links are not followed.")


@dataclass(frozen=True, slots=True)
class Entry:
    parts: Parts
    size: int
    open: Callable[[], AbstractContextManager[BinaryIO]]  # fails only with a CatlabError
    path: Path | None = None  # None inside a zip

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return self.parts[-1].rpartition(".")[2].casefold()

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(64)


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def add(self, entry: Entry) -> None:
        if ".." in entry.parts:
            self.skip(entry.parts, InputError("Its path leads out of the dataset."))
        elif entry.parts and not is_litter(entry.parts):
            self.entries.append(entry)

    def skip(self, parts: Parts, reason: CatlabError) -> None:
        self.skipped.append(Skipped("/".join(parts), reason))


def is_litter(parts: Parts) -> bool:
    """What systems and editors leave behind, unseen by the person who made the folder."""
    return any(part.startswith(".") or part.casefold() in LITTER for part in parts)


def unreadable(error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError("There is no such file.")
    return InputError("The file cannot be read: {cause}.", cause=error.strerror or str(error))


def in_file(name: str, reason: CatlabError) -> InputError:
    return InputError("{name}: {reason}", name=name, reason=reason)


def file_entry(parts: Parts, path: Path) -> Entry:
    try:
        return Entry(parts, path.stat().st_size, partial(_open, path), path)
    except OSError as error:
        raise in_file("/".join(parts), unreadable(error)) from error


def list_uploads(files: Sequence[tuple[str, Path]]) -> Listing:
    limits.check_files(len(files))
    listing = Listing()
    for name, path in files:
        listing.add(file_entry(split_path(name) or ("file",), path))
    limits.check_total_bytes(sum(entry.size for entry in listing.entries))
    return listing


def list_folder(root: Path, progress: Progress) -> Listing:
    root = root.resolve()
    listing, seen = Listing(), 0
    folders: list[tuple[Parts, Path]] = [((), root)]
    while folders:
        above, folder = folders.pop()
        for item in _scan(above, folder, listing):
            seen += 1
            limits.check_files(seen)
            if seen % 1000 == 0:
                progress(0, seen)
            parts, path = (*above, tidy(item.name)), folder / item.name
            if is_litter(parts[-1:]):
                continue
            try:
                if item.is_symlink() and not (item.is_file() and root in path.resolve().parents):
                    listing.skip(parts, LINK)
                elif item.is_dir():
                    folders.append((parts, path))
                elif item.is_file():  # opening a pipe or a device could wait for ever
                    listing.add(Entry(parts, item.stat().st_size, partial(_open, path), path))
            except OSError as error:
                listing.skip(parts, unreadable(error))
    return listing


def _scan(parts: Parts, folder: Path, listing: Listing) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as items:
            yield from items
    except OSError as error:
        listing.skip(parts or (tidy(folder.name),), unreadable(error))


@contextmanager
def _open(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise unreadable(error) from error
