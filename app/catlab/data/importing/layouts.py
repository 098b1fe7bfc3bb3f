"""From the paths of pictures to their classes and sides. No file is opened here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from catlab.data.importing.folders import (
    Folder,
    class_in_name,
    find_dataset,
    named_as_classes,
    numbered_alike,
)
from catlab.data.importing.sides import Side, side_mentioned, side_named, without_side
from catlab.data.names import Parts, fold, listed
from catlab.errors import CatlabError, InputError

NO_CLASS = InputError("It has no class: it is in no class's folder, and its name gives none.")
STRAY = InputError("Its folder lies beside the dataset, and is not taken for a class.")


@dataclass(frozen=True, slots=True)
class Place:
    label: str
    side: Side | None = None
    is_from_name: bool = False  # the weakest evidence of a class


Layout = list[Place | CatlabError]  # for each picture, its place or the reason why it has none


def read_layout(paths: Sequence[Parts]) -> Layout:
    """Sides are TRAIN and TEST, or None throughout when no test set is given."""
    top = find_dataset(Folder(paths, list(range(len(paths)))))
    places = _by_side_and_class(top) or _by_side_folders(top) or _by_class(top)
    if _count_classes(places) < 2:
        raise one_class(min((place.label.strip() for place in places.values()), default=top.name))
    inside = set(top.rows)
    return settled(
        [places.get(row, NO_CLASS if row in inside else STRAY) for row in range(len(paths))]
    )


def settled(layout: Layout) -> Layout:
    """One spelling for each class, and two sides or none."""
    places = {place for place in layout if isinstance(place, Place)}
    spellings: dict[str, str] = {}
    for label in sorted({place.label.strip() for place in places}):
        spellings.setdefault(fold(label), label)

    # Nothing is tuned here, so validation pictures train, unless they are the only held-out ones.
    given = {place.side for place in places}
    held_out = Side.TEST if Side.TEST in given else Side.VALIDATION
    is_split = Side.TRAIN in given and held_out in given

    def final(place: Place) -> Place:
        side = Side.TEST if place.side is held_out else Side.TRAIN
        return replace(place, label=spellings[fold(place.label)], side=side if is_split else None)

    finals = {place: final(place) for place in places}
    return [finals[place] if isinstance(place, Place) else place for place in layout]


def one_class(name: str) -> InputError:
    if not name:
        return InputError(
            "The pictures make only one class. Put each class in its own folder, or name the "
            "files like cat.0.jpg, dog.0.jpg."
        )
    return InputError(
        "There is only one class, “{name}”. Put each class in its own folder, or name the files "
        "like cat.0.jpg, dog.0.jpg.",
        name=name,
    )


def _count_classes(places: Mapping[int, Place]) -> int:
    return len({fold(label) for label in {place.label for place in places.values()}})


def _by_class(folder: Folder) -> dict[int, Place]:
    """A folder per class, or one heap with classes in the names."""
    named = {row: Place(label, is_from_name=True) for row, label in folder.named.items()}
    if len(folder.inner) < 2 or (2 * len(named) > len(folder) and _count_classes(named) > 1):
        return named
    places: dict[int, Place] = {}
    divided, plain = [], []
    for group in folder.inner:
        label = group.name
        sides = [side_mentioned(part.name) for part in group.inner]
        if group.loose or None in sides or len(set(sides)) < 2:
            plain.append(label)
            places |= dict.fromkeys(group.rows, Place(label))
        else:  # cat/train, cat/test
            divided.append(label)
            for part, side in zip(group.inner, sides, strict=True):
                places |= dict.fromkeys(part.rows, Place(label, side))
    if divided and plain:  # more likely a dataset with something beside it than two classes
        raise InputError(
            "“{divided}” has train and test folders, but “{plain}” beside it has not. Import "
            "“{divided}” alone, or divide every class in the same way.",
            divided=divided[0],
            plain=plain[0],
        )
    return places


def _by_side_and_class(top: Folder) -> dict[int, Place]:
    """train_cat/, train_dog/, test_cat/ and so on; nothing if that is not the layout."""
    places = {f: Place(without_side(f.name), side_mentioned(f.name)) for f in top.inner}
    training = {fold(place.label) for place in places.values() if place.side is Side.TRAIN}
    if "" in training or len(training) < 2 or _twins(top.inner):
        return {}
    if not all(place.side and fold(place.label) in training for place in places.values()):
        return {}
    return {row: place for folder, place in places.items() for row in folder.rows}


def _class_folders(folder: Folder) -> set[str]:
    return {name for name in folder.subfolders if not side_mentioned(name)}


def _twins(folders: list[Folder]) -> list[Folder]:
    """The folders that hold the same classes as the largest one that has any."""

    def classes(folder: Folder) -> set[str]:
        if not is_hinted and len(folder.subfolders) == len(folder):  # a folder for each picture
            return set()
        names = _class_folders(folder)
        return names | folder.prefixes if is_hinted and len(names) < 2 else names

    is_hinted = any(side_mentioned(folder.name) for folder in folders)
    holders = [folder for folder in folders if len(classes(folder)) > 1]
    if not holders or (named_as_classes(folders) and not is_hinted):
        return []
    known = classes(max(holders, key=len))
    twins = [f for f in folders if len(classes(f) & known) >= (1 if side_mentioned(f.name) else 2)]
    return twins if len(twins) > 1 else []


def _sides(folders: list[Folder]) -> dict[Folder, Side | None]:
    """Which side each folder is: by its name, or by holding the same classes as another."""
    sides = {folder: side_named(folder.name) for folder in folders}
    names = {fold(folder.name) for folder in folders}
    twins = _twins(folders)
    for folder in folders:
        if folder in twins or folder.subfolders & names - {fold(folder.name)}:
            sides[folder] = sides[folder] or side_mentioned(folder.name)
    unnamed = sorted((folder for folder in twins if not sides[folder]), key=len, reverse=True)
    given = {sides[folder] for folder in twins} - {None}
    if not unnamed:
        others = [folder for folder in folders if not sides[folder]]
        is_alone = len(others) == 1 < len(folders) and Side.TRAIN not in sides.values()
        if is_alone and len(_class_folders(others[0])) > 1:  # pets/cat, pets/dog and test/
            sides[others[0]] = Side.TRAIN
        return sides
    if given:
        is_test = given == {Side.TRAIN} and len(unnamed) == 1
        return sides | dict.fromkeys(unnamed, Side.TEST if is_test else Side.TRAIN)
    largest, *rest = unnamed
    if len(rest) == 1 and 2 * len(rest[0]) <= len(largest) and len(folders) == 2:
        return sides | {largest: Side.TRAIN, rest[0]: Side.TEST}
    if numbered_alike(folder.name for folder in twins):
        return sides | dict.fromkeys(twins, Side.TRAIN)
    raise InputError(
        "This can be read in two ways: the classes are {inner}, or they are {outer}. For the "
        "first, name the outer folders train and test. For the second, move the pictures out of "
        "the inner folders.",
        inner=listed([folder.name for folder in largest.core.inner]),
        outer=listed([folder.name for folder in folders]),
    )


def _by_side_folders(top: Folder) -> dict[int, Place]:
    """Train, validation and test folders; nothing if that is not the layout."""
    folders: dict[Side | None, list[Folder]] = defaultdict(list)
    for folder, found in _sides(top.inner).items():
        folders[found].append(folder)
    others, training = folders[None], folders[Side.TRAIN]
    held_out = [(side, f) for side in (Side.VALIDATION, Side.TEST) for f in folders[side]]

    places: dict[int, Place] = {}
    for folder in training or ([] if others else [folder for _, folder in held_out]):
        places |= _by_class(find_dataset(folder))
    if _count_classes(places) < 2:
        if len(training) == 1 and held_out and not others:
            name = next((place.label for place in places.values()), training[0].core.name)
            raise one_class(name)
        if training or not held_out or len(others) < 2:
            return {}  # such as trains against cars
        places = {}  # cat/, dog/ and test/
        for folder in others:
            places |= dict.fromkeys(folder.rows, Place(folder.name))
    elif not training:
        return places

    places = {row: Place(p.label, Side.TRAIN, p.is_from_name) for row, p in places.items()}
    known = {fold(place.label): place.label for place in set(places.values())}
    for side, folder in held_out:
        places |= _by_known_class(folder, side, known)
    return places


def _by_known_class(folder: Folder, side: Side, known: dict[str, str]) -> dict[int, Place]:
    """A held-out folder may have one class only, or no labels at all, as on Kaggle."""
    places = {}
    for row in folder.rows:
        path = folder.paths[row]
        above = [name for name in path[folder.depth : -1] if fold(name) in known]
        name = above[0] if above else class_in_name(path)
        if name and fold(name) in known:
            places[row] = Place(known[fold(name)], side, is_from_name=not above)
    inner = folder.core.inner
    unknown = [group.name for group in inner if not any(row in places for row in group.rows)]
    if len(inner) > 1 and unknown:
        raise InputError(
            "The folder “{folder}” has classes that the training pictures lack: {unknown}. The "
            "training classes are: {known}.",
            folder=folder.name,
            unknown=listed(unknown),
            known=listed(sorted(known.values())),
        )
    return places
