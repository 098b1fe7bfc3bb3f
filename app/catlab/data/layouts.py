"""From the paths of pictures to their classes and sides. No file is opened here."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from catlab.data.names import Parts, fold, listed
from catlab.errors import CatlabError, InputError


class Side(Enum):
    """A given part of a dataset, with the words that its folder goes by."""

    TRAIN = "train|training|обучение|обучающая|тренировка"
    VALIDATION = "val|valid|validation|dev|eval|валидация"
    TEST = "test|testing|тест|тестовая|проверка"


SIDE_FOLDER = r"(?:[^\W_]+[-_ ])?(?:{})(?:[-_ ]?(?:set|data|dataset|images|выборка))?[-_ ]?\d*"
SIDE_FOLDERS = {side: re.compile(SIDE_FOLDER.format(side.value)) for side in Side}
# cat.0.jpg, non-cat_12.png, Dog (3).jpg, dog7.jpg, but not a hash such as e3b0c4.jpg
CLASS_IN_NAME = re.compile(r"([^\W\d_][^\d.]{0,60}?)(?:[-_. (]+\d|\d+(?:\.|$))")
CAMERA_WORDS = {"img", "image", "images", "dsc", "dscn", "dscf", "pxl", "photo", "pic", "picture"}
CAMERA_WORDS |= {"screenshot", "screen", "whatsapp", "download", "фото", "снимок", "изображение"}

NO_CLASS = InputError("It has no class: it is in no class's folder, and its name gives none.")


@dataclass(frozen=True, slots=True)
class Place:
    label: str
    side: Side | None = None


@dataclass(frozen=True)
class _Folder:
    """The pictures at and below one folder."""

    paths: Sequence[Parts]
    rows: list[int]
    depth: int = 0

    @property
    def name(self) -> str:
        return min(self.paths[row][self.depth - 1] for row in self.rows) if self.depth else ""

    def contents(self) -> tuple[list["_Folder"], list[int]]:
        """Its subfolders by name, `Cat` and `cat` as one, and the pictures that lie loose."""
        groups, loose = defaultdict(list), []
        for row in self.rows:
            if len(self.paths[row]) > self.depth + 1:
                groups[fold(self.paths[row][self.depth])].append(row)
            else:
                loose.append(row)
        return [_Folder(self.paths, groups[key], self.depth + 1) for key in sorted(groups)], loose


def read_layout(paths: Sequence[Parts]) -> list[Place | CatlabError]:
    """For each picture, its class and side, or the reason why it has none.

    Sides are TRAIN and TEST, or None throughout when no test set is given.
    """
    top = _unwrap(_Folder(paths, list(range(len(paths)))))
    places = _by_side_folders(top) or _by_class(top)
    spellings: dict[str, str] = {}
    for label in sorted({place.label for place in places.values()}):
        spellings.setdefault(fold(label), label.strip())
    if len(spellings) < 2:
        raise one_class(next(iter(spellings.values()), top.name))

    # Nothing is tuned here, so validation pictures train, unless they are the only held-out ones.
    given = {place.side for place in places.values()}
    held_out = Side.TEST if Side.TEST in given else Side.VALIDATION
    is_split = Side.TRAIN in given and held_out in given

    def final(place: Place) -> Place:
        side = Side.TEST if place.side is held_out else Side.TRAIN
        return Place(spellings[fold(place.label)], side if is_split else None)

    return [final(places[row]) if row in places else NO_CLASS for row in range(len(paths))]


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


def _side(folder_name: str) -> Side | None:
    name = fold(folder_name)
    return next((side for side, form in SIDE_FOLDERS.items() if form.fullmatch(name)), None)


def _class_in_name(path: Parts) -> str | None:
    match = CLASS_IN_NAME.match(path[-1])
    if match is None or re.split("[-_ ]", fold(match[1]))[0] in CAMERA_WORDS:
        return None
    return match[1]


def _by_name(paths: Sequence[Parts], rows: list[int]) -> dict[int, Place]:
    """Classes from the files' names, if most of the names give one."""
    places = {row: Place(label) for row in rows if (label := _class_in_name(paths[row]))}
    return places if 2 * len(places) > len(rows) else {}


def _count_classes(places: dict[int, Place]) -> int:
    return len({fold(label) for label in {place.label for place in places.values()}})


def _unwrap(folder: _Folder) -> _Folder:
    """Go down through wrapping folders, past a cover picture or two."""
    while True:
        inner, loose = folder.contents()
        if len(inner) != 1 or len(loose) >= len(inner[0].rows):
            return folder
        folder = inner[0]


def _by_class(folder: _Folder) -> dict[int, Place]:
    """A folder per class, or one heap with classes in the names."""
    inner, loose = folder.contents()
    named = _by_name(folder.paths, loose)
    if len(inner) < 2 or (2 * len(named) > len(folder.rows) and _count_classes(named) > 1):
        return named
    places: dict[int, Place] = {}
    divided, plain = [], []
    for group in inner:
        label = group.name
        parts, rest = group.contents()
        sides = [_side(part.name) for part in parts]
        if rest or None in sides or len(set(sides)) < 2:
            plain.append(label)
            places |= dict.fromkeys(group.rows, Place(label))
        else:  # cat/train, cat/test
            divided.append(label)
            for part, side in zip(parts, sides, strict=True):
                places |= dict.fromkeys(part.rows, Place(label, side))
    if divided and plain:  # more likely a dataset with something beside it than two classes
        raise InputError(
            "“{divided}” has train and test folders, but “{plain}” beside it has not. Import "
            "“{divided}” alone, or divide every class in the same way.",
            divided=divided[0],
            plain=plain[0],
        )
    return places


def _by_side_folders(top: _Folder) -> dict[int, Place]:
    """Train, validation and test folders; nothing if that is not the layout."""
    folders: dict[Side | None, list[_Folder]] = defaultdict(list)
    for folder in top.contents()[0]:
        folders[_side(folder.name)].append(folder)
    others, training = folders[None], folders[Side.TRAIN]
    held_out = [(side, f) for side in (Side.VALIDATION, Side.TEST) for f in folders[side]]

    places: dict[int, Place] = {}
    for folder in training or ([] if others else [folder for _, folder in held_out]):
        places |= _by_class(_unwrap(folder))
    if _count_classes(places) < 2:
        if len(training) == 1 and held_out and not others:
            name = next((place.label for place in places.values()), _unwrap(training[0]).name)
            raise one_class(name)
        if training or not held_out or len(others) < 2:
            return {}  # such as trains against cars
        places = {}  # cat/, dog/ and test/
        for folder in others:
            places |= dict.fromkeys(folder.rows, Place(folder.name))
    elif not training:
        return places

    places = {row: Place(place.label, Side.TRAIN) for row, place in places.items()}
    known = {fold(place.label): place.label for place in set(places.values())}
    for side, folder in held_out:
        places |= _by_known_class(folder, side, known)
    return places


def _by_known_class(folder: _Folder, side: Side, known: dict[str, str]) -> dict[int, Place]:
    """A held-out folder may have one class only, or no labels at all, as on Kaggle."""
    places = {}
    for row in folder.rows:
        path = folder.paths[row]
        hints = (*path[folder.depth : -1], _class_in_name(path))
        if label := next((known[fold(h)] for h in hints if h and fold(h) in known), None):
            places[row] = Place(label, side)
    inner = _unwrap(folder).contents()[0]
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
