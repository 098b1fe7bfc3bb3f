import asyncio

from catlab.live.broadcast import Channel, Feed


def test_a_slow_viewer_gets_only_the_newest_of_each_event(run_async):
    async def scenario():
        feed = Feed()
        feed.publish("room", b"0")
        feed.publish("frame", b"1")
        viewer = feed.watch()
        first = await anext(viewer)
        for number in range(2, 100):
            feed.publish("frame", b"%d" % number)
        feed.close()
        return [first, *[news async for news in viewer]]

    assert run_async(scenario()) == [
        b"event: frame\ndata: 1\n\nevent: room\ndata: 0\n\n",
        b"event: frame\ndata: 99\n\n",
    ]


def test_a_channel_renders_once_for_all_and_never_for_nobody(run_async):
    async def scenario():
        renders = []

        async def render():
            renders.append(1)
            return b"{}"

        channel, feeds = Channel("frame", 0, render), [Feed(), Feed()]
        channel.feeds.update(feeds)
        channel.touch()
        await asyncio.sleep(0.01)
        assert renders == []
        feeds[0].viewers = feeds[1].viewers = 500
        for _ in range(10):
            channel.touch()
        await channel.current()
        channel.stop()
        assert (renders, [feed.snapshot() for feed in feeds]) == ([1], [b'{"frame":{}}'] * 2)

    run_async(scenario())


def test_a_hurried_change_skips_the_gap_and_another_waits_for_it(run_async):
    async def scenario():
        renders = []

        async def render():
            renders.append(1)
            return b"{}"

        channel, feed = Channel("frame", 3600, render), Feed()
        channel.feeds.add(feed)
        feed.viewers = 1
        await channel.current()
        channel.touch()
        await asyncio.sleep(0.01)
        assert len(renders) == 1
        channel.hurry()
        await asyncio.wait_for(channel.current(), 10)
        channel.stop()
        assert len(renders) == 2

    run_async(scenario())
