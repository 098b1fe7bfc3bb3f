"""Classes from tables of labels, weighed against what the folders and the files' names say."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from catlab.data.importing import limits
from catlab.data.importing.columns import read_labels, read_sides, same_groups
from catlab.data.importing.folders import Folder, numbered_alike
from catlab.data.importing.layouts import Layout, Place, read_layout, settled
from catlab.data.importing.sides import Side, side_mentioned, side_named
from catlab.data.importing.sources import Entry, Listing, Progress
from catlab.data.importing.tables import Pictures, read_table
from catlab.data.names import Parts, fold, listed
from catlab.errors import CatlabError, InputError

GUESSES = re.compile("submission|prediction|предсказани")  # such as Kaggle's sample_submission.csv
UNLISTED = InputError("The table of labels gives it no class.")
SEVERAL = InputError("The table of labels gives it more than one class.")
NO_LABELS = InputError("No labels were found in this table.")
ABSENT = InputError("The table of labels names it, but there is no such picture.")


@dataclass
class _Labels:
    """What all the tables say."""

    places: dict[int, Place] = field(default_factory=dict)
    sources: dict[int, str] = field(default_factory=dict)
    several: set[int] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    is_declared: bool = False  # a header says that these are classes


def place_pictures(
    paths: Sequence[Parts], tables: list[Entry], listing: Listing, progress: Progress
) -> Layout:
    """A table outweighs the files' names; if it contradicts class folders, nothing is read."""
    refusal: CatlabError | None = None
    try:
        layout = read_layout(paths)
    except CatlabError as error:
        layout, refusal = [], error
    placed = {row: place for row, place in enumerate(layout) if isinstance(place, Place)}
    in_folders = {row: place.label for row, place in placed.items() if not place.is_from_name}
    names = set(in_folders.values())
    has_class_folders = (
        bool(names) and not numbered_alike(names) and not any(map(side_named, names))
    )
    try:
        labels = _read_tables(paths, tables, progress)
    except CatlabError as error:
        if not names or any(map(side_named, names)):
            raise
        listing.skip((listed([table.name for table in tables]),), error)
        return layout
    if not labels.places:
        if refusal:
            raise refusal
        if not in_folders:  # the files' names decide, so say that the tables did not
            for table in tables:
                if table.suffix != "txt" and not GUESSES.search(fold(table.name)):
                    listing.skip(table.parts, NO_LABELS)
        return layout

    known = {fold(place.label) for place in placed.values()}
    classes = {fold(place.label) for place in labels.places.values()}
    if placed and placed.keys().isdisjoint(labels.places) and classes <= known:  # test labels
        return settled(
            [labels.places.get(row) or _in_training(place) for row, place in enumerate(layout)]
        )
    both = [row for row in labels.places if row in in_folders]
    ours, theirs = [in_folders[row] for row in both], [labels.places[row].label for row in both]
    if len(set(ours)) > 1 or (both and classes <= known) or (has_class_folders and not both):
        is_renamed = classes.isdisjoint(known) and same_groups(ours, theirs)
        agrees = is_renamed or list(map(fold, ours)) == list(map(fold, theirs))
        if has_class_folders and (agrees or not (labels.is_declared or classes & known)):
            return layout
        if has_class_folders or (classes & known and not agrees):
            pairs = zip(both, ours, theirs, strict=True)
            row, folder, label = next(pair for pair in pairs if fold(pair[1]) != fold(pair[2]))
            raise InputError(
                "This can be read in two ways: {picture} is “{folder}” by its folder, but "
                "“{label}” by {name}. Remove the table, or put the pictures in one folder.",
                picture="/".join(paths[row]),
                folder=folder,
                label=label,
                name=labels.sources[row],
            )
    for name in sorted(labels.absent):
        listing.skip((name,), ABSENT)
    return settled(
        [
            SEVERAL if row in labels.several else labels.places.get(row, UNLISTED)
            for row in range(len(paths))
        ]
    )


def _in_training(place: Place | CatlabError) -> Place | CatlabError:
    return Place(place.label, place.side or Side.TRAIN) if isinstance(place, Place) else place


def _read_tables(paths: Sequence[Parts], entries: list[Entry], progress: Progress) -> _Labels:
    labels = _Labels()
    counts = Counter(entry.suffix for entry in entries)
    entries = [
        entry
        for entry in entries
        if counts[entry.suffix] <= limits.MAX_TABLES and not GUESSES.search(fold(entry.parts[-1]))
    ]
    if not entries:
        return labels
    pictures = Pictures(paths)
    folder_sides = _folder_sides(paths)
    for entry in entries:
        progress(0, len(paths))
        table = read_table(entry, pictures)
        if table is None or (found := read_labels(table)) is None:
            continue
        labels.is_declared |= found[1]
        labels.absent.update(table.absent)
        own_side = side_mentioned(entry.parts[-1])
        for row, names, side in zip(table.pictures, found[0], read_sides(table), strict=True):
            side = side or own_side or folder_sides[row]
            for name in names:
                _add(labels, row, Place(name[: limits.MAX_CLASS_NAME], side), entry, paths[row])
    return labels


def _add(labels: _Labels, row: int, place: Place, table: Entry, path: Parts) -> None:
    first = labels.places.setdefault(row, place)
    source = labels.sources.setdefault(row, table.name)
    if fold(first.label) == fold(place.label):
        if first.side is Side.TRAIN:  # all.csv beside test.csv
            labels.places[row] = place
    elif source == table.name or row in labels.several:
        labels.several.add(row)
    else:
        raise InputError(
            "This can be read in two ways: {picture} is “{label}” by {name}, but “{other}” by "
            "{table}. Remove one of the tables.",
            picture="/".join(path),
            label=first.label,
            name=source,
            other=place.label,
            table=table.name,
        )


def _folder_sides(paths: Sequence[Parts]) -> list[Side]:
    """For each picture, the side that its nearest folder mentions; else it trains."""
    depth = Folder(paths, list(range(len(paths)))).core.depth
    sides = dict.fromkeys((path[depth:-1] for path in paths), Side.TRAIN)
    for folder in sides:
        for name in folder:
            sides[folder] = side_mentioned(name) or sides[folder]
    return [sides[path[depth:-1]] for path in paths]
