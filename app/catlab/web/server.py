"""Listening on a port, and stopping promptly."""

import asyncio
import errno
import logging
import os
import socket
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from types import FrameType

import uvicorn

from catlab.errors import InputError
from catlab.live.lab import Lab
from catlab.settings import Settings
from catlab.web.app import create_app

UNSENT_BYTES = 16_384
OPEN_FILES = 10_240
PARTING_SECONDS = 0.4
SAVING_SECONDS = 5  # for this long, a second Ctrl-C does not cut the saving short
LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
GIL_SECONDS = 0.001  # how long a worker thread may keep the event loop waiting


class _Server(uvicorn.Server):
    lab: Lab
    on_ready: Callable[[], None]
    _stopped_at = 0.0

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if not self.should_exit:
            self.should_exit, self._stopped_at = True, time.monotonic()
        elif time.monotonic() - self._stopped_at > SAVING_SECONDS:
            os._exit(1)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if not self.should_exit:
            self.on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.lab.end_streams()
        asyncio.get_running_loop().call_later(PARTING_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """A viewer that has stopped reading would never take the end of its stream."""
        # Requests still at work are about to be cancelled, which is nothing to report.
        logging.getLogger("uvicorn.error").disabled = True
        for connection in list(self.server_state.connections):
            if connection.transport:
                connection.transport.abort()


def _check_free(address: str, port: int) -> None:
    with socket.socket() as probe:
        if sys.platform != "win32":  # as create_server does, to pass over closed connections
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((address, port))


def _listen(settings: Settings) -> socket.socket:
    own, other = (EVERYWHERE, LOOPBACK) if settings.share else (LOOPBACK, EVERYWHERE)
    try:
        # macOS and Windows let these two share a port, and the host's link would then open
        # one catlab while the phones reach another.
        _check_free(other, settings.port)
        listener = socket.create_server((own, settings.port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                "Port {port} is busy. Is catlab already running? Or pick another: "
                "catlab --port {other}",
                port=settings.port,
                other=settings.port % 65535 + 1,
            ) from error
        raise InputError(
            "Cannot listen on port {port}: {cause}.", port=settings.port, cause=error.strerror
        ) from error
    # Connections inherit this. Frames then wait in our feed, where a newer one replaces them,
    # and not in the kernel, where a slow viewer would get them all, late.
    if hasattr(socket, "TCP_NOTSENT_LOWAT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
    return listener


def _allow_many_connections() -> None:
    """The usual limit of 256 or 1024 open files is less than a hall full of phones."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def serve(settings: Settings, on_ready: Callable[[Settings, str | None], None]) -> None:
    """Run until Ctrl-C. `on_ready` gets the settings with the real port, and the host key."""
    with _listen(settings) as listener:
        settings = replace(settings, port=listener.getsockname()[1])
        app = create_app(settings)
        _allow_many_connections()
        sys.setswitchinterval(GIL_SECONDS)
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,  # an address may hold the host key
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=1,
            timeout_keep_alive=30,
        )
        server = _Server(config)
        server.lab = app.state.lab
        server.on_ready = lambda: on_ready(settings, app.state.key)
        server.run([listener])
