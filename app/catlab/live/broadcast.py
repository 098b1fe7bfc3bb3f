"""One encoding for all viewers. A slow viewer skips to the newest event and queues nothing."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from pydantic_core import to_json

POLL_PATIENCE = 5  # seconds
# Writing to each viewer is most of a hall's cost, so from this many, events come a little slower.
CROWD, CROWD_SLOWING = 500, 1.2


class Event(NamedTuple):
    version: int
    data: bytes
    wire: bytes


class Feed:
    """The newest event of each name, and the viewers who wait for the next."""

    def __init__(self) -> None:
        self.viewers = 0
        self.viewers_by_visitor: Counter[str] = Counter()
        self._polled_until = 0.0
        self._events: dict[str, Event] = {}
        self._version = 0
        self._changed = asyncio.Event()
        self._closed = False

    @property
    def watched(self) -> bool:
        return self.viewers > 0 or time.monotonic() < self._polled_until

    def polled(self) -> None:
        """A page that polls counts as watching until its next request is overdue."""
        self._polled_until = time.monotonic() + POLL_PATIENCE

    def publish(self, name: str, data: bytes) -> None:
        self._version += 1
        wire = b"event: %b\ndata: %b\n\n" % (name.encode(), data)
        self._events[name] = Event(self._version, data, wire)
        self._wake()

    def announce(self, name: str, message: object) -> None:
        self.publish(name, to_json(message))

    def holds(self, name: str) -> bool:
        return name in self._events

    def retract(self, name: str) -> None:
        self._events.pop(name, None)

    def heartbeat(self) -> None:
        """A named event, because a page cannot see SSE comments."""
        if self.viewers:
            self.publish("heartbeat", b"{}")

    def close(self) -> None:
        self._closed = True
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    def snapshot(self) -> bytes:
        """The newest events as one JSON object, for pages that must poll."""
        parts = (b'"%b":%b' % (name.encode(), event.data) for name, event in self._events.items())
        return b"{%b}" % b",".join(parts)

    async def watch(self) -> AsyncIterator[bytes]:
        seen = self._version
        names = sorted(self._events.keys() - {"heartbeat"}, key=lambda name: name != "frame")
        yield b"".join(self._events[name].wire for name in names)
        while True:
            if seen != self._version:
                news = [event.wire for event in self._events.values() if event.version > seen]
                seen = self._version
                yield b"".join(news)
            elif self._closed:
                return
            else:
                await self._changed.wait()


class Channel:
    """Renders one kind of event into some feeds: only when it is watched, and only so often."""

    def __init__(self, name: str, gap: float, render: Callable[[], Awaitable[bytes]]) -> None:
        self.feeds: set[Feed] = set()
        self._name = name
        self._gap = gap
        self._render: Callable[[], Awaitable[bytes]] | None = render
        self._stale = True
        self._pump: asyncio.Task[None] | None = None
        self._rested_at = 0.0
        self._rendering = False
        self._rendered = asyncio.Event()
        self._hurried = asyncio.Event()

    @property
    def watched(self) -> bool:
        return any(feed.watched for feed in self.feeds)

    def touch(self) -> None:
        """What this channel shows has changed."""
        self._stale = True
        if self.watched:
            self.start()
        else:
            for feed in self.feeds:
                feed.retract(self._name)

    def hurry(self) -> None:
        """Cut the rest short, for a change that someone is waiting to see."""
        self._hurried.set()

    def start(self) -> None:
        if self._stale and self._pump is None:
            self._pump = asyncio.create_task(self._send())

    async def current(self) -> None:
        """Wait until the feeds show the state as of this call, or a later one."""
        self.start()
        for _ in range(self._rendering + self._stale):
            if self._pump is not None:
                await self._rendered.wait()

    def stop(self) -> None:
        self.feeds.clear()
        self._render = None  # or the cycle through it keeps a freed run, and its dataset, in memory
        if self._pump:
            self._pump.cancel()

    async def _send(self) -> None:
        try:
            while self._render and self._stale and self.watched:
                if (rest := self._rested_at - time.monotonic()) > 0:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(rest):
                            await self._hurried.wait()
                    self._rested_at = 0
                    continue
                started = time.monotonic()
                self._stale, self._rendering = False, True
                self._hurried.clear()
                data = await self._render()
                self._rendering = False
                for feed in self.feeds:
                    feed.publish(self._name, data)
                self._notify()
                spent = time.monotonic() - started
                # A slow render rests as long as it ran, leaving the processor to training.
                crowded = any(feed.viewers >= CROWD for feed in self.feeds)
                gap = self._gap * (CROWD_SLOWING if crowded else 1)
                self._rested_at = started + max(gap, spent + min(spent, 0.2))
        finally:
            self._pump, self._rendering = None, False
            self._notify()

    def _notify(self) -> None:
        self._rendered.set()
        self._rendered.clear()
