"""A hall full of phones, on loopback."""

import asyncio
import json
import random
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator

import psutil
import uvloop

from benchmarks.inputs import MODELS, stocked_home
from benchmarks.table import Row, p95
from benchmarks.viewers import new_device, post, read_slowly, watch
from tests.support import KEY, Server, control, new_run, ok, picture_file

SECONDS = 12
SPEED = 100  # steps a second
HOST = f"Authorization: Bearer {KEY}"


async def _crowd(port, path, pid, count):
    """CPU %, MB, p95 delay in ms, and frames a second for each viewer."""
    viewers = [await watch(port, path, new_device()) for _ in range(count)]
    await asyncio.sleep(3)
    process = psutil.Process(pid)
    for _, viewer in viewers:
        viewer.arrivals.clear()
    process.cpu_percent()
    await asyncio.sleep(SECONDS)
    cpu, memory = process.cpu_percent(), process.memory_info().rss / 1e6
    arrivals = [arrival for _, viewer in viewers for arrival in viewer.arrivals]
    for transport, _ in viewers:
        transport.abort()
    sent = dict(sorted(arrivals, reverse=True))  # a frame's first arrival stands for its sending
    delay = p95([1000 * (at - sent[step]) for step, at in arrivals])
    return cpu, memory, delay, len(arrivals) / count / SECONDS


def _baseline(sample):
    command = [sys.executable, "-m", "benchmarks.obvious_stream"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(json.dumps(sample).encode())
        process.stdin.close()
        try:
            return uvloop.run(_crowd(int(process.stdout.readline()), "/events", process.pid, 1000))
        finally:
            process.kill()


async def _stalled(server, run, room):
    """Growth in MB, and the frame rate of a viewer that does read."""
    paths = [f"{room}/events", f"/api/runs/{run['id']}/events"] * 50
    stalled = [(await watch(server.port, path, HOST))[0] for path in paths]
    for transport in stalled:
        transport.pause_reading()
    await asyncio.sleep(3)
    process = psutil.Process(server.process.pid)
    before = process.memory_info().rss
    *_, rate = await _crowd(server.port, f"{room}/events", process.pid, 1)
    for transport in stalled:
        transport.abort()
    return (process.memory_info().rss - before) / 1e6, rate


async def _busy_class(server, run, room):
    """The teacher's p95 in ms, the guests' frames a second, and the % of uploads answered."""
    photo, statuses = picture_file(size=(256, 256), format="JPEG"), Counter()
    end = time.monotonic() + 2 * SECONDS

    async def guest():
        device, alpha = new_device(), random.uniform(0.001, 0.02)
        _, body = await post(server.port, f"{room}/branches", device, message={"alpha": alpha})
        path = f"/api/runs/{json.loads(body)['id']}/events?light=true"
        transport, viewer = await watch(server.port, path, device)
        while time.monotonic() < end:
            status, _ = await post(server.port, f"{room}/classify", device, picture=photo)
            statuses[status] += 1
            await asyncio.sleep(random.uniform(1, 4))
        transport.abort()
        return len(viewer.arrivals)

    async def teacher():
        path, times = f"/api/runs/{run['id']}/control", []
        transport, _ = await watch(server.port, f"/api/runs/{run['id']}/events", HOST)
        while time.monotonic() < end:
            for action in ("pause", "step", "play"):
                started = time.monotonic()
                status, _ = await post(server.port, path, HOST, message={"action": action})
                assert status == 200
                times.append(1000 * (time.monotonic() - started))
                await asyncio.sleep(0.15)
        transport.abort()
        return p95(times)

    answer, *frames = await asyncio.gather(teacher(), *(guest() for _ in range(200)))
    return answer, sum(frames) / 200 / (2 * SECONDS), 100 * statuses[200] / statuses.total()


def rows() -> Iterator[Row]:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_240), most))
    with stocked_home(encoder=True) as home, Server(home, "--share") as server:
        host, port, pid = server.host, server.port, server.process.pid
        run = new_run(host, dataset="classic", steps=100_000)
        room = f"/api/rooms/{ok(host.post('/api/rooms', json={'run': run['id']}))['code']}"
        ok(host.patch(f"/api/runs/{run['id']}", json={"speed": SPEED}))
        control(host, run, "play")
        cpu, memory, delay, rate = uvloop.run(_crowd(port, f"{room}/events", pid, 1000))
        sample = ok(host.get(f"{room}/snapshot"))
        control(host, run, "pause")
        obvious = _baseline(sample)
        yield Row(
            "1,000 viewers: CPU, against JSON per viewer", cpu, obvious[0], "% of a core", limit=35
        )
        yield Row("1,000 viewers: memory", memory, obvious[1], "MB", limit=300)
        yield Row("1,000 viewers: p95 delay", delay, obvious[2], limit=100)
        yield Row("1,000 viewers: each gets", rate, unit="frames/s")
        for model in list(MODELS)[1:]:
            other = new_run(host, dataset="classic", steps=100_000, **MODELS[model])
            ok(host.patch(room, json={"run": other["id"]}))
            ok(host.patch(f"/api/runs/{other['id']}", json={"speed": SPEED}))
            control(host, other, "play")
            cpu, *_ = uvloop.run(_crowd(port, f"{room}/events", pid, 1000))
            control(host, other, "pause")
            yield Row(f"1,000 viewers, {model}: CPU", cpu, unit="% of a core", limit=35)
        ok(host.patch(room, json={"run": run["id"]}))

        control(host, run, "play")
        cpu, _, delay, rate = uvloop.run(_crowd(port, f"{room}/events", pid, 3000))
        yield Row(f"3,000 viewers at {rate:.1f} frames/s: CPU", cpu, unit="% of a core")
        yield Row("3,000 viewers: p95 delay", delay)

        seen = read_slowly(port, f"{room}/events", new_device(), 1_000_000, SECONDS)
        behind = (ok(host.get(f"/api/runs/{run['id']}"))["step"] - seen) / SPEED
        yield Row("A viewer at 1 Mbit/s is behind by", 1000 * behind, limit=1000)
        growth, rate = uvloop.run(_stalled(server, run, room))
        yield Row("100 viewers that stop reading: growth in 15 s", growth, unit="MB", limit=10)
        yield Row("… while a reading viewer gets", rate, unit="frames/s")

        answer, rate, served = uvloop.run(_busy_class(server, run, room))
        yield Row("200 guests train and upload: teacher's controls, p95", answer, limit=100)
        yield Row("… while each guest gets", rate, unit="frames/s", least=5)
        yield Row("… and of their uploads are answered", served, unit="%")
