import socket

import psutil

from tests.support import Server, catlab, control, events, new_run, ok


def test_only_share_listens_beyond_loopback(server, shared_server):
    def listening(each):
        sockets = psutil.Process(each.process.pid).net_connections()
        return [found.laddr.ip for found in sockets if found.status == psutil.CONN_LISTEN]

    assert (listening(server), listening(shared_server)) == (["127.0.0.1"], ["0.0.0.0"])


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
    with Server(tmp_path) as server:
        assert ok(server.host.get(path))["step"] > 30


def test_a_quiet_stream_carries_heartbeats(server):
    with server.host.stream("GET", f"/api/runs/{new_run(server.host)['id']}/events") as stream:
        news = events(stream)
        assert [next(news)[0], next(news)[0]] == ["frame", "heartbeat"]
