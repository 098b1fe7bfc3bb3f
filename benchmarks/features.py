"""The pretrained network against timm, which runs in the Python that CATLAB_BENCH_TIMM names."""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.inputs import classic, stocked_home
from benchmarks.table import Row
from catlab.core.examples import PICTURE_SHAPE
from catlab.core.linalg import one_blas_thread
from catlab.settings import data_home
from catlab.store.encoder import EncoderStore
from tests import support

TIMM = os.environ.get("CATLAB_BENCH_TIMM")
SCRIPT = Path(__file__).with_name("timm_job.py")
ALPHA, STEPS = 0.01, 2000
PICTURES, BATCHES = 32, (1, 4, 8, 32)
# On a busy machine PyTorch's threads wait for each other, and one alone is quicker.
THREADS = {"default": {}, "one": {"OMP_NUM_THREADS": "1"}}


def _picture_rows(store: EncoderStore, scratch: Path) -> Iterator[Row]:
    """By the thread's own time and in turns, so that a busy machine slows both alike."""
    small = classic().train.pixels[:PICTURES].reshape(-1, *PICTURE_SHAPE)
    pictures = np.stack([Image.fromarray(picture).resize((224, 224)) for picture in small])
    np.savez(data := scratch / "pictures.npz", pictures=pictures)
    encoder, times = store.load(), defaultdict(list)
    command, pipe = [TIMM, SCRIPT, "time", store.path, data], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        if TIMM
        else nullcontext() as timm,
        one_blas_thread(),
    ):
        for _ in range(9):
            started = time.thread_time()
            total = encoder.features(pictures).sum()
            times["catlab"].append(time.thread_time() - started)
            for batch in BATCHES if timm else ():
                print(batch, file=timm.stdin, flush=True)
                seconds, their_total = map(float, timm.stdout.readline().split())
                assert abs(their_total / total - 1) < 1e-4, "both must give the same features"
                times[batch].append(seconds)
    ms = {name: median(values) * 1000 / PICTURES for name, values in times.items()}
    ours = ms.pop("catlab")
    what = "A picture's features on one core, against PyTorch"
    yield Row(f"{what} at its best batch size", ours, min(ms.values(), default=None), floor=0.67)
    if ms:
        yield Row(f"{what} one picture at a time", ours, ms[1])


def _command_row(store: EncoderStore, scratch: Path) -> Row:
    photos, times = classic(), defaultdict(list)
    train, test = (side.pixels.reshape(-1, *PICTURE_SHAPE) for side in (photos.train, photos.test))
    data = scratch / "classic.npz"
    np.savez(data, train=train, test=test, labels=photos.train.labels, alpha=ALPHA, steps=STEPS)

    def run(name: str, command: list[object], **environment: object) -> bytes:
        started = time.perf_counter()
        output = subprocess.check_output(command, env=os.environ | environment)
        times[name].append(time.perf_counter() - started)
        return output

    options = f"train classic --features pretrained --alpha {ALPHA} --steps {STEPS} --json"
    for _ in range(3):
        with stocked_home() as home:  # a new one each time, so that no features are kept
            EncoderStore(home).copy_from(store.path)
            ours = json.loads(run("catlab", [*support.CATLAB, *options.split()], CATLAB_HOME=home))
        for name, threads in THREADS.items() if TIMM else ():
            cost = float(run(name, [TIMM, SCRIPT, "train", store.path, data], **threads).split()[0])
            assert abs(cost - np.ravel(ours["cost"])[-1]) < 1e-5, "both must end at the same J"
    what = "`catlab train classic --features pretrained`, nothing cached, against a timm script"
    baseline = min(median(times[name]) for name in THREADS) if TIMM else None
    return Row(what, median(times["catlab"]), baseline, "s", floor=3)


def rows() -> Iterator[Row]:
    if not TIMM:
        print("Without CATLAB_BENCH_TIMM, timm's side is skipped.", file=sys.stderr)
    with TemporaryDirectory() as folder:
        scratch, store = Path(folder), EncoderStore(data_home())
        if source := os.environ.get("CATLAB_TEST_ENCODER"):
            (store := EncoderStore(scratch)).copy_from(Path(source))
        yield from _picture_rows(store, scratch)
        yield _command_row(store, scratch)
