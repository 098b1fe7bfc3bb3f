"""The tree of an import's pictures, and where in it the dataset lies."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from catlab.data.importing.sides import side_mentioned, side_named
from catlab.data.names import Parts, fold, listed, opposed, words
from catlab.errors import InputError

# cat.0.jpg, non-cat_12.png, Dog (3).jpg, dog7.jpg, but not a hash such as e3b0c4.jpg
CLASS_IN_NAME = re.compile(r"([^\W\d_][^\d.]{0,60}?)(?:[-_. (]+\d|\d+(?:\.|$))")
TEACHABLE_MACHINE_NAME = re.compile(r"(.*\S.*)-!-\d+\.\w+")  # Class 1-!-0.jpg
CAMERA_WORDS = {"img", "image", "images", "dsc", "dscn", "dscf", "pxl", "photo", "pic", "picture"}
CAMERA_WORDS |= {"screenshot", "screen", "whatsapp", "download", "фото", "снимок", "изображение"}

DATA_FOLDER = re.compile(r"data|datasets?|данные|датасет")
STRAY_FOLDER = re.compile(
    r"docs?|documentation|readme|assets|static|media|images|imgs?|fig(ure)?s|plots|screenshots"
    r"|results?|outputs?|runs|logs|reports?|examples?|samples?|demos?|previews?|thumbnails"
    r"|pred(ict|ictions?)?|unlabell?ed|unsorted|notebooks|venv"
    r"|документация|скриншоты|примеры|результаты|графики|отч[её]т"
)
PETS = re.compile(r"cats?|dogs?|коты?|кошк[аи]|собак[аи]")
FEW = 5  # pictures: illustrations rather than a class


def class_in_name(path: Parts) -> str | None:
    if match := TEACHABLE_MACHINE_NAME.fullmatch(path[-1]):
        return match[1]
    match = CLASS_IN_NAME.match(path[-1])
    if match is None or re.split("[-_ ]", fold(match[1]))[0] in CAMERA_WORDS:
        return None
    return match[1]


def numbered_alike(names: Iterable[str]) -> bool:
    """Portions of one whole: part1 and part2, set_a and set_b, 2023 and 2024."""
    folded = [fold(name) for name in names]
    stems = {re.sub(r"[\d\W_]+|(?<=[-_ ])\w$", "", name) for name in folded}
    are_classes = any(re.fullmatch(r"\d{1,3}|(class|класс).*", name) for name in folded)
    return len(stems) == 1 and not are_classes


@dataclass(frozen=True, eq=False)
class Folder:
    """The pictures at and below one folder."""

    paths: Sequence[Parts]
    rows: list[int]
    depth: int = 0

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def name(self) -> str:
        return min(self.paths[row][self.depth - 1] for row in self.rows) if self.depth else ""

    @cached_property
    def inner(self) -> list["Folder"]:
        """Its subfolders by name, `Cat` and `cat` as one."""
        groups = defaultdict(list)
        for row in self.rows:
            if len(self.paths[row]) > self.depth + 1:
                groups[fold(self.paths[row][self.depth])].append(row)
        return [Folder(self.paths, groups[key], self.depth + 1) for key in sorted(groups)]

    @cached_property
    def loose(self) -> list[int]:
        return [row for row in self.rows if len(self.paths[row]) == self.depth + 1]

    @cached_property
    def named(self) -> dict[int, str]:
        """The classes in the loose pictures' names, if most of the names give one."""
        labels = {row: label for row in self.loose if (label := class_in_name(self.paths[row]))}
        return labels if 2 * len(labels) > len(self.loose) else {}

    @cached_property
    def core(self) -> "Folder":
        """Itself, or what it wraps, past a cover picture or two."""
        folder = self
        while len(folder.inner) == 1 and len(folder.loose) < len(folder.inner[0]):
            folder = folder.inner[0]
        return folder

    @cached_property
    def subfolders(self) -> set[str]:
        """The folded names of the folders that could be its classes."""
        return {fold(folder.name) for folder in self.core.inner or [self.core] if folder != self}

    @cached_property
    def prefixes(self) -> set[str]:
        return {fold(label) for label in set(self.core.named.values())}


def find_dataset(folder: Folder) -> Folder:
    """Go down through wrapping folders, and leave out the stray ones beside the data."""
    while True:
        folder = folder.core
        strays = {row for stray in _strays(folder.inner) for row in stray.rows}
        if not strays:
            return folder
        folder = replace(folder, rows=[row for row in folder.rows if row not in strays])


def named_as_classes(folders: list[Folder]) -> bool:
    """Their names settle it, whatever lies inside them."""
    names = [fold(folder.name) for folder in folders]
    return bool(opposed(names)) or any(map(PETS.fullmatch, names))


def _is_called_data(folder: Folder) -> bool:
    return any(DATA_FOLDER.fullmatch(word) for word in words(folder.name))


def _is_called_stray(folder: Folder) -> bool:
    """`sample_images`, but not `cat images`."""
    return all(map(STRAY_FOLDER.fullmatch, words(folder.name) or [""]))


def _strays(folders: list[Folder]) -> list[Folder]:
    if len(folders) < 2:
        return []
    if named_as_classes(folders):
        return _beside_classes(folders)
    main, *rest = sorted(folders, key=len, reverse=True)
    if any(side_named(folder.name) or folder.subfolders & main.subfolders for folder in rest):
        return _beside_classes(folders)
    if side_named(main.name):
        return []
    # The data may be outnumbered, by plots for instance.
    holders = [f for f in (main, *rest) if len(f.subfolders) > 1 or len(f.prefixes) > 1]
    for holder in holders:
        others = [folder for folder in folders if folder is not holder]
        if _is_called_data(holder) and not any(_is_called_data(f) for f in others):
            return others
    if main in holders and all(_is_illustration(folder, main) for folder in rest):
        return rest
    if strays := _beside_classes(folders):
        return strays
    is_small = 2 * sum(map(len, rest)) <= len(main)
    if len(main.subfolders) > 1 and is_small and all(len(f.subfolders) < 2 for f in rest):
        raise InputError(
            "This can be read in two ways: the classes are {outer}, or they are {inner} inside "
            "“{folder}”. Import “{folder}” alone, or move its pictures out of its subfolders.",
            outer=listed([folder.name for folder in folders]),
            inner=listed([folder.name for folder in main.core.inner]),
            folder=main.name,
        )
    return []


def _is_illustration(folder: Folder, data: Folder) -> bool:
    is_few = len(folder) <= FEW and 4 * len(folder) <= len(data)
    return _is_called_stray(folder) or (is_few and len(data.subfolders) > 1)


def _beside_classes(folders: list[Folder]) -> list[Folder]:
    """Folders that are much smaller than the classes, or smaller and named like no class."""
    sizes = sorted((len(f) for f in folders if not _is_called_stray(f)), reverse=True)
    names = {fold(folder.name) for folder in folders}

    def is_stray(folder: Folder) -> bool:
        if side_mentioned(folder.name) or not sizes:
            return False
        if len(folder.subfolders & names - {fold(folder.name)}) > 1:  # cat, dog, backup/cat…
            return True
        if len(sizes) == 1:
            return _is_called_stray(folder) and len(folder) <= min(FEW, sizes[0] / 4)
        if _is_called_stray(folder):
            return len(folder) < sizes[1]
        return len(folder) <= 2 and FEW * len(folder) <= sizes[len(sizes) // 2]

    strays = [folder for folder in folders if is_stray(folder)]
    return strays if len(strays) < len(folders) else []
