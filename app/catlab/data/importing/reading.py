"""A user's own pictures, from a folder, a zip, a .tm project, the course's .h5 pair or an upload.

`progress(done, total)` is called from the calling thread, and cancels the work by raising.
While files are still being listed, `done` is 0 and `total` may change.
The pictures at 224×224 go into `spill`. Without one they cost nothing until they are asked for, and
are then read from the same files, which must still be there.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from catlab.data.dataset import Skipped
from catlab.data.importing import h5, limits
from catlab.data.importing.archives import open_zip
from catlab.data.importing.collection import Collection
from catlab.data.importing.kinds import (
    PICTURE_SUFFIXES,
    ZIP_SIGNATURES,
    Kind,
    kind_of,
    refuse_stand_in,
)
from catlab.data.importing.labelling import place_pictures
from catlab.data.importing.layouts import Place, one_class
from catlab.data.importing.sides import Side
from catlab.data.importing.sources import (
    Entry,
    Listing,
    Progress,
    file_entry,
    in_file,
    list_folder,
    list_uploads,
)
from catlab.data.names import fold, listed, tidy
from catlab.data.pictures.decoding import decode_all
from catlab.data.pictures.large_file import LargeFile
from catlab.errors import CatlabError, InputError

__all__ = ["Collection", "read_collection", "read_files"]


def read_collection(path: Path, progress: Progress, spill: LargeFile | None = None) -> Collection:
    """Read a folder, a zip, or one .h5 file together with its sibling."""
    try:
        is_folder, is_file = path.is_dir(), path.is_file()
    except OSError:
        is_folder = is_file = False
    if is_folder:
        return _read_listing(list_folder(path, progress), progress, spill)
    if not is_file:
        raise InputError("There is no file or folder {name}.", name=tidy(str(path)))
    entry = file_entry((tidy(path.name),), path)
    return _read_file(entry, _siblings(path), progress, spill)


def read_files(
    files: Sequence[tuple[str, Path]], progress: Progress, spill: LargeFile | None = None
) -> Collection:
    """Read an upload: for each file, the relative name that it had and where its bytes lie now."""
    listing = list_uploads(files)
    if len(listing.entries) == 1:
        return _read_file(listing.entries[0], [], progress, spill)
    return _read_listing(listing, progress, spill)


def _siblings(path: Path) -> list[Entry]:
    key = h5.pair_key(path.name)
    return [
        file_entry((tidy(other.name),), other)
        for other in path.parent.glob("*")
        if other.name != path.name and h5.pair_key(other.name) == key and other.is_file()
    ]


def _read_file(
    entry: Entry, siblings: list[Entry], progress: Progress, spill: LargeFile | None
) -> Collection:
    try:
        head = entry.head()
    except CatlabError as error:
        raise in_file(entry.name, error) from error
    if entry.path and head.startswith(ZIP_SIGNATURES):
        with open_zip(entry.name, entry.path) as listing:
            return _read_listing(listing, progress, spill)
    kind = kind_of(entry.suffix, head)
    if kind is Kind.H5:
        return h5.read_pair([entry, *siblings], progress)
    if kind is Kind.PICTURE:
        raise one_class("")
    refuse_stand_in(entry.name, head)
    raise InputError(
        "{name} is not a zip or an .h5 file. If it is another kind of archive, unpack it and "
        "import the folder.",
        name=entry.name,
    )


def _read_listing(listing: Listing, progress: Progress, spill: LargeFile | None) -> Collection:
    kinds = _sort_by_kind(listing, progress)
    pictures, arrays, zips = kinds[Kind.PICTURE], kinds[Kind.H5], kinds[Kind.ZIP]
    # The course's own folder has illustrations beside the pair; a folder of photos, a saved model.
    if arrays and (not pictures or h5.names_a_pair(arrays)):
        unused = InputError("The .h5 pair beside it was read instead.")
        skipped = tuple(Skipped(entry.name, unused) for entry in pictures)
        try:
            return replace(h5.read_pair(arrays, progress), skipped=skipped)
        except h5.OtherContentError:
            if not pictures and not zips:
                raise
    if zips and not pictures:
        if len(zips) == 1 and zips[0].path:
            return _read_file(zips[0], [], progress, spill)
        raise InputError(
            "There are no pictures here, only zips: {names}. Unpack them, or import one of them.",
            names=listed([entry.name for entry in zips]),
        )
    other = InputError("This is not a picture. Use JPEG, PNG, HEIC, WebP, AVIF, GIF, BMP or TIFF.")
    for entry in (*zips, *kinds[Kind.OTHER]):
        listing.skip(entry.parts, other)
    for entry in kinds[Kind.WORKBOOK]:
        listing.skip(entry.parts, InputError("If this table holds the labels, save it as CSV."))
    return _read_pictures(pictures, kinds[Kind.TABLE], listing, progress, spill)


def _sort_by_kind(listing: Listing, progress: Progress) -> dict[Kind, list[Entry]]:
    kinds = defaultdict(list)
    for entry in sorted(listing.entries, key=lambda entry: (entry.parts, entry.size)):
        if entry.suffix in PICTURE_SUFFIXES:  # it will be opened anyway
            kinds[Kind.PICTURE].append(entry)
            continue
        progress(0, len(listing.entries))
        try:
            kinds[kind_of(entry.suffix, entry.head())].append(entry)
        except CatlabError as error:
            listing.skip(entry.parts, error.with_traceback(None))
    return kinds


def _read_pictures(
    pictures: list[Entry],
    tables: list[Entry],
    listing: Listing,
    progress: Progress,
    spill: LargeFile | None,
) -> Collection:
    if not pictures:
        raise _explained(InputError("No pictures were found."), listing)
    try:
        layout = place_pictures([entry.parts for entry in pictures], tables, listing, progress)
    except CatlabError as error:
        raise _explained(error, listing) from None
    placed: list[tuple[Entry, Place]] = []
    for entry, place in zip(pictures, layout, strict=True):
        if isinstance(place, Place):
            placed.append((entry, place))
        else:
            listing.skip(entry.parts, place)
    limits.check_pictures(len(placed))

    pixels, large, failures = decode_all([entry for entry, _ in placed], progress, spill)
    unread = Listing()
    for row, reason in failures.items():
        unread.skip(placed[row][0].parts, reason)
    placed = [pair for row, pair in enumerate(placed) if row not in failures]
    classes = sorted({place.label for _, place in placed}, key=fold)
    if len(classes) < 2:
        problem = one_class(classes[0]) if classes else InputError("No pictures were found.")
        raise _explained(problem, unread)

    index = {name: i for i, name in enumerate(classes)}
    is_test = np.array([place.side is Side.TEST for _, place in placed])
    return Collection(
        tuple(classes),
        tuple(entry.name for entry, _ in placed),
        pixels,
        np.array([index[place.label] for _, place in placed], np.intp),
        is_test if is_test.any() else None,
        tuple(sorted(listing.skipped + unread.skipped, key=lambda skipped: skipped.file)),
        large=large,
    )


def _explained(problem: CatlabError, listing: Listing) -> CatlabError:
    """What is missing may be among the skipped files, so name one."""
    if not listing.skipped:
        return problem
    first = min(listing.skipped, key=lambda skipped: skipped.file)
    return InputError(
        "{problem} Files skipped: {count}, such as {name}: {reason}",
        problem=problem,
        count=len(listing.skipped),
        name=first.file,
        reason=first.reason,
    )
