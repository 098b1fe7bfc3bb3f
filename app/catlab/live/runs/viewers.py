"""Who watches a run, and the events that each of them gets."""

from functools import partial
from typing import TYPE_CHECKING

from pydantic_core import to_json

from catlab.live.broadcast import Channel, Feed

if TYPE_CHECKING:
    from catlab.live.runs.run import Run


class Viewers:
    def __init__(self, run: "Run") -> None:
        """Only the channels hold the run, so closing them lets it go."""
        self.full_feed, self.light_feed = Feed(), Feed()
        self._frames = Channel("frame", run.allowance.frame_gap, partial(_frame, run))
        self._light = Channel("frame", run.allowance.light_gap, partial(_light_frame, run))
        self._charts, self._bare_charts = (
            Channel("charts", run.allowance.charts_gap, partial(_charts, run, pictures))
            for pictures in (True, False)
        )
        self._channels = (self._frames, self._light, self._charts, self._bare_charts)
        self._frames.feeds.add(self.full_feed)
        self.attach(self.light_feed, pictures=True)

    @property
    def watching(self) -> bool:
        return self._frames.watched or self._light.watched

    def attach(self, feed: Feed, *, pictures: bool) -> None:
        """Send light frames and charts to another feed too, with the weights or without."""
        for channel in (self._light, self._charts if pictures else self._bare_charts):
            channel.feeds.add(feed)
            channel.touch()

    def detach(self, feed: Feed) -> None:
        for channel in self._channels:
            channel.feeds.discard(feed)

    async def refresh(self, feed: Feed) -> None:
        """Make a feed fit for a new viewer."""
        if feed is self.full_feed:
            await self._frames.current()
        else:
            await self._light.current()
            (self._charts if feed in self._charts.feeds else self._bare_charts).start()

    def touch(self) -> None:
        for channel in self._channels:
            channel.touch()

    def hurry(self) -> None:
        """Light streams keep their pace, which is what spares a phone's connection."""
        self._frames.hurry()

    def close(self) -> None:
        for channel in self._channels:
            channel.stop()
        self.full_feed.close()
        self.light_feed.close()


async def _frame(run: "Run") -> bytes:
    return await run.allowance.clock.run(lambda: run.frame(run.snapshot))


async def _light_frame(run: "Run") -> bytes:
    def render() -> bytes:
        snapshot = run.snapshot
        return to_json(snapshot.light_frame(run.progress(snapshot.step)))

    return render() if run.snapshot.scores else await run.allowance.clock.run(render)


async def _charts(run: "Run", pictures: bool) -> bytes:
    return await run.allowance.charts.run(
        lambda: to_json(run.snapshot.charts(run.id, run.classes, pictures=pictures))
    )
