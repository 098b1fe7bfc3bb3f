"""Reading pictures and folders, side by side with the usual open-convert-resize loop."""

import io
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from benchmarks.table import Row
from catlab.data.importing.reading import read_collection
from catlab.data.pictures.large_file import LargeFile
from catlab.data.pictures.reader import read_picture

Reader = Callable[[Path], object]


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory(prefix="catlab-") as scratch:
        phone = fill(Path(scratch, "phone"), photos(4032, 3024, 2), 16)
        times = race(read_picture, plain_picture, next(phone.rglob("*.jpg")), 7)
        yield Row("Read a 12 MP JPEG", *times, floor=2)
        yield Row("Import 16 phone photos", *race(our_folder, plain_folder, phone, 3), floor=3)
        times = race(both_sizes, plain_folder, phone, 3)
        yield Row("Import 16 phone photos, with 224×224", *times, floor=3)

        web = fill(Path(scratch, "web"), photos(500, 375, 20), 600)
        yield Row("Import 600 web photos", *race(our_folder, plain_folder, web, 3), floor=1.3)

        small = photos(160, 120, 200)
        for count in (2_000, 20_000):
            folder = fill(Path(scratch, str(count)), small, count)
            ours, plain = (in_fresh_process(name, folder) for name in ("ours", "plain"))
            yield Row(f"Import {count:,} 160×120 pictures", ours["ms"], plain["ms"], floor=1)
            yield Row(f"Import {count:,}: added memory", ours["MB"], plain["MB"], unit="MB")


def plain_picture(path: Path) -> object:
    return np.asarray(Image.open(path).convert("RGB").resize((64, 64)))


def plain_folder(folder: Path) -> object:
    return np.array([plain_picture(path) for path in sorted(folder.rglob("*.jpg"))])


def our_folder(folder: Path) -> object:
    return read_collection(folder, lambda done, total: None).to_dataset()


def both_sizes(folder: Path) -> object:
    spill = LargeFile.temporary(folder.parent)
    return read_collection(folder, lambda done, total: None, spill).to_dataset()


def photos(width: int, height: int, count: int) -> list[bytes]:
    """JPEGs with detail at every scale, and as heavy as a camera's: about 2 bits a pixel."""
    random = np.random.default_rng(0)
    files = []
    for _ in range(count):
        picture = Image.new("RGB", (1, 1), "grey")
        for shrink, weight in ((64, 1), (16, 0.25), (4, 0.12), (1, 0.06)):
            grain = random.integers(0, 256, (height // shrink, width // shrink, 3), np.uint8)
            layer = Image.fromarray(grain)
            picture = Image.blend(picture.resize(layer.size), layer, weight)
        stream = io.BytesIO()
        picture.save(stream, "JPEG", quality=90)
        files.append(stream.getvalue())
    return files


def fill(folder: Path, files: list[bytes], count: int) -> Path:
    for name in ("cat", "dog"):
        (folder / name).mkdir(parents=True)
    for i in range(count):
        (folder / ("cat", "dog")[i % 2] / f"{i}.jpg").write_bytes(files[i % len(files)])
    return folder


def milliseconds(read: Reader, path: Path) -> float:
    start = time.perf_counter()
    read(path)
    return 1000 * (time.perf_counter() - start)


def race(ours: Reader, plain: Reader, path: Path, rounds: int) -> tuple[float, float]:
    """The best time of each, taking turns so that a busy moment hits both."""
    times = [(milliseconds(ours, path), milliseconds(plain, path)) for _ in range(rounds)]
    return min(a for a, _ in times), min(b for _, b in times)


def in_fresh_process(reader: str, folder: Path) -> dict[str, float]:
    """Memory that an earlier row freed would hide this one's."""
    command = [sys.executable, "-m", "benchmarks.importing", reader, str(folder)]
    figures: dict[str, float] = json.loads(
        subprocess.check_output(command, cwd=Path(__file__).parents[1])
    )
    return figures


def measure(read: Reader, folder: Path) -> dict[str, float]:
    process, finished = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not finished.wait(0.005):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    result = read(folder)
    seconds = time.perf_counter() - start
    sizes.append(process.memory_info().rss)
    finished.set()
    del result
    return {"ms": 1000 * seconds, "MB": (max(sizes) - sizes[0]) / 1e6}


if __name__ == "__main__":
    reader = {"ours": our_folder, "plain": plain_folder}[sys.argv[1]]
    print(json.dumps(measure(reader, Path(sys.argv[2]))))
