"""A feed as an HTTP response: server-sent events, or one snapshot for pages that poll."""

from collections.abc import AsyncIterator
from typing import Any

from fastapi import Response
from fastapi.sse import EventSourceResponse

from catlab.errors import BusyError
from catlab.live.broadcast import Feed
from catlab.live.runs.run import Run
from catlab.web.access import Visitor

MAX_VIEWERS = 5000
GUEST_VIEWERS = 8  # of one feed: a few tabs, and connections that poor Wi-Fi left hanging

EVENTS: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "Named events, the newest of each at once, and `heartbeat` every 5 s.",
        "content": {"text/event-stream": {"schema": {"type": "string"}}},
    }
}


def stream(feed: Feed, run: Run, visitor: Visitor) -> Response:
    """The host is never turned away."""
    full = feed.viewers >= MAX_VIEWERS or feed.viewers_by_visitor[visitor.id] >= GUEST_VIEWERS
    if full and not visitor.is_host:
        raise BusyError("Too many viewers are connected. Try again in a minute.")

    async def events() -> AsyncIterator[bytes]:
        feed.viewers += 1
        feed.viewers_by_visitor[visitor.id] += 1
        try:
            await run.viewers.refresh(feed)
            async for news in feed.watch():
                yield news
        finally:
            feed.viewers -= 1
            feed.viewers_by_visitor[visitor.id] -= 1
            if not feed.viewers_by_visitor[visitor.id]:
                del feed.viewers_by_visitor[visitor.id]

    return _ClosingStream(
        events(), headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    )


class _ClosingStream(EventSourceResponse):
    """Starlette leaves an abandoned generator to the collector, and its viewer counted."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await self.body_iterator.aclose()  # type: ignore[attr-defined]


async def snapshot(feed: Feed, run: Run) -> Response:
    feed.polled()
    if not feed.holds("frame") or not run.playing:
        await run.viewers.refresh(feed)
    return Response(feed.snapshot(), media_type="application/json")
