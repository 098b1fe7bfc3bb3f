"""A class: what its phones follow, and what they have sent in."""

from weakref import WeakSet

from typing_extensions import TypedDict

from catlab.live.broadcast import Feed
from catlab.live.classroom.board import Board
from catlab.live.classroom.photos import Classes, PhotoNews, Photos
from catlab.live.classroom.poll import Poll, QuestionState
from catlab.live.classroom.privacy import Shown
from catlab.live.classroom.report import Report
from catlab.live.runs.run import Run

MAX_DEVICES = 20_000


class RoomNews(TypedDict):
    """What the teacher has put on the phones."""

    chapter: int | None
    slide: str | None  # the id of the chapter's part that the teacher is at
    phase: int  # of that part's figure
    question: QuestionState | None
    private: bool
    photos: PhotoNews


class Room:
    def __init__(self, code: str, run: Run) -> None:
        self.code = code
        self.run = run
        self.shown = Shown()
        self.chapter: int | None = None  # phones show this chapter in place of the run
        self.slide: str | None = None
        self.phase = 0
        self.address: str | None = None  # the base address in the QR code
        self.devices: set[str] = set()
        self.photos = Photos(code)
        self.board = Board()
        self.poll: Poll | None = None
        self.report = Report(code)
        self.feed = Feed()
        self.branches: WeakSet[Run] = WeakSet()
        self._follow(run)

    @property
    def private(self) -> bool:
        """Whether phones get only the curves, scores and dots of the run that they follow."""
        return not self.shown.covers(self.run)

    @property
    def photo_classes(self) -> Classes:
        """What students send photos of."""
        return self.photos.named or self.run.classes

    def photo_news(self) -> PhotoNews:
        named, version = bool(self.photos.named), self.photos.version
        return {"classes": self.photo_classes, "named": named, "version": version}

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

    def turn_to(self, run: Run, chapter: int | None, slide: str | None = None) -> None:
        """A revealed question goes when the class moves on; an open one still awaits answers."""
        if self.poll and self.poll.revealed and (run, chapter) != (self.run, self.chapter):
            self.poll = None
        self.show(run)
        self.chapter, self.slide = chapter, slide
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
        news = RoomNews(
            chapter=self.chapter,
            slide=self.slide,
            phase=self.phase,
            question=question,
            private=self.private,
            photos=self.photo_news(),
        )
        feed.announce("room", news)

    def end(self) -> None:
        self.run.viewers.detach(self.feed)
        for feed in self._feeds():
            feed.announce("ended", {})
        self.feed.close()
