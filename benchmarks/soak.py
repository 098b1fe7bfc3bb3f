"""Twenty minutes of a class with viewers coming and going: `make bench ARGS=soak`."""

import asyncio
import json
import os
import random
import time
from collections.abc import Iterator
from statistics import median

import psutil
import uvloop
from playwright.async_api import async_playwright

from benchmarks.inputs import stocked_home
from benchmarks.table import Row
from benchmarks.viewers import new_device, post, watch
from tests.browser.chromium import launch
from tests.support import Server, picture_file

MINUTES = float(os.environ.get("CATLAB_SOAK_MINUTES", 20))


async def _student(port, room, photo, end):
    device = new_device()
    while time.monotonic() < end:
        path = f"{room}/events"
        if random.random() < 0.1:
            _, body = await post(port, f"{room}/branches", device, message={"alpha": 0.004})
            path = f"/api/runs/{json.loads(body)['id']}/events?light=true"
            await post(port, f"{room}/classify", device, picture=photo)
        transport, _ = await watch(port, path, device)
        await asyncio.sleep(random.uniform(1, 20))
        transport.abort()


async def _heap(devtools):
    await devtools.send("HeapProfiler.collectGarbage")
    return (await devtools.send("Runtime.getHeapUsage"))["usedSize"] / 1e6


async def _soak(server):
    """Megabytes in the server, the lab and a phone, after each of the teacher's runs."""
    async with async_playwright() as playwright:
        browser = await launch(playwright)
        lab, phone = await browser.new_page(), await browser.new_page()
        await lab.goto(server.link)
        await lab.wait_for_selector("#cost .main-svg")
        await lab.click("#start-class")
        await lab.wait_for_selector(".qr[src]")
        code = await lab.inner_text("[data-show=code]")
        await lab.keyboard.press("Escape")
        await phone.goto(f"http://classroom.test:{server.port}/join/{code}")
        pages = [await page.context.new_cdp_session(page) for page in (lab, phone)]

        end, photo = time.monotonic() + 60 * MINUTES, picture_file(size=(256, 256), format="JPEG")
        students = asyncio.gather(
            *(_student(server.port, f"/api/rooms/{code}", photo, end) for _ in range(100))
        )
        samples = []
        while time.monotonic() < end:
            await lab.click("[data-do=reset]")
            await lab.click("#controls .play")
            await asyncio.sleep(30)
            resident = psutil.Process(server.process.pid).memory_info().rss / 1e6
            samples.append([resident, *[await _heap(page) for page in pages]])
        await students
        return samples


def rows() -> Iterator[Row]:
    with stocked_home() as home, Server(home, "--share") as server:
        samples = uvloop.run(_soak(server))
    quarter = len(samples) // 4
    for title, sizes in zip(
        ("server", "lab's heap", "phone's heap"), zip(*samples, strict=True), strict=True
    ):
        early, late = median(sizes[quarter : 2 * quarter]), median(sizes[-quarter:])
        what = f"Soak, {MINUTES:g} min: the {title} in the last quarter, against the second"
        yield Row(what, late, early, "MB", floor=0.9)
