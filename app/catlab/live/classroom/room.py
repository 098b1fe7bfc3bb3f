"""A class: what its phones follow, and what they have sent in."""

import secrets
from weakref import WeakSet

from typing_extensions import TypedDict

from catlab.core.examples import Bytes, Floats
from catlab.errors import BusyError, NotFoundError
from catlab.live.broadcast import Feed
from catlab.live.classroom.poll import Poll, QuestionState
from catlab.live.classroom.privacy import Shown
from catlab.live.runs.protocol import BoardEntry
from catlab.live.runs.run import Run
from catlab.store.rooms import Photo

MAX_DEVICES = 20_000
OFFERS_PER_DEVICE = 3
MAX_OFFERS = 600
MAX_WALL = 600
MAX_BOARD = 400


class RoomNews(TypedDict):
    """What the teacher has put on the phones."""

    chapter: int | None
    question: QuestionState | None
    private: bool


class Room:
    def __init__(self, code: str, run: Run) -> None:
        self.code = code
        self.run = run
        self.shown = Shown()
        self.chapter: int | None = None  # phones show this chapter in place of the run
        self.address: str | None = None  # the base address in the QR code
        self.devices: set[str] = set()
        self.offers: dict[str, tuple[str, Photo]] = {}  # in memory only, with their senders
        self.wall: dict[str, Photo] = {}
        self.board: dict[str, BoardEntry] = {}  # by sender
        self.board_version = 0
        self.poll: Poll | None = None
        self.feed = Feed()
        self.branches: WeakSet[Run] = WeakSet()
        self._follow(run)

    @property
    def private(self) -> bool:
        """Whether phones get only the curves, scores and dots of the run that they follow."""
        return not self.shown.covers(self.run)

    def admit(self, device: str) -> None:
        if len(self.devices) < MAX_DEVICES:
            self.devices.add(device)

    def show(self, run: Run) -> None:
        if run is not self.run:
            self._follow(run)

    def permit(self, shown: Shown) -> None:
        self.shown = shown
        if self.poll and not shown.includes(self.poll.sources):
            self.poll = None
        self._follow(self.run)

    def _follow(self, run: Run) -> None:
        self.run.viewers.detach(self.feed)
        self.feed.retract("charts")  # the feed would hand its old pictures to each newcomer
        self.run = run
        run.viewers.attach(self.feed, pictures=not self.private)
        self.announce()

    def turn_to(self, run: Run, chapter: int | None) -> None:
        """A revealed question goes when the class moves on; an open one still awaits answers."""
        if self.poll and self.poll.revealed and (run, chapter) != (self.run, self.chapter):
            self.poll = None
        self.show(run)
        self.chapter = chapter
        self.announce()

    def include(self, branch: Run) -> None:
        """A phone holds one stream, so the class's news must reach its branch too."""
        self.branches.add(branch)
        self._tell(branch.viewers.light_feed)

    def _feeds(self) -> list[Feed]:
        return [self.feed, *(branch.viewers.light_feed for branch in self.branches)]

    def announce(self) -> None:
        for feed in self._feeds():
            self._tell(feed)

    def _tell(self, feed: Feed) -> None:
        question = self.poll.state() if self.poll else None
        news = RoomNews(chapter=self.chapter, question=question, private=self.private)
        feed.announce("room", news)

    def offer(self, device: str, pixels: Bytes, label: int, features: Floats | None) -> None:
        if sum(sender == device for sender, _ in self.offers.values()) >= OFFERS_PER_DEVICE:
            raise BusyError("Wait until the teacher has looked at the photos you already sent.")
        if len(self.offers) >= MAX_OFFERS:
            raise BusyError("The teacher has too many photos to look at. Try again later.")
        photo = Photo(secrets.token_hex(8), self.run.classes, label, pixels.reshape(-1), features)
        self.offers[photo.id] = (device, photo)

    def photo(self, photo_id: str) -> Photo:
        """An offered or approved photo."""
        found = self.offers[photo_id][1] if photo_id in self.offers else self.wall.get(photo_id)
        if found is None:
            raise NotFoundError("This photo is no longer here.")
        return found

    def fitting_wall(self) -> list[Photo]:
        """The approved photos whose labels mean what the run's do. The rest wait their turn."""
        return [photo for photo in self.wall.values() if photo.classes == self.run.classes]

    def post(self, device: str, entry: BoardEntry) -> None:
        """One curve a device: a new one replaces the last."""
        if device not in self.board and len(self.board) >= MAX_BOARD:
            raise BusyError("The class board is full.")
        self.board[device] = entry
        self.board_version += 1

    def end(self) -> None:
        self.run.viewers.detach(self.feed)
        for feed in self._feeds():
            feed.announce("ended", {})
        self.feed.close()
