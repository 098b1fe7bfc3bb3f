"""catlab in this process or in its own, and small pictures to feed it."""

import asyncio
import base64
import io
import json
import logging
import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

import httpx2
import numpy as np
import uvicorn
from PIL import Image

from catlab import cli
from catlab.core.examples import Examples
from catlab.data.builtin.drawn import draw_dataset
from catlab.settings import Settings
from catlab.web.app import create_app

CATLAB = [sys.executable, "-m", "catlab"]
KEY = "test-key"
NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

drawn = cache(draw_dataset)
ready_home = None  # a data folder with the drawn set in it; benchmarks go without


def furnish(home):
    """Copy the ready data folder into a new one, which spares it the drawing."""
    if ready_home and not Path(home, "catlab.sqlite").exists():
        shutil.copytree(ready_home, home, dirs_exist_ok=True)


def catlab(home, *args):
    """Run the command line to its end, in this process unless it is to serve."""
    args = [*map(str, args)]
    furnish(home)
    with patch.dict(os.environ, CATLAB_HOME=str(home)):
        if not args or args[0] == "serve" or args[0].startswith("-"):  # it takes over the signals
            return subprocess.run([*CATLAB, *args], capture_output=True, text=True, timeout=120)
        status = 0
        with (
            patch.object(sys, "argv", ["catlab", *args]),
            redirect_stdout(io.StringIO()) as out,
            redirect_stderr(io.StringIO()) as errors,
        ):
            try:
                cli.main()
            except SystemExit as stop:
                status = stop.code
    return subprocess.CompletedProcess(args, status, out.getvalue(), errors.getvalue())


class Reachable:
    """A catlab on a loopback port. `host` is an HTTP client with the host's rights."""

    def _reach(self, link):
        self.link, self._clients = link, ExitStack()
        address = urlsplit(link)
        self.url, self.port = f"http://{address.netloc}", address.port
        key = link.partition("=")[2]
        self.host = self.guest(headers={"Authorization": f"Bearer {key}"} if key else {})

    def guest(self, **options):
        # All is plain HTTP here, and loading the certificates would slow every client's start.
        client = httpx2.Client(
            base_url=self.url, timeout=60, trust_env=False, verify=NO_CERTIFICATES, **options
        )
        self._clients.callback(client.close)
        return client

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        if self._running:
            errors = self.stop()
            assert "Traceback" not in errors, errors


class App(Reachable):
    """The application on a thread of this process. `lab` is its state; `settings` are Settings'."""

    def __init__(self, home, *, port=0, key=KEY, **settings):
        self.home, self._again = home, {"key": key, **settings}
        furnish(home)
        listener = socket.create_server(("127.0.0.1", port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        app = create_app(Settings(home=home, port=port, key=key or None, **settings))
        self.lab = app.state.lab
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(app, log_config=None, ws="none", timeout_keep_alive=30)
        )
        self._log = logging.StreamHandler(io.StringIO())
        self._log.setLevel(logging.WARNING)
        self._loop = self._uvicorn.config.get_loop_factory()()
        self._thread = threading.Thread(target=self._serve, args=[listener], daemon=True)
        logging.root.addHandler(self._log)
        self._thread.start()
        wait_for(lambda: self._uvicorn.started or not self._thread.is_alive())
        assert self._uvicorn.started, self._log.stream.getvalue()
        self._running = True
        secret = f"?key={app.state.key}" if app.state.key else ""
        self._reach(f"http://127.0.0.1:{port}/{secret}")

    def _serve(self, listener):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._uvicorn.serve([listener]))

    def _hang_up(self):
        self.lab.end_streams()
        self._uvicorn.should_exit = True
        for connection in list(self._uvicorn.server_state.connections):
            connection.transport.abort()

    def stop(self):
        """Returns the warnings and errors that were logged while it ran."""
        self._running = False
        self._clients.close()
        self._loop.call_soon_threadsafe(self._hang_up)
        self._thread.join(30)
        logging.root.removeHandler(self._log)
        assert not self._thread.is_alive(), "the application did not stop"
        return self._log.stream.getvalue()

    def restart(self):
        self.__exit__()
        self.__init__(self.home, port=self.port, **self._again)


class Server(Reachable):
    """A real `catlab serve` process. With `fresh`, it starts on an empty data folder."""

    def __init__(
        self, home, *args, port=0, command=CATLAB, key=KEY, browser=False, fresh=False, **popen
    ):
        self.home, self._again = home, (args, {"command": command, "key": key, **popen})
        if not fresh:
            furnish(home)
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, *([] if browser else ["--no-browser"]), "--port", str(port), *args],
            env={**os.environ, "CATLAB_HOME": str(home), "CATLAB_KEY": key},
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            **popen,
        )
        self._running = True
        self._reach((self.process.stdout.readline().split() or [""])[-1])
        assert self.link.startswith("http://127.0.0.1:"), self.stop()

    def stop(self, how=signal.SIGINT):
        """Returns what the server wrote to stderr."""
        self._running = False
        self.process.send_signal(how)
        self.process.wait(10)
        self.process.stdout.close()
        self._clients.close()
        with self._errors:
            self._errors.seek(0)
            return self._errors.read()

    def restart(self, how=signal.SIGINT):
        self.stop(how)
        args, options = self._again
        self.__init__(self.home, *args, port=self.port, **options)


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
        time.sleep(0.01)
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
