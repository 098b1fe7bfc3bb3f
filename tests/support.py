"""A real catlab process, and small pictures to feed it."""

import base64
import io
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import cache

import httpx2
import numpy as np
from PIL import Image

from catlab.core.examples import Examples
from catlab.data.builtin.drawn import draw_dataset

CATLAB = [sys.executable, "-m", "catlab"]
KEY = "test-key"

drawn = cache(draw_dataset)


def catlab(home, *args):
    """Run the command line to its end."""
    return subprocess.run(
        [*CATLAB, *map(str, args)],
        env={**os.environ, "CATLAB_HOME": str(home)},
        capture_output=True,
        text=True,
        timeout=120,
    )


class Server:
    """`catlab serve` on a free loopback port. `host` is an HTTP client with the host's rights."""

    def __init__(self, home, *args, port=0, command=CATLAB, key=KEY, browser=False, **popen):
        self.home, self._again = home, (args, {"command": command, "key": key, **popen})
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self._clients = []
        self.process = subprocess.Popen(
            [*command, *([] if browser else ["--no-browser"]), "--port", str(port), *args],
            env={**os.environ, "CATLAB_HOME": str(home), "CATLAB_KEY": key},
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            **popen,
        )
        self.link = (self.process.stdout.readline().split() or [""])[-1]
        address = re.match(r"http://127\.0\.0\.1:(\d+)", self.link)
        assert address, self.stop()
        self.url, self.port = address[0], int(address[1])
        self.host = self.guest(
            headers={"Authorization": f"Bearer {self.link.partition('=')[2]}"}
            if "=" in self.link
            else {}
        )

    def guest(self, **options):
        client = httpx2.Client(base_url=self.url, timeout=60, trust_env=False, **options)
        self._clients.append(client)
        return client

    def stop(self, how=signal.SIGINT):
        """Returns what the server wrote to stderr."""
        self.process.send_signal(how)
        self.process.wait(10)
        self.process.stdout.close()
        for client in self._clients:
            client.close()
        with self._errors:
            self._errors.seek(0)
            return self._errors.read()

    def restart(self, how=signal.SIGINT):
        self.stop(how)
        args, options = self._again
        self.__init__(self.home, *args, port=self.port, **options)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        if not self._errors.closed:
            errors = self.stop()
            assert "Traceback" not in errors, errors


def ok(response):
    """The JSON of a response that must have succeeded."""
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json() if response.content else None


def new_run(client, **settings):
    return ok(client.post("/api/runs", json={"dataset": "drawn", **settings}))


def control(client, run, action, **more):
    return ok(client.post(f"/api/runs/{run['id']}/control", json={"action": action, **more}))


def wait_for(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def play_through(client, run):
    path = f"/api/runs/{run['id']}"
    ok(client.patch(path, json={"speed": "max"}))
    control(client, run, "play")
    wait_for(lambda: ok(client.get(path))["status"] != "playing", 120)
    return ok(client.get(path))


def events(response):
    """(name, message) pairs from an open SSE response."""
    name = None
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line[7:]
        elif line.startswith("data: "):
            yield name, json.loads(line[6:])


def floats(typed):
    return np.frombuffer(base64.b64decode(typed["bdata"]), "<f4")


def picture_file(colour=(200, 120, 40), size=(64, 64), seed=0, format="PNG", noise=30):
    """A speckled picture of about this colour."""
    speckles = np.random.default_rng(seed).integers(-noise, noise + 1, (size[1], size[0], 3))
    picture = Image.fromarray((speckles + colour).clip(0, 255).astype(np.uint8))
    picture.save(file := io.BytesIO(), format)
    return file.getvalue()


def pixels_of(content):
    return np.asarray(Image.open(io.BytesIO(content)))


def pets_zip(each=10, names=("cat", "dog"), noise=30):
    """Reddish pictures of one class and bluish ones of the other."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for i in range(each):
            for name, colour in zip(names, [(200, 90 + i, 40), (40, 90 + i, 200)], strict=True):
                archive.writestr(f"pets/{name}/{i}.png", picture_file(colour, seed=i, noise=noise))
    return file.getvalue()


def read_upload(client, path, start=True):
    """How the reading of an import ended."""
    if start:
        ok(client.post(f"{path}/read"))
    wait_for(lambda: ok(client.get(path))["state"] != "working")
    return ok(client.get(path))


def import_zip(client, content, name):
    path = f"/api/imports/{ok(client.post('/api/imports', json={}))['id']}"
    ok(client.post(f"{path}/files", files={"file": ("pets.zip", content)}))
    read_upload(client, path)
    return ok(client.post(f"{path}/save", json={"name": name}))


def random_examples(seed, m, n=24):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(m) % 2).astype(np.uint8)
    return Examples(rng.integers(0, 256, (m, n), dtype=np.uint8), labels)
