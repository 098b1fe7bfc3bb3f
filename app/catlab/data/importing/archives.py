"""The files of a zip. Nothing is unpacked under its own name, so no name can lead anywhere."""

import io
import re
import stat
import threading
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from catlab.data.importing import limits
from catlab.data.importing.sources import LINK, Entry, Listing, in_file, is_litter, unreadable
from catlab.data.names import split_path
from catlab.errors import InputError, TooLargeError

ENCRYPTED, UTF8_NAME = 0x1, 0x800  # flag bits
WINDOWS = 0  # a member's create_system
# Russian words are runs of non-ASCII bytes; Western accents stand among ASCII letters.
RUSSIAN_LETTERS = re.compile(rb"[\x80-\xff]{3,}|(?<![A-Za-z])[\x80-\xff]{2}(?![A-Za-z])")
WESTERN_LETTERS = re.compile(rb"[A-Za-z][\x80-\xff]|[\x80-\xff][A-Za-z]")
RUSSIAN_NAMES = re.compile(r"(?:[\0-\x7f]|(?<![а-яё])[А-ЯЁ]?[а-яё]+)*+")
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)


class _IndexGuard(io.BufferedReader):
    """zipfile reads the whole index at once and builds an object per entry: stop it before."""

    guarding = True

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.guarding:
            return super().read(size)
        if size is not None and size > limits.MAX_ZIP_INDEX_BYTES:
            raise TooLargeError("The zip's list of files is too long.")
        data = super().read(size)
        limits.check_files(data.count(b"PK\x01\x02"))
        return data


class _Archive:
    """Closed once it is imported, and opened again if its large pictures are asked for."""

    def __init__(self, name: str, path: Path) -> None:
        self._name, self._path = name, path.absolute()
        self._zip: zipfile.ZipFile | None = None
        self._lock = threading.Lock()

    def opened(self) -> zipfile.ZipFile:
        with self._lock:
            if self._zip is None:
                try:
                    file = _IndexGuard(io.FileIO(self._path))
                except OSError as error:
                    raise in_file(self._name, unreadable(error)) from error
                self._close_file = weakref.finalize(self, file.close)
                try:
                    self._zip = zipfile.ZipFile(file)
                except DAMAGE as error:
                    raise InputError(
                        "The zip {name} is damaged or cut short. Download or pack it again.",
                        name=self._name,
                    ) from error
                finally:
                    file.guarding = False
                    if self._zip is None:
                        self._close_file()
            return self._zip

    def close(self) -> None:
        if self._zip:
            self._zip = None
            self._close_file()


@contextmanager
def open_zip(name: str, path: Path) -> Iterator[Listing]:
    with closing(_Archive(name, path)) as archive:
        yield _list(name, archive)


def _list(name: str, archive: _Archive) -> Listing:
    members = archive.opened().infolist()
    limits.check_total_bytes(sum(member.file_size for member in members))
    encoding = _legacy_encoding(members)
    listing = Listing()
    for member in members:
        path = member.orig_filename
        if not member.flag_bits & UTF8_NAME:
            path = path.encode("cp437").decode(encoding, "replace")
        if path.endswith(("/", "\\")):
            continue
        parts = split_path(path)
        if member.flag_bits & ENCRYPTED:
            raise InputError(
                "The zip {name} is encrypted. Pack it again without a password.", name=name
            )
        # zipfile cannot bound the memory that the other methods take.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(
                "The zip {name} uses an unusual compression method. Unpack it and import the "
                "folder.",
                name=name,
            )
        if not stat.S_ISLNK(member.external_attr >> 16):
            listing.add(Entry(parts, member.file_size, partial(_open, archive, member)))
        elif not is_litter(parts):
            listing.skip(parts, LINK)
    if not listing.entries and not listing.skipped:
        raise InputError("The zip {name} is empty.", name=name)
    return listing


def _legacy_encoding(members: list[zipfile.ZipInfo]) -> str:
    """Of names without the UTF-8 flag: UTF-8 from macOS, cp866 or cp850 from Windows.

    A few folder names are too little for a statistical detector.
    """
    legacy = [member for member in members if not member.flag_bits & UTF8_NAME]
    parts = {part for member in legacy for part in re.split(r"[/\\]", member.orig_filename)}
    raw = "/".join(part for part in parts if not part.isascii()).encode("cp437")
    from_windows = all(member.create_system == WINDOWS for member in legacy)
    # Some short words, such as рак, are valid UTF-8 by chance.
    reads_as_russian = from_windows and RUSSIAN_NAMES.fullmatch(raw.decode("cp866"))
    if raw.decode("utf-8", "ignore").encode() == raw and not reads_as_russian:
        return "utf-8"
    russian = sum(map(len, RUSSIAN_LETTERS.findall(raw)))
    return "cp850" if len(WESTERN_LETTERS.findall(raw)) > russian else "cp866"


@contextmanager
def _open(archive: _Archive, member: zipfile.ZipInfo) -> Iterator[BinaryIO]:
    opened = archive.opened()
    try:
        with opened.open(member) as stream:
            yield cast(BinaryIO, stream)
    except DAMAGE as error:
        raise InputError("This part of the zip is damaged.") from error
