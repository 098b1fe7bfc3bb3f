"""Takes from a camera, and the model that they teach. All of it stays in memory."""

import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from catlab.core.examples import Examples, Picture
from catlab.core.history import trained
from catlab.core.learner import View
from catlab.core.models import learner_for
from catlab.core.predictor import Predictor
from catlab.core.problem import Problem
from catlab.core.recipe import DEFAULT_STEPS, Recipe
from catlab.core.sight import Pretrained, Sight
from catlab.data.dataset import Dataset
from catlab.errors import BusyError, ConflictError, NotFoundError, TooLargeError
from catlab.live.workers import HOST

TAKE_FRAMES = 100
MAX_FRAMES = 600
HELD_OUT = 4  # one frame in this many, from the end of each take
HOSTS_REELS, GUESTS_REELS, ALL_GUESTS_REELS = 4, 2, 40
FORGOTTEN_AFTER = 600  # seconds; a page that is still open sends its takes again
UNNAMED = ("0", "1")  # the page names the classes, and tells the server only on saving


@dataclass(frozen=True, eq=False)
class Take:
    """Frames of one class, in the order of filming."""

    y: int
    pictures: Sequence[Picture]

    @property
    def learnt(self) -> int:
        """How many it trains on. Neighbours are near copies, so the test gets the end, whole."""
        return len(self.pictures) - len(self.pictures) // HELD_OUT

    def rows(self, test: bool) -> slice:
        return slice(self.learnt, None) if test else slice(self.learnt)


@dataclass(frozen=True, eq=False)
class Taught:
    takes: list[Take]
    view: View
    predictor: Predictor


def _side(takes: list[Take], test: bool) -> Examples:
    frames = [(picture, take.y) for take in takes for picture in take.pictures[take.rows(test)]]
    return Examples.of([picture for picture, _ in frames], [y for _, y in frames])


class Reel:
    """The takes of one open page, under the numbers that the page gives them."""

    def __init__(self, owner: str, sight: Sight) -> None:
        self.id = secrets.token_hex(8)
        self.owner = owner
        self.sight = sight
        self.last_used = time.monotonic()
        self._takes: dict[int, Take] = {}
        self._taught: Taught | None = None
        self._lock = threading.Lock()

    @property
    def taught(self) -> Taught:
        if self._taught is None:
            raise ConflictError("Record a take of each class first.")
        return self._taught

    def add(self, number: int, y: int, pictures: Sequence[Picture]) -> None:
        with self._lock:
            others = sum(len(take.pictures) for n, take in self._takes.items() if n != number)
            if others + len(pictures) > MAX_FRAMES:
                raise TooLargeError(
                    "There is room for {most} frames. Drop a take first.", most=MAX_FRAMES
                )
            self._takes[number] = Take(y, pictures)

    def to_keep(self, frame: Picture) -> Picture:
        """Once it has its features, only saving needs the large size, and guests cannot save."""
        features = self.sight.features(frame) if isinstance(self.sight, Pretrained) else None
        return Picture(frame.pixels, frame.large if self.owner == HOST else None, features)

    def drop(self, number: int) -> None:
        with self._lock:
            if self._takes.pop(number, None):
                self._taught = None

    def train(self) -> Taught:
        """From step 0, on every take. Frames share a background, so their mean is subtracted."""
        with self._lock:
            takes = [take for _, take in sorted(self._takes.items())]
            if {take.y for take in takes} != {0, 1}:
                raise ConflictError("Record a take of each class first.")
            problem = Problem(_side(takes, test=False), _side(takes, test=True), sight=self.sight)
            learner = learner_for(problem, Recipe(center=True, features=self.sight.name))
            history = trained(learner, learner.default_alpha, DEFAULT_STEPS, with_test=False)
            view = history.view(history.reached)
            self._taught = Taught(takes, view, view.predictor(UNNAMED))
            return self._taught

    def dataset(self, classes: tuple[str, str]) -> Dataset:
        takes = self.taught.takes
        return Dataset(classes, _side(takes, test=False), _side(takes, test=True))


class Reels:
    """Only the event loop calls these."""

    def __init__(self) -> None:
        self._reels: dict[str, Reel] = {}

    def start(self, owner: str, sight: Sight) -> Reel:
        """Past the owner's limit, it takes the place of the one that they used longest ago."""
        own = [reel for reel in self._reels.values() if reel.owner == owner]
        guests = sum(reel.owner != HOST for reel in self._reels.values())
        if len(own) >= (HOSTS_REELS if owner == HOST else GUESTS_REELS):
            self.drop(min(own, key=lambda reel: reel.last_used))
        elif owner != HOST and guests >= ALL_GUESTS_REELS:
            raise BusyError("Too many people are using the camera page. Try again in a minute.")
        reel = Reel(owner, sight)
        self._reels[reel.id] = reel
        return reel

    def get(self, reel_id: str, owner: str) -> Reel:
        reel = self._reels.get(reel_id)
        if reel is None or reel.owner != owner:
            raise NotFoundError("The server no longer has these takes.")
        reel.last_used = time.monotonic()
        return reel

    def drop(self, reel: Reel) -> None:
        self._reels.pop(reel.id, None)

    def tidy(self) -> None:
        for reel in list(self._reels.values()):
            if time.monotonic() - reel.last_used > FORGOTTEN_AFTER:
                self.drop(reel)
