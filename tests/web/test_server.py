import errno
import os
import signal
import socket
import subprocess
import sys
import time
from unittest.mock import MagicMock

import ifaddr
import psutil
import pytest

from catlab.errors import InputError
from catlab.settings import Settings
from catlab.web.addresses import addresses
from catlab.web.server import serve
from tests.support import App, Server, catlab, control, events, new_run, ok

# Runs the command, which signals itself when the named module or function starts.
STOP_AT = """
import os, runpy, sys
_, moment, number = sys.argv
def watch(frame, event, arg):
    name = frame.f_code.co_name
    if moment == (frame.f_globals.get("__name__") if name == "<module>" else name):
        sys.settrace(None)
        os.kill(os.getpid(), int(number))
sys.argv[1:] = ["--no-browser", "--port", "0"]
sys.settrace(watch)
runpy.run_module("catlab", run_name="__main__")
"""


def test_only_share_listens_beyond_loopback(tmp_path):
    def listening(*options):
        with Server(tmp_path, *options) as server:
            sockets = psutil.Process(server.process.pid).net_connections()
        return [found.laddr.ip for found in sockets if found.status == psutil.CONN_LISTEN]

    assert (listening(), listening("--share")) == (["127.0.0.1"], ["0.0.0.0"])


def test_a_busy_port_gets_one_clear_line(server, tmp_path):
    result = catlab(tmp_path, "--no-browser", "--port", server.port)
    assert result.returncode == 1
    assert result.stderr.startswith(f"catlab: Port {server.port} is busy.")
    assert result.stderr.count("\n") == 1


def test_ctrl_c_ends_open_and_stalled_streams_quietly_and_saves(tmp_path):
    with Server(tmp_path) as server, socket.socket() as stalled:
        run = new_run(server.host, steps=100_000)
        path = f"/api/runs/{run['id']}"
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", server.port))
        stalled.sendall(f"GET {path}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        ok(server.host.patch(path, json={"speed": 100}))
        control(server.host, run, "play")
        with server.host.stream("GET", f"{path}/events") as stream:
            news = events(stream)
            next(message for _, message in news if message.get("step", 0) > 30)
            assert server.stop() == ""
        assert server.process.returncode == 0
    with App(tmp_path) as server:
        assert ok(server.host.get(path))["step"] > 30


def test_a_quiet_stream_carries_heartbeats(server):
    with server.host.stream("GET", f"/api/runs/{new_run(server.host)['id']}/events") as stream:
        news = events(stream)
        assert [next(news)[0], next(news)[0]] == ["frame", "heartbeat"]


@pytest.mark.parametrize(
    ("moment", "how", "status"),
    [
        ("numpy", signal.SIGINT, 130),
        ("fastapi", signal.SIGINT, 0),
        ("create_app", signal.SIGTERM, 0),
        ("lifespan", signal.SIGINT, 0),
    ],
)
def test_a_stop_while_starting_is_quiet(tmp_path, moment, how, status):
    result = subprocess.run(
        [sys.executable, "-c", STOP_AT, moment, str(how.value)],
        env={**os.environ, "CATLAB_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.returncode, result.stdout, result.stderr) == (status, "", "")


def test_a_stop_during_the_first_drawing_is_quiet_and_harmless(tmp_path):
    for how in (signal.SIGINT, signal.SIGTERM):
        server = Server(tmp_path, fresh=True)
        assert (server.stop(how), server.process.returncode) == ("", 0)
    with App(tmp_path) as server:
        assert control(server.host, new_run(server.host), "step")["step"] == 1


def test_a_second_ctrl_c_does_not_cut_the_saving_short(tmp_path):
    with Server(tmp_path) as server:
        run = control(server.host, new_run(server.host), "step")
        server.process.send_signal(signal.SIGINT)
        time.sleep(0.03)  # or the two would arrive as one
        assert server.stop() == ""
    with App(tmp_path) as server:
        assert ok(server.host.get(f"/api/runs/{run['id']}"))["step"] == 1


@pytest.mark.parametrize(("share", "held"), [(True, "127.0.0.1"), (False, "0.0.0.0")])
def test_a_port_is_busy_also_where_only_the_same_address_clashes(monkeypatch, share, held):
    def bind_as_on_macos(address):
        assert address == (held, 8000), "took the port beside the other catlab"
        raise OSError(errno.EADDRINUSE, "Address already in use")

    fake = MagicMock(bind=bind_as_on_macos)
    fake.__enter__.return_value = fake
    monkeypatch.setattr(socket, "socket", lambda *args: fake)
    with pytest.raises(InputError, match="Port 8000 is busy"):
        serve(Settings(port=8000, share=share), print)


@pytest.mark.parametrize(
    "room",
    [
        ("wlp3s0", "192.168.1.23", 24),
        ("en0", "198.51.100.7", 24),
        ("Intel(R) Wi-Fi 6 AX201 160MHz", "10.4.7.9", 16),
        ("Realtek PCIe GbE Family Controller", "100.70.3.9", 20),
    ],
)
def test_the_first_address_is_the_rooms(monkeypatch, room):
    others = [
        ("lo", "127.0.0.1", 8),
        ("en5", "169.254.3.4", 16),
        ("wg0", "10.8.0.2", 24),
        ("office", "10.9.0.2", 24),  # a WireGuard tunnel takes any name
        ("tailscale0", "100.101.2.3", 32),
        ("ztabcdef", "192.168.192.5", 24),
        ("ppp0", "10.0.0.7", 32),
        ("bridge100", "192.168.64.1", 24),
        ("lxdbr0", "10.20.30.1", 24),
        ("docker0", "172.17.0.1", 16),
        ("TAP-Windows Adapter V9", "10.8.0.6", 24),
        ("Hyper-V Virtual Ethernet Adapter", "172.20.16.1", 20),
        ("PANGP Ethernet Adapter", "10.1.1.9", 32),
    ]
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(ip, prefix, name)])
        for name, ip, prefix in [*others, room]
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    found = addresses(Settings(port=8000))
    assert found[0] == {"url": f"http://{room[1]}:8000", "interface": room[0]}
    assert len(found) == len(adapters) - 1
