"""First frame, rewind, classifying, importing and exporting: HTTP, the command line, Python."""

import io
import random
import time
import zipfile
from collections.abc import Iterator

import catlab
from benchmarks.inputs import command, made_up, stocked_home
from benchmarks.table import Row, p95, timed
from catlab.data.pictures.render import png
from tests.support import Server, control, events, new_run, ok, picture_file, play_through, wait_for


def _first_frame(host, dataset):
    run = new_run(host, dataset=dataset)
    with host.stream("GET", f"/api/runs/{run['id']}/events") as response:
        next(events(response))


def _run_rows(host, dataset, title, steps) -> Iterator[Row]:
    yield Row(
        f"HTTP, {title}: first frame of its first run",
        timed(lambda: _first_frame(host, dataset), 1),
    )
    yield Row(
        f"HTTP, {title}: first frame of a later run", timed(lambda: _first_frame(host, dataset))
    )
    path = f"/api/runs/{play_through(host, new_run(host, dataset=dataset, steps=steps))['id']}"
    seeks = [
        timed(lambda: ok(host.get(f"{path}/steps/{random.randrange(steps)}")), 1) for _ in range(30)
    ]
    limit = 50 if dataset == "classic" else None
    yield Row(f"HTTP, {title}: any step of {steps:,}, slowest of 30", max(seeks), limit=limit)
    for what in ("bowl", "model.npz", "history.csv", "script.zip"):
        yield Row(
            f"HTTP, {title}: `{what}`",
            timed(lambda w=what: host.get(f"{path}/{w}").raise_for_status(), 3),
        )


def _classify_rows(home, host) -> Iterator[Row]:
    training = catlab.train(made_up(100, 0), steps=10)
    training.model.save(home / "model.npz")
    path = f"/api/runs/{new_run(host)['id']}/classify"
    for title, size in (("1.2 MP", (1280, 960)), ("12 MP", (4000, 3000))):
        photo = picture_file(size=size, format="JPEG")
        (home / "photo.jpg").write_bytes(photo)
        yield Row(
            f"Classify a noisy {title} JPEG: Python",
            timed(lambda p=photo: training.model.classify(p)),
        )
        yield Row("… HTTP", timed(lambda p=photo: ok(host.post(path, files={"file": p}))))
        yield Row(
            "… the whole command",
            timed(lambda: command(home, "classify", home / "model.npz", home / "photo.jpg")),
        )


def _import_rows(home, host) -> Iterator[Row]:
    pictures = made_up(2590, 0).train
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for i, (pixels, label) in enumerate(zip(pictures.pixels, pictures.labels, strict=True)):
            archive.writestr(f"{label}/{i}.png", png(pixels, zoom=2))
    (home / "pets.zip").write_bytes(file.getvalue())
    yield Row(
        "Import a zip of 2,590 small PNGs: Python",
        timed(lambda: catlab.load_dataset(home / "pets.zip"), 1),
    )
    yield Row("… the whole command", timed(lambda: command(home, "import", home / "pets.zip"), 1))

    live, pauses = new_run(host, dataset="classic"), []
    started = time.perf_counter()
    path = f"/api/imports/{ok(host.post('/api/imports', json={}))['id']}"
    ok(host.post(f"{path}/files", files={"file": ("pets.zip", file.getvalue())}))
    ok(host.post(f"{path}/read"))

    def step_the_live_run():
        pauses.append(timed(lambda: control(host, live, "step"), 1))
        return ok(host.get(path))["state"] != "working"

    wait_for(step_the_live_run)
    ok(host.post(f"{path}/save", json={"name": "over HTTP"}))
    yield Row("… HTTP", 1000 * (time.perf_counter() - started))
    yield Row("… a live run's step meanwhile, p95", p95(pauses), limit=100)


def _frame_rate(host, dataset) -> float:
    run = new_run(host, dataset=dataset)
    ok(host.patch(f"/api/runs/{run['id']}", json={"speed": "max"}))
    control(host, run, "play")
    with host.stream("GET", f"/api/runs/{run['id']}/events") as response:
        started = time.perf_counter()
        for count, _ in enumerate(events(response)):
            if (spent := time.perf_counter() - started) > 5:
                control(host, run, "pause")
                return count / spent
    raise AssertionError("the stream ended")


def rows() -> Iterator[Row]:
    large = {"tenfold": made_up(2090, 500), "largest": made_up(24_000, 6000)}
    with stocked_home(**large) as home, Server(home) as server:
        before = (home / "catlab.sqlite").stat().st_size
        yield from _run_rows(server.host, "classic", "classic", 100_000)
        size = ((home / "catlab.sqlite").stat().st_size - before) / 1e6
        yield Row("That run of 100,000 steps on disk", size, unit="MB", limit=50)
        yield from _run_rows(server.host, "tenfold", "2,590 pictures", 2000)
        yield from _run_rows(server.host, "largest", "30,000 pictures", 200)
        yield Row(
            "HTTP, 30,000 pictures: flat out", _frame_rate(server.host, "largest"), unit="frames/s"
        )
        yield from _classify_rows(home, server.host)
        yield from _import_rows(home, server.host)
