"""The files of a zip. Nothing is unpacked under its own name, so no name can lead anywhere."""

import io
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from catlab.data import limits
from catlab.data.names import split_path
from catlab.data.sources import LINK, Entry, Listing, in_file, is_litter, unreadable
from catlab.errors import InputError, TooLargeError

ENCRYPTED, UTF8_NAME = 0x1, 0x800  # flag bits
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


@contextmanager
def open_zip(name: str, path: Path) -> Iterator[Listing]:
    try:
        file = _IndexGuard(io.FileIO(path))
    except OSError as error:
        raise in_file(name, unreadable(error)) from error
    with file:
        try:
            archive = zipfile.ZipFile(file)
        except DAMAGE as error:
            raise InputError(
                "The zip {name} is damaged or cut short. Download or pack it again.", name=name
            ) from error
        file.guarding = False
        with archive:
            yield _list(name, archive)


def _list(name: str, archive: zipfile.ZipFile) -> Listing:
    members = archive.infolist()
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
    """Of names without the UTF-8 flag: UTF-8 from macOS, cp866 from Russian Windows."""
    paths = (member.orig_filename for member in members if not member.flag_bits & UTF8_NAME)
    words = sorted({part for path in paths for part in path.split("/") if not part.isascii()})
    if not words:
        return "ascii"
    import charset_normalizer

    raw = " ".join(words).encode("cp437")
    match = charset_normalizer.from_bytes(raw, cp_isolation=["utf_8", "cp866"]).best()
    return match.encoding if match else "cp866"


@contextmanager
def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[BinaryIO]:
    try:
        with archive.open(member) as stream:
            yield cast(BinaryIO, stream)
    except DAMAGE as error:
        raise InputError("This part of the zip is damaged.") from error
