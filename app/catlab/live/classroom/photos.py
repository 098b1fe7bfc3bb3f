"""A class's photos: those that wait for the teacher, and those on the wall."""

import hashlib

from typing_extensions import TypedDict

from catlab.core.examples import Bytes, Floats
from catlab.errors import BusyError, NotFoundError
from catlab.store.rooms import Photo

OFFERS_PER_DEVICE = 20
MAX_OFFERS = 600
MAX_WALL = 600

Classes = tuple[str, str]


class PhotoNews(TypedDict):
    """The same for every phone. One that has sent photos asks about them when `version` changes."""

    classes: Classes  # what photos are wanted of
    named: bool  # by the teacher; else they are the run's
    version: int


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class Photos:
    """A photo's id is made of its sender and its content.

    So a photo that is sent twice counts once, and a phone finds its own after a restart.
    """

    def __init__(self, code: str) -> None:
        self._code = code
        self.named: Classes | None = None
        self.offers: dict[str, Photo] = {}  # in memory only
        self.wall: dict[str, Photo] = {}
        self.version = 0  # counts the teacher's decisions
        self.kept: dict[str, str] = {}  # the last dataset made of the wall, by its `fingerprint`

    def sent_by(self, device: str) -> list[Photo]:
        mark = _digest(self._code, device)
        return [photo for photo in (self.wall | self.offers).values() if photo.id.startswith(mark)]

    def offer(
        self, device: str, classes: Classes, label: int, pixels: Bytes, features: Floats | None
    ) -> None:
        photo_id = _digest(self._code, device) + _digest(classes, pixels.tobytes())
        if photo_id in self.wall:
            return
        if photo_id not in self.offers:
            if sum(photo.id in self.offers for photo in self.sent_by(device)) >= OFFERS_PER_DEVICE:
                raise BusyError("Wait until the teacher has looked at the photos you already sent.")
            if len(self.offers) >= MAX_OFFERS:
                raise BusyError("The teacher has too many photos to look at. Try again later.")
        self.offers[photo_id] = Photo(photo_id, classes, label, pixels.reshape(-1), features)

    def get(self, photo_id: str, sender: str | None = None) -> Photo:
        """An offered or approved photo; with a `sender`, only one of theirs."""
        found = self.offers.get(photo_id) or self.wall.get(photo_id)
        if found is None or (sender and not photo_id.startswith(_digest(self._code, sender))):
            raise NotFoundError("This photo is no longer here.")
        return found

    def approved(self, classes: Classes) -> list[Photo]:
        """Those whose labels mean these classes. The rest wait their turn."""
        return [photo for photo in self.wall.values() if photo.classes == classes]


def fingerprint(name: str, photos: list[Photo]) -> str:
    return _digest(name, sorted((photo.id, photo.label) for photo in photos))
