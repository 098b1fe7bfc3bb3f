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
from tests.support import Server, ok, picture_file

MINUTES = float(os.environ.get("CATLAB_SOAK_MINUTES", 20))


async def _film(port, device, photo):
    status, body = await post(port, "/api/reels", device)
    if status == 201:  # the rest are told that the camera page is busy
        reel = f"/api/reels/{json.loads(body)['id']}"
        for y in (0, 1):
            await post(port, f"{reel}/takes/{y}", device, picture=photo, fields={"y": y})
        await post(port, f"{reel}/train", device)


async def _student(port, room, asked, photo, end):
    device = new_device()
    while time.monotonic() < end:
        path = f"{room}/events"
        if random.random() < 0.1:
            _, body = await post(port, f"{room}/branches", device, message={"alpha": 0.004})
            path = f"/api/runs/{json.loads(body)['id']}/events?light=true"
            await post(port, f"{room}/why", device, picture=photo)
        elif random.random() < 0.1:
            recipe = {"dataset": "drawn", "hidden": [8], "steps": 500}
            _, body = await post(port, "/api/runs", device, message=recipe)
            run = f"/api/runs/{json.loads(body)['id']}"
            await post(port, f"{run}/control", device, message={"action": "play"})
            path = f"{run}/events?light=true"
        elif random.random() < 0.1:
            await post(port, "/api/pictures", device, picture=photo)
            await post(port, f"{room}/offers", device, picture=photo, fields={"label": 1})
            await _film(port, device, photo)
        if asked:
            await post(port, f"{room}/answers", device, message={**asked, "answer": "1"})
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
        room, asked = f"/api/rooms/{code}", {}
        students = asyncio.gather(
            *(_student(server.port, room, asked, photo, end) for _ in range(100))
        )
        samples = []
        while time.monotonic() < end:
            await lab.click("[data-do=reset]")
            await lab.click("#controls .play")
            question = {"kind": "check", "chapter": 1 + len(samples) % 15}
            state = ok(server.host.put(f"{room}/question", json=question))
            asked["question"] = state["question"]["id"]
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
